"""Dual coordinate descent for the squared-hinge SVM (Hsieh et al., ICML 2008), eight classes at a time.

Two changes make it faster than liblinear's. A row is read once for eight one-against-rest problems, whose
weights lie side by side in one SIMD register. And the intercept, which every row shares and which would
halve every step, only follows its exact value (the sum of the duals) at a distance until the end.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model
from scipy.sparse import csr_array

from featsieve.compiled import njit

LANES = 8
OVERSHOOT = 1.25  # successive over-relaxation: any value below 2 converges to the same optimum
INTERCEPT_PACE = 0.1
_HUGE = 1e30
_CACHED_TERMS, _AHEAD = 100_000, 128
"""The weights of more terms overflow the CPU's cache, so they are fetched that many entries early."""
MARGIN, COARSE, FINE, HIGHEST, LOWEST = range(5)  # the registers
START, STOP, CLASS, SQUARE = range(LANES, LANES + 4)  # what follows the duals in a row's record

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


def _lanewise(operation: Callable[[Any, Any, Any], Any], result: Any = _LANES) -> Any:
    """An instruction on two registers. A number stands for a register that is filled with it."""

    def typed(_: Any, a: Any, b: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            registers = (each if each.type == _VECTOR else _fill(builder, each) for each in arguments)
            return operation(builder, *registers)

        return result(*(each if each == _LANES else types.float32 for each in (a, b))), emit

    return _instruction(typed)


def _fill(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))


def _in_any_lane(comparison: str) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(comparison, a, b), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return _lanewise(emit, types.boolean)


_add, _subtract = _lanewise(ir.IRBuilder.fadd), _lanewise(ir.IRBuilder.fsub)
_times, _divide = _lanewise(ir.IRBuilder.fmul), _lanewise(ir.IRBuilder.fdiv)
_min = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_max = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_any_less, _any_unequal = _in_any_lane("<"), _in_any_lane("!=")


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
    # Rows are visited in random order, so all that is known of one lies in one cache line.
    records = _aligned(n_rows, 2 * LANES)
    facts = records.view(np.uint32)
    facts[:, START], facts[:, STOP], facts[:, CLASS] = x.indptr[:-1], x.indptr[1:], y
    arrays = np.require(x.indices, np.int32, ["C", "W"]), np.require(x.data, np.float32, ["C", "W"])
    precision = np.float32 if x.dtype == np.float32 else np.float64
    weights, solved = np.empty((len(duals), n_columns + 1), precision), np.empty(len(duals), dtype=bool)
    for first in range(0, len(duals), LANES):
        block = slice(first, first + LANES)
        width = len(duals[block])
        side, ridge = np.zeros((2, signed_cost.shape[1], LANES), dtype=np.float32)
        side[:, :width], ridge[:, :width] = np.sign(signed_cost[block].T), 0.5 / np.abs(signed_cost[block].T)
        weight, registers, intercept = _aligned(n_columns, LANES), _aligned(5, LANES), np.zeros(LANES)
        records[:, :LANES], records[:, :width] = 0, duals[block].T
        registers[MARGIN], registers[MARGIN, width:] = 1, -_HUGE  # a spare lane has nothing to reach
        state = weight, intercept, registers, np.arange(n_rows, dtype=np.uint32)
        solved[block] = _descend(arrays, (records, facts, side, ridge), state, tolerance, max_passes)
        duals[block] = records[:, :width].T
        weights[block, :-1], weights[block, -1] = weight[:, :width].T, intercept[:width]
    return weights, solved


def _aligned(n_rows: int, width: int) -> np.ndarray:
    """Zeros, placed so that no row straddles two cache lines."""
    space = np.zeros((n_rows + 1) * width, dtype=np.float32)
    skip = -space.ctypes.data // space.itemsize % width
    return space[skip : skip + n_rows * width].reshape(n_rows, width)


@njit(cache=True, nogil=True)
def _add_row(indices: np.ndarray, values: np.ndarray, start: int, stop: int, step: Any, weight: Any) -> None:
    for at in range(np.uint64(start), np.uint64(stop)):
        _store(weight, indices[at], _add(_load(weight, indices[at]), _times(values[at], step)))


@njit(cache=True, nogil=True)
def _dot_row(indices: np.ndarray, values: np.ndarray, start: int, stop: int, zero: Any, weight: Any) -> Any:
    a = b = c = d = zero  # four sums, so that no addition waits for the one before
    quarter = (stop - start) >> 2
    for at in range(start, start + 4 * quarter, 4):
        p, q, r, s = np.uint64(at), np.uint64(at + 1), np.uint64(at + 2), np.uint64(at + 3)
        if len(weight) > _CACHED_TERMS and at + _AHEAD + 4 <= stop:
            for later in range(at + _AHEAD, at + _AHEAD + 4):
                _prefetch(weight, np.intp(indices[np.uint64(later)]) * LANES)
        a = _add(a, _times(values[p], _load(weight, indices[p])))
        b = _add(b, _times(values[q], _load(weight, indices[q])))
        c = _add(c, _times(values[r], _load(weight, indices[r])))
        d = _add(d, _times(values[s], _load(weight, indices[s])))
    for last in range(np.uint64(start + 4 * quarter), np.uint64(stop)):
        a = _add(a, _times(values[last], _load(weight, indices[last])))
    return _add(_add(a, b), _add(c, d))


