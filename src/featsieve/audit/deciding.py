"""The safeguards that act before any long work: which lines and columns are left out, and the group."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np

from featsieve.audit.columns import judge_columns, unread_subject
from featsieve.audit.findings import Finding
from featsieve.audit.headers import find_headers, line_key
from featsieve.audit.lines import SampledText, sample_lines
from featsieve.audit.safeguards import Safeguards
from featsieve.config.source import Source
from featsieve.config.text import TextSettings
from featsieve.datasets.arrays import Cells, Rows
from featsieve.datasets.cells import name_key
from featsieve.datasets.dataset import Reading
from featsieve.datasets.loading import read_batches
from featsieve.errors import InputError, suggest
from featsieve.text.indicators import Indicator, indicators_of
from featsieve.text.patterns import Pattern


def decide(
    source: Source,
    downloads: Path,
    reading: Reading,
    rows: Rows,
    content: Cells | Iterable[str],
    settings: TextSettings,
    beside: Cells | None = None,
) -> tuple[Safeguards, Rows]:
    """The safeguards for a table or for raw texts, and the rows with the group that was found, if any.

    `beside` are the texts' other columns, which are judged as a table's are.
    """
    copies = source.safeguards if source.group_near_duplicates is None else source.group_near_duplicates
    safeguards = Safeguards(enabled=source.safeguards, handles_copies=copies, group=reading.group_column)
    trusted = _trusted_columns(source, reading, may_be_lines=not isinstance(content, Cells))
    read_column = partial(_read_column, source, downloads, reading)
    findings, subjects = unread_subject(reading, rows, read_column, {*trusted, *map(str, source.trust)})
    cells = content if isinstance(content, Cells) else beside
    patterns: list[str] = []
    text_codes = None
    if not isinstance(content, Cells):
        checksums: list[int] = []
        texts = content if beside is None else _noting_checksums(content, checksums)
        headers = _headers(source, reading, rows, texts, settings)
        text_codes = np.array(checksums, dtype=float)
        findings += [finding for finding, _ in headers]
        patterns = [pattern for finding, pattern in headers if finding.handled]
    if cells is not None:
        with_subjects = rows if subjects is None else rows._replace(group=subjects)
        of_columns, found = judge_columns(cells, with_subjects, reading, source, trusted, text_codes)
        findings, subjects = findings + of_columns, found if subjects is None else subjects

    if not source.safeguards:
        safeguards.indicators = _indicators(beside, rows, ())
        off = Finding(kind="safeguards_off", subject="", figures={})
        safeguards.findings = [off, *(each.model_copy(update={"handled": False}) for each in findings)]
        return safeguards, rows
    safeguards.findings, safeguards.headers = findings, _compact(patterns)
    for finding in findings:
        if finding.handled and finding.kind == "subject_column":
            safeguards.group = finding.subject
        if finding.handled and finding.kind.endswith("_column") and finding.subject in reading.columns:
            safeguards.left_out[finding.subject] = finding.kind
    safeguards.indicators = _indicators(beside, rows, safeguards.left_out)
    if isinstance(content, Cells) and len(safeguards.left_out) == len(reading.columns):
        raise InputError(
            f"no feature is left: {', '.join(map(repr, safeguards.left_out))} only identifies rows or "
            "subjects. If it is a measurement, name it with `trust` (--trust)."
        )
    return safeguards, rows if subjects is None else rows._replace(group=subjects)


def _noting_checksums(texts: Iterable[str], checksums: list[int]) -> Iterator[str]:
    for text in texts:
        checksums.append(crc32(text.encode(errors="replace")))
        yield text


def _indicators(beside: Cells | None, rows: Rows, left_out: Collection[str]) -> list[Indicator]:
    """A given test part has no say in them."""
    if beside is None:
        return []
    is_training = rows.part != "test"
    return [
        indicator
        for at, name in enumerate(beside.names)
        if name not in left_out
        for indicator in indicators_of(name, beside.values[is_training, at], beside.categories.get(at))
    ]


def _read_column(source: Source, downloads: Path, reading: Reading, name: str) -> np.ndarray:
    """Read the user's file again, with that column as the group and the others in the same roles."""
    roles = {"group": name, "label": reading.label_column, "text": tuple(reading.text_columns)}
    return Rows.of(read_batches(source.model_copy(update=roles), downloads, Reading())).group


def _trusted_columns(source: Source, reading: Reading, may_be_lines: bool) -> set[str]:
    names = reading.file_columns or list(reading.columns)
    known = {str(number): name for number, name in enumerate(names, 1)}
    by_name = {name_key(name): name for name in names} | {name: name for name in names}
    trusted = set()
    for column in source.trust:
        choices = known | by_name if isinstance(column, str) else known
        name = choices.get(str(column)) or choices.get(name_key(str(column)))
        if name is not None:
            trusted.add(name)
        elif not may_be_lines:
            raise InputError(f"there is no column {column!r}, which `trust` names. {suggest(column, names)}")
    return trusted


def _headers(
    source: Source, reading: Reading, rows: Rows, texts: Iterable[str], settings: TextSettings
) -> list[tuple[Finding, str]]:
    """Sought in training texts only, so that a given test part has no say in the model."""
    labelled = zip(rows.label, texts, rows.part, strict=True)
    sample = sample_lines((label, text) for label, text, part in labelled if part != "test")
    is_mail = 2 * reading.formats.get("mail", 0) > reading.rows
    headers = find_headers(_without_dropped_lines(sample, settings), is_mail)
    subjects = [finding.subject for finding, _ in headers]
    columns = set(map(name_key, reading.file_columns))
    trusted = {line_key(str(each)): each for each in source.trust if name_key(str(each)) not in columns}
    for key in trusted.keys() - set(map(line_key, subjects)):
        raise InputError(
            f"`trust` names {trusted[key]!r}, which is no line that the safeguards leave out. "
            f"{suggest(trusted[key], [*subjects, *reading.columns])}"
        )
    for finding, _ in headers:
        finding.handled &= line_key(finding.subject) not in trusted
    return headers


def _without_dropped_lines(sample: list[SampledText], settings: TextSettings) -> list[SampledText]:
    """Lines that the user's own patterns deal with need no safeguard."""
    tests = [Pattern("drop_lines", each).search for each in settings.drop_lines]
    tests += [
        Pattern(key, each).match for key in ("drop_text", "drop_headers") for each in getattr(settings, key)
    ]
    if not tests:
        return sample
    return [
        text._replace(lines=[line for line in text.lines if not any(test(line) for test in tests)])
        for text in sample
    ]


def _compact(patterns: list[str]) -> list[str]:
    """Cleaning scans all text once for each pattern that starts with a number, so those become one."""
    start = r"^\s*\d+"
    numbered = [each.removeprefix(start) for each in patterns if each.startswith(start)]
    others = [each for each in patterns if not each.startswith(start)]
    return [*others, f"{start}(?:{'|'.join(numbered)})"] if numbered else others
