"""The audit of a corpus: its lengths, its repeats, and terms that mark a class."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import yaml

from featsieve.audit.findings import Audit, Finding, Lengths
from featsieve.audit.rows import audit_rows
from featsieve.audit.safeguards import Safeguards
from featsieve.audit.screening import Screening
from featsieve.config.source import Source
from featsieve.config.yaml_lines import as_setting
from featsieve.datasets.arrays import Rows
from featsieve.datasets.dataset import Reading
from featsieve.datasets.duplicates import drop_reasons
from featsieve.target.classes import coded
from featsieve.text.counting import Counted

# No topic's own word is this regular; a stamp or a signature is.
_TERM_SHARE, _TERM_PRECISION, _FEWEST_TEXTS = 0.95, 0.95, 15
_MOST_TERMS, _MOST_CANDIDATES = 10, 300


def audit_texts(
    source: Source,
    reading: Reading,
    rows: Rows,
    counted: Counted,
    safeguards: Safeguards,
    screening: Screening,
) -> Audit:
    """`rows` and `counted` hold every row that was read, in one order."""
    reasons = drop_reasons(counted.digests, rows.label, rows.part == "test")
    audit = audit_rows(source, reading, rows, reasons, safeguards, screening)
    lengths = counted.lengths
    audit.lengths = Lengths(
        min=lengths.min(), median=np.median(lengths), mean=lengths.mean(), max=lengths.max()
    )
    audit.terms = len(counted.terms)
    if counted.n_pruned:
        figures = {"dropped": counted.n_pruned, "kept": len(counted.terms)}
        audit.findings.append(Finding(kind="pruned_terms", subject="", figures=figures))
    audit.near_duplicates = sum(
        each.figures["rows"] for each in audit.findings if each.kind == "near_duplicates"
    )
    audit.columns = {name: kind for name, kind in reading.columns.items() if name not in safeguards.left_out}
    of_columns = {each.term for each in safeguards.indicators}  # which were judged as columns
    leaks = _leaking_terms(counted, screening.usable, rows.label)
    audit.findings += islice((each for each in leaks if each.subject not in of_columns), _MOST_TERMS)
    for finding in audit.findings:  # a data set's `text:` block must name its column itself
        if source.text and finding.setting.startswith("text:"):
            block = {"column": list(source.text)} | yaml.safe_load(finding.setting)["text"]
            finding.setting = as_setting("text", block)
    return audit


def _leaking_terms(counted: Counted, rows: np.ndarray, labels: np.ndarray) -> Iterator[Finding]:
    classes, codes = coded(labels[rows])
    everywhere, common = np.zeros(len(counted.terms)), []
    for code, label in enumerate(classes):
        members = rows[codes == code]
        holders = np.bincount(counted.counts[members].indices, minlength=len(everywhere))
        everywhere += holders
        terms = np.flatnonzero(holders >= max(_TERM_SHARE * len(members), _FEWEST_TEXTS))
        common.append((label, len(members), terms, holders[terms]))
    for label, size, terms, holders in common:
        # In a class that is nearly all of the corpus, any common word has that precision.
        elsewhere = everywhere[terms] - holders
        marks = (holders >= _TERM_PRECISION * everywhere[terms]) & (elsewhere < 0.1 * (len(rows) - size))
        names = counted.terms.take(terms[marks][:_MOST_CANDIDATES]).to_pylist()
        for term, count in zip(names, holders[marks], strict=False):
            if any(map(str.isalnum, term)) and not any(term in other for other in names if other != term):
                pattern = rf"(?i)(?<![a-z]){re.escape(term)}(?![a-z])" if term.isascii() else re.escape(term)
                setting = as_setting("text", {"drop_text": [pattern]})
                figures = {"label": label, "share": float(count / size)}
                yield Finding(kind="leaking_term", subject=term, figures=figures, setting=setting)
