"""The record of an audit: what was read, what was done, and what remains in doubt."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from featsieve.audit.explanation import ANSWERS, named_by_user
from featsieve.audit.findings import Audit, Finding, Lengths
from featsieve.audit.grouping import drop_reasons, row_digests
from featsieve.audit.judging import Judgement
from featsieve.audit.safeguards import Safeguards, Screening
from featsieve.config.advice import as_setting
from featsieve.config.source import Source
from featsieve.datasets.arrays import NumberTable
from featsieve.datasets.dataset import EXAMPLES, Reading
from featsieve.text.counting import Counted

_COUNTS = {"empty": "empty", "duplicate": "duplicates", "conflict": "conflicts", "in_training": "overlap"}


def record(
    judgement: Judgement, features: NumberTable | Counted, safeguards: Safeguards, screening: Screening
) -> Audit:
    """`features` are those that the safeguards left, for each of the rows."""
    source, reading, rows = judgement.source, judgement.reading, judgement.rows
    classes, unused = dict(sorted(reading.classes.items())), Counter(screening.reasons.tolist())
    kept = unused.pop("", 0)
    audit = Audit(kind=reading.kind, rows=reading.rows, classes=classes, kept=kept, reading=reading)
    audit.unused = dict(Counter(outside_sample=reading.rows - len(rows.id)) + unused)
    audit.group, audit.grouped = safeguards.group, screening.groups is not None
    audit.columns = {name: kind for name, kind in reading.columns.items() if name not in safeguards.left_out}
    audit.findings = [*safeguards.findings, *screening.findings, *_decoding(source, reading)]
    for label in sorted(classes.keys() & set(rows.label) - set(rows.label[rows.part != "test"])):
        audit.findings.append(Finding(kind="unseen_class", subject=label, figures={"rows": classes[label]}))

    if isinstance(features, Counted):
        lengths, digests, audit.terms = features.lengths, features.digests, len(features.terms)
        median = np.median(lengths)
        audit.lengths = Lengths(min=lengths.min(), median=median, mean=lengths.mean(), max=lengths.max())
        audit.near_duplicates = sum(f.figures["rows"] for f in audit.findings if f.kind == "near_duplicates")
    else:
        values, names, digests = features.values, features.names, row_digests(features.values) | 1
        if not reading.is_sparse:
            missing, varies = np.isnan(values).sum(axis=0), np.fmin.reduce(values) < np.fmax.reduce(values)
            audit.missing = {names[at]: int(missing[at]) for at in np.flatnonzero(missing)}
            audit.constant_columns = [names[at] for at in np.flatnonzero(~varies)]

    reasons = drop_reasons(digests, rows.label, rows.part == "test")
    for reason, name in _COUNTS.items():
        if len(found := rows.id[reasons == reason]):
            setattr(audit, name, len(found))
            audit.examples[name] = found[:EXAMPLES].tolist()
    _add_settings(audit.findings, source)
    return audit


def _add_settings(findings: list[Finding], source: Source) -> None:
    """Give each doubt the whole line that acts on it: with the key's present values and other doubts."""
    doubts = [(each, ANSWERS[each.kind][0]) for each in findings if not each.handled and each.kind in ANSWERS]
    for finding, key in doubts:
        names, given = [named_by_user(each) for each, other in doubts if other == key], getattr(source, key)
        value = [*given, *names] if isinstance(given, tuple) else key == "group_near_duplicates" or names[0]
        finding.setting = as_setting(key, value)


def _decoding(source: Source, reading: Reading) -> Iterator[Finding]:
    if reading.undecodable_bytes:
        files = reading.undecodable_files
        figures = {"bytes": reading.undecodable_bytes, "files": files.count}
        yield Finding(kind="undecodable", subject=files.examples[0], figures=figures)
    # Valid UTF-8 is no accident, and pages and mails come from everywhere.
    ranked = [name for name, _ in Counter(reading.encodings).most_common()]
    doubtful = [name for name in ranked[1:] if not name.startswith("utf")]
    if doubtful and not source.encoding and not {"html", "mail"} & reading.formats.keys():
        others = {"files": sum(reading.encodings[name] for name in doubtful), "other": ", ".join(doubtful)}
        setting = as_setting("encoding", ranked[0])
        yield Finding(kind="mixed_encodings", subject=ranked[0], figures=others, setting=setting)
