"""Facts about a data set, in words: what was read, skipped and dropped."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from featsieve.audit.findings import Audit
from featsieve.config.advice import setting
from featsieve.datasets.dataset import skip_reason
from featsieve.reporting.words import Words

_LISTED, _NAMED = 40, 12


def facts(audit: Audit, words: Words) -> Iterator[tuple[str, str]]:
    """Pairs of a heading and its fact."""
    yield from _reading(audit, words)
    if audit.reading.classes:
        yield words("audit.classes", n=len(audit.classes)), _counted(audit.classes, words)
    elif sizes := Counter(audit.reading.label_sizes):
        yield words("audit.labels", n=len(sizes)), _counted(dict(sizes.most_common()), words)
        yield words("audit.labels_a_row"), words("audit.on_average", n=sizes.total() / audit.rows)
    else:
        yield words("audit.target"), words("audit.number")
    yield from ((words("audit.target"), each) for each in _target(audit, words))
    if lengths := audit.lengths:
        yield words("audit.length"), words("audit.lengths", **dict(lengths))
        yield words("audit.terms"), f"{audit.terms:,}"
    yield from _columns(audit, words)
    for key in ("empty", "duplicates", "conflicts", "overlap"):
        if count := getattr(audit, key):
            examples = _examples(audit.examples.get(key, []), words)
            yield words(f"audit.{key}"), words("audit.such_as", n=count, examples=examples)
        elif key in ("duplicates", "conflicts"):
            yield words(f"audit.{key}"), "0"
    if audit.kind == "text":
        yield words("audit.near_duplicates"), f"{audit.near_duplicates:,}"
    yield from ((words("audit.unused"), each) for each in unused(audit, words))
    if audit.unused.get("duplicate", audit.duplicates) != audit.duplicates:
        yield words("audit.copies"), words("audit.copies_differ")
    yield words("audit.kept"), f"{audit.kept:,}"
    yield from ((words("audit.cells"), each) for each in _cells(audit, words))
    if audit.reading.credit:
        yield words("audit.credit"), f"{audit.reading.credit}. {audit.reading.terms}"


def how_it_was_read(audit: Audit, words: Words) -> list[str]:
    """For the answer: every row, file and class that was left out, and how unclear cells were read."""
    reading, counts = audit.reading, unused(audit, words)
    # The catalog knows which files hold its data, so the others are no news.
    for kind in ("rows", "classes") if reading.credit else ("rows", "files", "classes"):
        for skipped, tally in reading.left_out(kind).items():
            key, reason = "audit.counted" if kind == "rows" else "audit.named", _reason(skipped, words)
            counts.append(words(key, n=tally.count, reason=reason, examples=_examples(tally.examples, words)))
    key = "audit.left_out_of_study" if audit.unused.get("outside_sample") else "audit.left_out"
    left_out = words(key, counts=words("audit.semicolon").join(counts), n=audit.kept)
    return _target(audit, words) + [left_out] * bool(counts) + _cells(audit, words)


def _target(audit: Audit, words: Words) -> list[str]:
    """Where the labels could be read two ways: which was taken, and how to get the other."""
    reading = audit.reading
    if not (other := reading.could_be):
        return []
    key = "audit.or_one_class" if reading.target == "labels" else f"audit.or_{other}"
    return [words(key, setting=setting("target", other).replace("`", ""))]


def unused(audit: Audit, words: Words, but: str = "") -> list[str]:
    """The rows that the study does not use, counted by reason."""
    counts = {key: n for key, n in audit.unused.items() if key != but}
    return [words("audit.counted", n=n, reason=words(f"unused.{key}")) for key, n in counts.items()]


def _reason(key: str, words: Words) -> str:
    return skip_reason(key, words.language).replace("`", "")


def _cells(audit: Audit, words: Words) -> list[str]:
    units = [f"{name} ({unit})" for name, unit in audit.reading.units.items()]
    units += [f"{audit.reading.label_column} ({audit.reading.label_unit})"] * bool(audit.reading.label_unit)
    by_column = audit.reading.other_units.items()
    others = [f"{name} ({rows:,} × {unit})" for name, each in by_column for unit, rows in each.items()]
    limits = [f"{name} ({each.examples[0]})" for name, each in audit.reading.censored.items()]
    lists = {"units": units, "other_units": others, "limits": limits}
    return [words(f"audit.{key}", columns=words.some(names, _NAMED)) for key, names in lists.items() if names]


def _reading(audit: Audit, words: Words) -> Iterator[tuple[str, str]]:
    reading = audit.reading
    yield words("audit.read"), f"{audit.rows:,}"
    parts = {words.translated(f"part.{part}", part): n for part, n in reading.parts.items()}
    for key, counts in (("parts", parts), ("formats", reading.formats), ("encodings", reading.encodings)):
        if counts:
            yield words(f"audit.{key}"), _counted(counts, words)
    if reading.encodings:
        yield words("audit.undecodable"), f"{reading.undecodable_bytes:,}"
    for key, tally in reading.skipped.items():
        reason, examples = _reason(key, words), _examples(tally.examples, words)
        yield words("audit.skipped"), words("audit.skip", n=tally.count, reason=reason, examples=examples)
    for name, rows in list(reading.respelled.items())[:_NAMED]:
        spellings = words.listed(f"“{each}”" for each in dict.fromkeys(rows.examples))
        fact = words("audit.respelling", examples=spellings, n=rows.count, label=name)
        yield words("audit.respelled"), fact
    label = words.some(reading.label_columns, _NAMED) or reading.label_column
    roles = {
        "label_column": label if reading.header or not label else words("audit.no_header", column=label),
        "text_columns": words.listed(reading.text_columns),
        "group_column": audit.group,
        "time_column": reading.time_column,
    }
    yield from ((words(f"audit.{role}"), names) for role, names in roles.items() if names)


def _columns(audit: Audit, words: Words) -> Iterator[tuple[str, str]]:
    for kind in ("numeric", "categorical", "date"):
        if names := [name for name, each in audit.columns.items() if each == kind]:
            yield words(f"audit.{kind}", n=len(names)), words.some(names, _NAMED)
    if audit.kind == "table":
        yield words("audit.missing"), _counted(audit.missing, words) or "0"
    if audit.constant_columns:
        yield words("audit.constant"), words.some(audit.constant_columns, _NAMED)


def _counted(counts: Mapping[str, int], words: Words) -> str:
    return words.some([f"{name} ({count:,})" for name, count in counts.items()], _LISTED)


def _examples(examples: Sequence[str], words: Words) -> str:
    return words.listed(examples[:3])
