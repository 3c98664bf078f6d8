"""Key files, through which Snakemake learns that a job's params, input list or code have changed.

Snakemake decides what is stale from the times of files, and cannot see a changed setting, module or corpus.
So each job has a key file among its inputs, which holds a digest of those things.
"""

import time
from hashlib import sha256
from pathlib import Path

from pydantic_core import to_json

from featsieve.config.paths import Paths
from featsieve.workflow.adapter import Declaration
from featsieve.workflow.fingerprints import code_digest


class Key:
    """The key of one job, whose log must name every wildcard."""

    def __init__(self, job: Declaration, script: Path, paths: Paths) -> None:
        self.script, self.log, self.outputs = script, job.log, job.outputs
        # Without the results folder, whose spelling depends on where the run starts.
        inputs = to_json(job.inputs).decode().replace(f'"{paths.root.as_posix()}/', '"')
        self.digest = sha256(to_json([inputs, job.params, code_digest(script)])).hexdigest()
        name = job.log.relative_to(paths.root / "logs").as_posix().removesuffix(".log")
        self.job = name.replace("/", " ", 1)
        """Its name in messages, such as `classify wine/fisher/svm`."""
        # In a folder of its own: Snakemake lists a folder once, and would miss a key that is written later.
        self.file = paths.state / "keys" / f"{name}.job" / "key"

    def is_on_disk(self) -> bool:
        return self.file.is_file() and self.file.read_text(errors="replace").startswith(f"{self.digest}\n")

    def write(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        # The time makes each writing differ, for a Snakemake that compares contents.
        file.write_text(f"{self.digest}\n{time.time_ns()}\n")
