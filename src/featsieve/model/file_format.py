"""A model as JSON and plain arrays, which hold no code. docs/model-format.md describes the format."""

import json
from collections.abc import Mapping
from dataclasses import fields
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from pydantic.alias_generators import to_snake

from featsieve.classifiers.engine import stored_type
from featsieve.errors import InputError, within
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.model.calibration import Calibration
from featsieve.model.drift import Profile
from featsieve.model.folder import MANIFEST, NOTICE
from featsieve.model.heads import ClassHead
from featsieve.model.inputs import Columns, Terms
from featsieve.model.parts import HEADS
from featsieve.model.pipeline import Pipeline, StandIns
from featsieve.model.predictor import Model
from featsieve.selectors.selection import Projection

FORMAT = 4
_REMEDY = "Copy the model's whole folder again, or delete it and rerun the study."

# With the classifiers' types, the only things that a file can make. Their names and fields are the format: a
# released format's fields must keep their meaning, and a new one needs a default. A new type needs no format.
_STEPS = Terms, Columns, TermWeighting, TableEncoding, StandIns, Projection, Calibration
_PARTS = {to_snake(each.__name__): each for each in (Model, Pipeline, Profile, *_STEPS, *HEADS.values())}
_SPARSE = ("data", "indices", "indptr")
_LONGEST_PLAIN_LIST = 100
"""A longer list, such as a model's terms, is compressed with the arrays."""


def load_model(path: str | Path) -> Model:
    """Open an exported model. No code in it is ever run.

    Parameters
    ----------
    path : str or Path
        The model's folder, such as `results/models/news`, or its `model.json`.

    Returns
    -------
    model : Model
        It has `predict`, `predict_proba`, `explain` and `score`, and threads can share it.

    Raises
    ------
    InputError
        If there is no model, or it is damaged, or in a newer format than this featsieve reads.

    Examples
    --------
    >>> from featsieve import load_model
    >>> model = load_model("tests/model/format_2/text_svm")
    >>> model
    <Model: 18 features, 3 classes>
    >>> model.predict("银行，市场，价格").tolist()
    ['经济']
    """
    file = _manifest_file(Path(path).expanduser())
    try:
        manifest = json.loads(file.read_bytes())
        if manifest["format"] > FORMAT:
            raise InputError(
                f"{file} is in model format {manifest['format']}, which is newer than this featsieve "
                f"reads ({FORMAT}). Upgrade featsieve."
            )
        if manifest["sha256"] != checksum(manifest):
            raise InputError(f"{file} is damaged or was edited: its checksum is wrong. {_REMEDY}")
        packed = _checked_bytes(file.with_name(arrays_name(manifest)), manifest["arrays_sha256"])
        with np.load(BytesIO(packed), allow_pickle=False) as arrays, within(file):
            return _read(manifest, dict(arrays))
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, BadZipFile):
        raise InputError(f"{file} is damaged, or is not a featsieve model. {_REMEDY}") from None


def _manifest_file(path: Path) -> Path:
    if (file := path if path.name == MANIFEST else path / MANIFEST).is_file():
        return file
    if not path.is_dir():
        fault = "is not a model" if path.exists() else "does not exist"
        raise InputError(f"{path} {fault}. Give a model's folder, such as results/models/<dataset>.")
    if (path / NOTICE).is_file():
        raise InputError(f"{path}: {(path / NOTICE).read_text(encoding='utf-8', errors='replace').strip()}")
    near = sorted(each.parent for depth in ("*", "models/*") for each in path.glob(f"{depth}/{MANIFEST}"))
    raise InputError(f"{path} holds no {MANIFEST}. " + (f"Did you mean {near[0]}?" if near else _REMEDY))


def _checked_bytes(file: Path, digest: str) -> bytes:
    if not file.is_file():
        raise InputError(f"the model is damaged: {file} is missing. {_REMEDY}")
    content = file.read_bytes()
    if sha256(content).hexdigest() != digest:
        raise InputError(f"{file} is damaged: its checksum is wrong. {_REMEDY}")
    return content


