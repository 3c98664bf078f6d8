"""The part of the audit that texts and tables share."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from featsieve.audit.findings import Audit, Finding
from featsieve.audit.safeguards import Safeguards
from featsieve.audit.screening import Screening
from featsieve.config.source import Source
from featsieve.config.yaml_lines import as_setting
from featsieve.datasets.arrays import Rows
from featsieve.datasets.cells import MISSING_NUMBERS, is_number
from featsieve.datasets.dataset import EXAMPLES, Reading

_COUNTS = {"empty": "empty", "duplicate": "duplicates", "conflict": "conflicts", "in_training": "overlap"}


def audit_rows(
    source: Source,
    reading: Reading,
    rows: Rows,
    reasons: np.ndarray,
    safeguards: Safeguards,
    screening: Screening,
) -> Audit:
    """`reasons` are those of drop_reasons."""
    classes = dict(sorted(Counter(rows.label.tolist()).items()))
    audit = Audit(
        kind=reading.kind, rows=len(reasons), classes=classes, kept=len(screening.usable), reading=reading
    )
    audit.group, audit.grouped = safeguards.group, screening.groups is not None
    for reason, name in _COUNTS.items():
        found = np.flatnonzero(reasons == reason)
        setattr(audit, name, len(found))
        if len(found):
            audit.examples[name] = rows.id[found[:EXAMPLES]].tolist()
    audit.findings = [
        *safeguards.findings,
        *screening.findings,
        *_decoding(source, reading),
        *_labels(rows, classes),
    ]
    return audit


def _decoding(source: Source, reading: Reading) -> Iterator[Finding]:
    if reading.undecodable_bytes:
        files = reading.undecodable_files
        figures = {"bytes": reading.undecodable_bytes, "files": files.count}
        yield Finding(kind="undecodable", subject=files.examples[0], figures=figures)
    # Valid UTF-8 is no accident, and pages and mails come from everywhere.
    ranked = [name for name, _ in Counter(reading.encodings).most_common()]
    doubtful = [name for name in ranked[1:] if not name.startswith("utf")]
    if doubtful and not source.encoding and not {"html", "mail"} & reading.formats.keys():
        yield Finding(
            kind="mixed_encodings",
            subject=ranked[0],
            figures={
                "files": sum(reading.encodings[name] for name in doubtful),
                "other": ", ".join(doubtful),
            },
            setting=as_setting("encoding", ranked[0]),
        )


def _labels(rows: Rows, classes: dict[str, int]) -> Iterator[Finding]:
    for label in sorted(classes.keys() - set(rows.label[rows.part != "test"])):
        yield Finding(kind="unseen_class", subject=label, figures={"rows": classes[label]})
    numbers = [label for label in classes if label not in MISSING_NUMBERS and is_number(label)]
    if len(numbers) > 1 and classes.keys() <= {*numbers, *MISSING_NUMBERS}:
        for label in sorted(classes.keys() - set(numbers)):
            setting = as_setting("classes", numbers)
            yield Finding(
                kind="missing_label", subject=label, figures={"rows": classes[label]}, setting=setting
            )
