"""Preparing a results folder for a run.

One run at a time holds its lock. If the data has changed, the earlier report and models are moved aside.
"""

import errno
import json
from datetime import datetime
from itertools import chain
from pathlib import Path

from filelock import FileLock, Timeout

from featsieve.config.plan import Plan
from featsieve.errors import InputError
from featsieve.files import write_text
from featsieve.model.folder import MANIFEST
from featsieve.storage.receipts import Receipts

_HELD: dict[Path, FileLock] = {}
MARK = "NOT_IN_STUDY.txt"
_MARK_TEXT = "This model is from an earlier study. The report does not describe it.\n"


def hold_lock(state: Path) -> None:
    """The system releases the lock however the process ends, so a killed run needs no unlocking."""
    if (file := state.absolute() / "lock") in _HELD:
        return
    lock, root = FileLock(file, thread_local=False), file.parents[1]
    try:
        lock.acquire(timeout=0)
    except Timeout:
        remedy = "Wait for it, or give this study its own output."
        raise InputError(f"another run is writing to {root}. {remedy}") from None
    except OSError as error:
        if error.errno != errno.ENOLCK:  # some network file systems have no locks: run without
            raise InputError(f"cannot write to {root}: {error.strerror}. Set another output.") from None
    _HELD[file] = lock


def release_locks() -> None:
    while _HELD:
        _HELD.popitem()[1].release()


def put_aside_earlier_results(plan: Plan, receipts: Receipts) -> list[str]:
    """Move what was made from other data to earlier/, and mark the models of data sets that left the study.

    Returns what the user should be told.
    """
    paths, before, news = plan.paths, _recorded(plan), []
    changed = [name for name, data in _identities(plan).items() if before["data"].get(name, data) != data]
    gone = [name for name in before["reported"] if name not in plan.datasets]
    folders = [paths.tables, paths.figures, *(paths.of(name).model for name in changed)]
    files = [paths.report, paths.provenance, *chain(*map(receipts.files_in, folders))]
    files = [file for file in files if (changed or gone) and file.is_file() and receipts.is_ours(file)]
    if files:
        folder = paths.root / "earlier" / f"{datetime.now():%Y-%m-%d_%H%M%S}"
        while folder.exists():
            folder = folder.with_name(f"{folder.name}+")
        for file in files:
            receipts.move(file, folder)
        news.append(f"The earlier results of {', '.join([*changed, *gone])} were moved to {folder}.")

    current = {name.casefold() for name, each in plan.datasets.items() if each.export}
    for model in (manifest.parent for manifest in sorted(paths.root.glob(f"models/*/{MANIFEST}"))):
        if model.name.casefold() in current:
            receipts.remove(model / MARK)
        elif not (model / MARK).exists() and receipts.files_in(model):
            with receipts.writing([model / MARK]):
                write_text(model / MARK, _MARK_TEXT)
            news.append(f"{model} stays, marked as not in this study.")
    return news


def record_data(plan: Plan) -> None:
    """Record which data this run uses, so that the next run can tell whether it has changed."""
    record = {"data": _recorded(plan)["data"] | _identities(plan), "reported": list(plan.datasets)}
    write_text(plan.paths.state / "datasets.json", json.dumps(record))


def _identities(plan: Plan) -> dict[str, str]:
    """Each data set's identity: its files' digest, and the keys that pick its sheet, label or classes."""
    keys = {"sheet", "inside", "label", "labels", "label_pattern", "target", "text", "classes", "class_names"}
    return {
        name: f"{each.survey.fingerprint} {each.source.model_dump_json(include=keys, exclude_defaults=True)}"
        for name, each in plan.datasets.items()
    }


def _recorded(plan: Plan) -> dict:
    try:
        return json.loads((plan.paths.state / "datasets.json").read_bytes())
    except (OSError, ValueError):
        return {"data": {}, "reported": []}
