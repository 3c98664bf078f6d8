"""The time that each job of a finished run took."""

import json
from pathlib import Path

import pandas as pd


def job_seconds(results: Path) -> pd.DataFrame:
    """rule, job (its wildcards) and seconds, from the seals."""
    seals = results / ".state" / "seals"
    rows = []
    for seal in sorted(seals.rglob("*.json")):
        rule, _, job = seal.relative_to(seals).with_suffix("").as_posix().partition("/")
        rows.append({"rule": rule, "job": job, "seconds": json.loads(seal.read_bytes()).get("seconds")})
    return pd.DataFrame(rows)
