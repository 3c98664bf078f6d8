"""Key files, through which Snakemake learns that a job's params, input list or code have changed.

Snakemake decides what is stale from the times of files, and cannot see a changed setting, module or corpus.
So each job has a key file among its inputs, which holds a digest of those things.
"""

import time
from dataclasses import dataclass
from hashlib import sha256
from inspect import getclosurevars, signature
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from featsieve.config.paths import Paths
from featsieve.workflow.fingerprints import code_digest

_LATE_ARGUMENTS = {"input", "output", "threads", "resources"}
"""What a param's function may take beside the wildcards. Snakemake knows these only after the key."""


@dataclass(frozen=True)
class Key:
    job: str
    """Its name in messages, such as `classify wine/fisher/svm`."""
    file: Path
    digest: str
    script: Path
    log: Path
    outputs: list[Path]

    def is_on_disk(self) -> bool:
        return self.file.is_file() and self.file.read_text(errors="replace").startswith(f"{self.digest}\n")

    def write(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            f"{self.digest}\n{time.time_ns()}\n"
        )  # Snakemake may compare contents, not only times


def key_of(rule: Any, wildcards: Any, script: Path, paths: Paths) -> Key:
    """The key of one job. `rule` is the Snakefile's `rules.NAME`, whose log names every wildcard."""

    def value(item: Any) -> Any:
        if not callable(item):
            return item
        return _definition(item) if _LATE_ARGUMENTS & signature(item).parameters.keys() else item(wildcards)

    inputs = to_json([value(item) for item in rule.input if item is not rule.input.key]).decode()
    inputs = inputs.replace(f'"{paths.root.as_posix()}/', '"')  # which depends on where the run starts
    params = {name: value(item) for name, item in rule.params.items()}
    digest = sha256(to_json([inputs, params, code_digest(script)])).hexdigest()
    log = fill(rule.log[0], wildcards)
    job = log.relative_to(paths.root / "logs").as_posix().removesuffix(".log")
    # In a folder of its own: Snakemake lists a folder once, and would miss a key that is written later.
    file = paths.state / "keys" / f"{job}.job" / "key"
    return Key(
        job.replace("/", " ", 1), file, digest, script, log, [fill(each, wildcards) for each in rule.output]
    )


def _definition(function: Any) -> bytes:
    """A function's code and the variables that it reads. It stands for a value that is not known yet."""
    code, used = function.__code__, getclosurevars(function)
    parts = [code.co_code.hex(), code.co_consts, code.co_names, used.globals, used.nonlocals]
    return to_json(parts, fallback=lambda each: getattr(each, "__name__", type(each).__name__))


def fill(pattern: object, wildcards: Any) -> Path:
    return Path(str(pattern).format_map(dict(wildcards.items())))