def model_files(model: Model) -> dict[str, bytes]:
    """The names and contents of the two files that make up a model."""
    arrays: dict[str, Any] = {}
    described, packed = _describe(model, "model", arrays), BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    manifest = {"format": FORMAT, "arrays_sha256": sha256(packed.getbuffer()).hexdigest(), "model": described}
    signed = {"format": FORMAT, "sha256": checksum(manifest), **manifest}
    text = json.dumps(signed, ensure_ascii=False, indent=1)
    return {arrays_name(manifest): packed.getvalue(), MANIFEST: f"{text}\n".encode()}


def arrays_name(manifest: Mapping[str, Any]) -> str:
    """Named by content, so that new arrays can lie beside the old until the manifest is replaced."""
    return f"arrays-{bytes.fromhex(manifest['arrays_sha256'])[:4].hex()}.npz"


def checksum(manifest: Mapping[str, Any]) -> str:
    """Of the content, so that a change of line ends or indentation on the way is no damage."""
    content = {key: value for key, value in manifest.items() if key != "sha256"}
    return sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _read(manifest: Mapping[str, Any], arrays: dict[str, np.ndarray]) -> Model:
    parts = manifest["model"]["parts"]
    if manifest["format"] == 1 and "fill" in parts["inputs"]["parts"]:  # format 2 moved it
        parts["pipeline"]["parts"]["fill"] = parts["inputs"]["parts"].pop("fill")
        arrays["model.pipeline.fill"] = arrays["model.inputs.fill"]
    return _rebuild(manifest["model"], arrays)


def _rebuild(described: Mapping[str, Any], arrays: Mapping[str, np.ndarray], key: str = "model") -> Any:
    match described["type"]:
        case "array":
            return arrays[key]
        case "json":
            return json.loads(arrays[key].tobytes())
        case "sparse":
            from scipy.sparse import csr_array

            rows = csr_array(tuple(arrays[f"{key}.{name}"] for name in _SPARSE), tuple(described["shape"]))
            rows.check_format(full_check=True)
            return rows
    parts = {name: _rebuild(part, arrays, f"{key}.{name}") for name, part in described["parts"].items()}
    if described["type"] == "tuple":
        return tuple(parts[str(at)] for at in range(len(parts)))
    name, given = described["type"], described["values"] | parts
    if name in ("pipeline", "blended_trees") and (fill := given.pop("fill", None)) is not None:
        holder = "transform" if name == "pipeline" else "encoding"  # since format 4, the encoding fills
        given[holder] = given[holder].filling(fill)
    if name == "model" and "classes" in given:  # since format 4, these are the head's
        own = [field.name for field in fields(ClassHead) if field.name in given]
        given["head"] = ClassHead(**{each: given.pop(each) for each in own})
    if kind := _PARTS.get(name) or stored_type(name):
        if not (unknown := given.keys() - {field.name for field in fields(kind)}):
            return kind(**given)
        name += f".{min(unknown)}"
    raise InputError(
        f"the model is intact, but has a part {name!r} that this featsieve does not know. "
        "Upgrade featsieve to the version that made the model."
    )


def _describe(part: Any, key: str, arrays: dict[str, Any]) -> dict[str, Any]:
    if isinstance(part, np.ndarray):
        arrays[key] = part
        return {"type": "array"}
    if isinstance(part, list | dict):
        text = json.dumps(part, ensure_ascii=False, separators=(",", ":"))
        arrays[key] = np.frombuffer(text.encode(), dtype=np.uint8)
        return {"type": "json"}
    if isinstance(part, tuple):
        items = {str(at): _describe(item, f"{key}.{at}", arrays) for at, item in enumerate(part)}
        return {"type": "tuple", "values": {}, "parts": items}
    if hasattr(part, "indptr"):
        arrays |= {f"{key}.{name}": getattr(part, name) for name in _SPARSE}
        return {"type": "sparse", "shape": list(map(int, part.shape))}
    values, parts = {}, {}
    for field in fields(part):
        value = getattr(part, field.name)
        is_short = isinstance(value, list) and len(value) <= _LONGEST_PLAIN_LIST
        is_short |= isinstance(value, dict) and not value.get("is_sparse")  # that layout names every column
        if value is None or is_short or isinstance(value, str | int | float):
            values[field.name] = value
        else:
            parts[field.name] = _describe(value, f"{key}.{field.name}", arrays)
    return {"type": to_snake(type(part).__name__), "values": values, "parts": parts}