@njit(cache=True, nogil=True, error_model="numpy")
def _descend(x: tuple, rows: tuple, state: tuple, tolerance: float, max_passes: int) -> bool:
    """`facts` is `records` read as integers. Lanes become numbers through `registers`.

    The intercept is `coarse + fine`. Every row's dual answers to it, so one float32 would be too rough.
    """
    (indices, values), (records, facts, side, ridge), (weight, intercept, registers, order) = x, rows, state
    margin, zero = _load(registers, MARGIN), _load(registers, FINE)
    for row in range(len(order)):
        length = 0.0
        for at in range(np.uint64(facts[row, START]), np.uint64(facts[row, STOP])):
            length += values[at] * values[at]
        records[row, SQUARE] = length + INTERCEPT_PACE
        if _any_unequal(_load(records, 2 * row), 0):
            _add_row(indices, values, facts[row, START], facts[row, STOP], _load(records, 2 * row), weight)
    _sum_duals(records, intercept)
    for lane in range(LANES):
        registers[COARSE, lane] = intercept[lane]
    n_active, reach, random = len(order), np.inf, np.uint64(1)
    for _ in range(max_passes):
        for place in range(n_active - 1, 0, -1):  # a shuffle, by Knuth's 64-bit congruential generator
            random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = (random >> np.uint64(32)) * np.uint64(place + 1) >> np.uint64(32)
            order[place], order[other] = order[other], order[place]
        coarse, fine = _load(registers, COARSE), _load(registers, FINE)
        highest, lowest, n_kept = zero, zero, 0
        for place in range(n_active):
            if place + 20 < n_active:  # or each row would begin with a wait for memory
                _prefetch(records, order[place + 20] * 2 * LANES)
                start, stop = facts[order[place + 8], START], facts[order[place + 8], STOP]
                for ahead in range(0, 64, 16):
                    _prefetch(indices, min(start + ahead, stop))
                    _prefetch(values, min(start + ahead, stop))
            row = order[place]
            start, stop, label = facts[row, START], facts[row, STOP], facts[row, CLASS]
            sign, diagonal, old = _load(side, label), _load(ridge, label), _load(records, 2 * row)
            score = _add(_dot_row(indices, values, start, stop, zero, weight), coarse)
            alpha, rate = _times(sign, old), _divide(OVERSHOOT, _add(records[row, SQUARE], diagonal))
            gradient = _add(_times(sign, score), _subtract(_times(diagonal, alpha), margin))
            gradient = _add(gradient, _times(sign, fine))
            projected = _min(gradient, _times(alpha, _HUGE))  # at alpha = 0, only a negative one counts
            highest, lowest = _max(highest, projected), _min(lowest, projected)
            if _any_unequal(projected, 0):
                new = _times(sign, _max(_subtract(alpha, _times(rate, projected)), 0))
                step = _subtract(new, old)
                _store(records, 2 * row, new)
                fine = _add(fine, _times(INTERCEPT_PACE, step))
                _add_row(indices, values, start, stop, step, weight)
            elif not _any_less(gradient, reach):
                continue  # it rests until the last check
            order[place], order[n_kept] = order[n_kept], row
            n_kept += 1
        _store(registers, HIGHEST, highest)
        _store(registers, LOWEST, lowest)
        _store(registers, FINE, fine)
        _sum_duals(records, intercept)
        top = bottom = lag = 0.0
        for lane in range(LANES):
            top, bottom = max(top, registers[HIGHEST, lane]), min(bottom, registers[LOWEST, lane])
            behind = intercept[lane] - registers[COARSE, lane] - registers[FINE, lane]
            lag = max(lag, abs(behind))
            intercept[lane] -= (1 - INTERCEPT_PACE) * behind
            if abs(registers[FINE, lane]) > tolerance:
                registers[COARSE, lane] = intercept[lane]
            registers[FINE, lane] = intercept[lane] - registers[COARSE, lane]
        reach = top - bottom
        settled = reach <= tolerance and lag <= tolerance
        if settled and n_active == len(order):
            return True
        n_active = len(order) if settled else n_kept
    return False


@njit(cache=True, nogil=True)
def _sum_duals(records: np.ndarray, sums: np.ndarray) -> None:
    for lane in range(LANES):
        sums[lane] = 0
    for row in range(len(records)):
        for lane in range(LANES):
            sums[lane] += records[row, lane]
