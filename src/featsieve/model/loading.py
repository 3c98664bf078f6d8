"""Opening an exported model."""

import json
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from featsieve.errors import InputError
from featsieve.model.file_format import FORMAT, UnknownPart, arrays_name, checksum, read_model
from featsieve.model.folder import MANIFEST, NOTICE
from featsieve.model.predictor import Model

_REMEDY = "Copy the model's whole folder again, or delete it and rerun the study."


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
        with np.load(BytesIO(packed), allow_pickle=False) as arrays:
            return read_model(manifest, dict(arrays))
    except UnknownPart as part:
        raise InputError(
            f"{file} is intact, but has a part {str(part)!r} that this featsieve does not know. "
            "Upgrade featsieve to the version that made the model."
        ) from None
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
