"""Knowing that there is nothing to do without starting Snakemake, which takes a second to import.

The shortcut holds only if nothing at all has changed since Snakemake last finished the whole study: the plan,
the data, any code, any result. Otherwise Snakemake decides what is stale.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from pydantic_core import to_json

from featsieve.config.libraries import library_versions
from featsieve.config.paths import RESULT_FOLDERS
from featsieve.config.plan import Plan
from featsieve.user_code import code_fingerprint
from featsieve.workflow.home import HOME, PACKAGE

_RESULTS = (*RESULT_FOLDERS, "report.html", "provenance.json")


class Shortcut:
    """Digests the study and the code. Create it before the run, so that an edit during the run is noticed."""

    def __init__(self, plan: Plan) -> None:
        self._paths, self._file = plan.paths, plan.paths.state / "finished"
        code = [PACKAGE, HOME / "Snakefile", HOME / "rules", HOME / "scripts"]
        users = []
        for dataset in plan.datasets.values():
            code += dataset.text.files.values()
            selectors = [each for spec in dataset.selectors.values() for each in spec.walk()]
            users += [code_fingerprint(each.method, each.depends_on) for each in selectors if each.is_users]
            users += [code_fingerprint(spec.method) for spec in dataset.classifiers.values() if spec.is_users]
        self._causes = to_json([plan, library_versions(), users, [*_stamps(code)]])

    def applies(self) -> bool:
        return self._file.is_file() and self._file.read_bytes() == self._digest()

    def record(self) -> None:
        with suppress(OSError):
            self._file.write_bytes(self._digest())

    def _digest(self) -> bytes:
        results = [self._paths.complete, *(self._paths.root / name for name in _RESULTS)]
        return sha256(self._causes + to_json([*_stamps(results)])).hexdigest().encode()


def _stamps(paths: Iterable[Path | str]) -> Iterator[tuple[str, int, int, int]]:
    """The name, size and times of every file at or below these paths."""
    for path in paths:
        with suppress(OSError):
            if os.path.isdir(path):  # noqa: PTH112 (pathlib is several times slower over thousands of files)
                with os.scandir(path) as entries:
                    inside = sorted(entry.path for entry in entries if entry.name != "__pycache__")
                yield from _stamps(inside)
            else:
                status = os.stat(path)  # noqa: PTH116
                yield ascii(os.fspath(path)), status.st_size, status.st_mtime_ns, status.st_ctime_ns
