"""Dual coordinate descent for the squared-hinge SVM (Hsieh et al., ICML 2008), eight classes at a time.

Two changes make it faster than liblinear's. A row is read once for eight one-against-rest problems, whose
weights lie side by side in one SIMD register. And the intercept, which every row shares and which would
halve every step, only follows its exact value (the sum of the duals) at a distance until the end.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, models, register_model
from scipy.sparse import csr_array

LANES = 8
OVERSHOOT = 1.25  # successive over-relaxation: any value below 2 converges to the same optimum
INTERCEPT_PACE = 0.1

# numba does not vectorise across the body of a gathering loop, so the register is spelt out.
_VECTOR, _INT = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
_instruction: Any = intrinsic  # callers leave out the first parameter, which numba's own types do not know


class _Lanes(types.Type):
    """One float32 for each problem of a block."""


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, item: Any = _VECTOR) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(builder.bitcast(array.data, item.as_pointer()), [arguments[1]])


@_instruction
def _load(_: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _LANES(array, types.intp), emit


@_instruction
def _store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, lanes), emit


@_instruction
def _add_scaled(_: Any, total: Any, factor: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[1], _INT(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))
        return builder.fadd(arguments[0], builder.fmul(spread, arguments[2]))

    return _LANES(total, types.float32, lanes), emit


@_instruction
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, context.get_data_type(array.dtype))
        byte = ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [byte, _INT, _INT, _INT])
        call = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(call, [builder.bitcast(address, byte), _INT(0), _INT(3), _INT(1)])

    return types.void(array, types.intp), emit


def descend(
    x: csr_array, y: np.ndarray, signed_cost: np.ndarray, duals: np.ndarray, tolerance: float, max_passes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Improve `duals` (problems x rows, signed by side) in place.

    `signed_cost` is problems x classes. Returns the weights, with the intercept last, and which problems
    reached the tolerance.
    """
    n_rows, n_columns = x.shape
    arrays: Any = (
        x.indptr.astype(np.int64),
        np.require(x.indices, np.int32, ["C", "W"]),
        x.data.astype(np.float32),
    )
    weights, solved = np.empty((len(duals), n_columns + 1)), np.empty(len(duals), dtype=bool)
    for first in range(0, len(duals), LANES):
        block = slice(first, first + LANES)
        width = len(duals[block])
        side, ridge = np.zeros((2, signed_cost.shape[1], LANES), dtype=np.float32)
        side[:, :width], ridge[:, :width] = np.sign(signed_cost[block].T), 0.5 / np.abs(signed_cost[block].T)
        dual, weight, intercept = _aligned(n_rows), _aligned(n_columns), np.zeros(LANES)
        dual[:, :width] = duals[block].T
        scratch = np.arange(n_rows), np.zeros(n_rows, np.float32), _aligned(1)[0], np.zeros(LANES)
        problem = *arrays, y.astype(np.int32), side, ridge, width, tolerance, max_passes
        arguments: Any = *problem, dual, weight, intercept, *scratch
        solved[block] = _descend(*arguments)
        duals[block] = dual[:, :width].T
        weights[block, :-1], weights[block, -1] = weight[:, :width].T, intercept[:width]
    return weights, solved


def _aligned(n_rows: int) -> np.ndarray:
    """Zeros, placed so that no row straddles two cache lines."""
    space = np.zeros((n_rows + 1) * LANES, dtype=np.float32)
    skip = -space.ctypes.data // space.itemsize % LANES
    return space[skip : skip + n_rows * LANES].reshape(n_rows, LANES)


@njit(cache=True, nogil=True)
def _add_row(indices: np.ndarray, values: np.ndarray, start: int, stop: int, step: Any, weight: Any) -> None:
    for at in range(np.uint64(start), np.uint64(stop)):
        _store(weight, indices[at], _add_scaled(_load(weight, indices[at]), values[at], step))


@njit(cache=True, nogil=True)
def _dot_row(indices: np.ndarray, values: np.ndarray, start: int, stop: int, zero: Any, weight: Any) -> Any:
    a = b = c = d = zero  # four sums, so that no addition waits for the one before
    quarter = (stop - start) >> 2
    for at in range(start, start + 4 * quarter, 4):
        p, q, r, s = np.uint64(at), np.uint64(at + 1), np.uint64(at + 2), np.uint64(at + 3)
        a = _add_scaled(a, values[p], _load(weight, indices[p]))
        b = _add_scaled(b, values[q], _load(weight, indices[q]))
        c = _add_scaled(c, values[r], _load(weight, indices[r]))
        d = _add_scaled(d, values[s], _load(weight, indices[s]))
    for last in range(np.uint64(start + 4 * quarter), np.uint64(stop)):
        a = _add_scaled(a, values[last], _load(weight, indices[last]))
    return _add_scaled(_add_scaled(a, 1, b), 1, _add_scaled(c, 1, d))


@njit(cache=True, nogil=True, error_model="numpy")
def _descend(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    y: np.ndarray,
    side: np.ndarray,
    ridge: np.ndarray,
    width: int,
    tolerance: float,
    max_passes: int,
    dual: np.ndarray,
    weight: np.ndarray,
    intercept: np.ndarray,
    order: np.ndarray,
    square: np.ndarray,
    lanes: np.ndarray,
    dual_sum: np.ndarray,
) -> bool:
    zero = _load(lanes, 0)
    for row in range(len(y)):
        length, used = 0.0, False
        for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            length += values[at] * values[at]
        square[row] = length + INTERCEPT_PACE
        for lane in range(width):
            used |= dual[row, lane] != 0
            dual_sum[lane] += dual[row, lane]
            intercept[lane] += dual[row, lane]
        if used:
            _add_row(indices, values, indptr[row], indptr[row + 1], _load(dual, row), weight)

    n_active, reach, random = len(y), np.inf, np.uint64(1)
    for _ in range(max_passes):
        for place in range(n_active - 1, 0, -1):  # a shuffle, by Knuth's 64-bit congruential generator
            random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = (random >> np.uint64(32)) * np.uint64(place + 1) >> np.uint64(32)
            order[place], order[other] = order[other], order[place]

        highest, lowest, n_kept = 0.0, 0.0, 0
        for place in range(n_active):
            if place + 6 < n_active:  # rows come in random order, so each would begin with a wait for memory
                far, soon = order[place + 6], order[place + 2]
                _prefetch(indptr, far)
                _prefetch(y, far)
                _prefetch(square, far)
                _prefetch(dual, far * LANES)
                for at in range(indptr[soon], min(indptr[soon + 1], indptr[soon] + 64), 16):
                    _prefetch(indices, at)
                    _prefetch(values, at)
            row = order[place]
            _store(lanes, 0, _dot_row(indices, values, indptr[row], indptr[row + 1], zero, weight))
            moved = near = False
            for lane in range(width):
                sign, diagonal = side[y[row], lane], ridge[y[row], lane]
                alpha = sign * dual[row, lane]
                gradient = sign * (lanes[lane] + intercept[lane]) - 1 + diagonal * alpha
                near |= gradient < reach
                lanes[lane] = 0
                if alpha > 0 or gradient < 0:
                    highest, lowest, moved = max(highest, gradient), min(lowest, gradient), True
                    alpha = max(alpha - OVERSHOOT * gradient / (square[row] + diagonal), 0.0)
                    lanes[lane] = np.float32(sign * alpha) - dual[row, lane]
                    dual[row, lane] = sign * alpha
                    dual_sum[lane] += lanes[lane]
                    intercept[lane] += INTERCEPT_PACE * lanes[lane]
            if moved:
                _add_row(indices, values, indptr[row], indptr[row + 1], _load(lanes, 0), weight)
            if moved or near:  # the others rest until the last check
                order[place], order[n_kept] = order[n_kept], row
                n_kept += 1

        lag = 0.0
        for lane in range(width):
            lag = max(lag, abs(dual_sum[lane] - intercept[lane]))
            intercept[lane] += INTERCEPT_PACE * (dual_sum[lane] - intercept[lane])
        reach = highest - lowest
        settled = reach <= tolerance and lag <= tolerance
        if settled and n_active == len(y):
            return True
        n_active = len(y) if settled else n_kept
    return False
