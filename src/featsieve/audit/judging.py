"""The one place that decides about a suspect: handle it, ask the user, or let it be."""

from collections.abc import Iterable, Sequence

from featsieve.audit.findings import Finding
from featsieve.audit.probe import Gap, Probe
from featsieve.audit.suspect import Suspect
from featsieve.audit.truth import Truth
from featsieve.config.source import Source
from featsieve.datasets.arrays import Rows
from featsieve.datasets.dataset import Reading
from featsieve.datasets.tables.sheet import position
from featsieve.errors import InputError, suggest

LEAST_GAP = 0.04
"""A suspect matters if it adds this much to the probe's score, and more than the probe's own error."""
ABOUT_ROWS = ("alike_rows", "alike_names", "blank_groups", "copied_rows", "copied_test_rows", "made_rows")
"""The kinds of suspect that `group_near_duplicates` answers for."""


class Judgement:
    """A data set, and what is decided so far. Later suspects are measured under earlier ones' readings."""

    def __init__(self, source: Source, reading: Reading, rows: Rows) -> None:
        self.source, self.reading, self.rows, self.truth = source, reading, rows, Truth.of(rows, reading)
        self.acted_on: list[Suspect] = []
        self.doubted: list[Suspect] = []
        self.findings: list[Finding] = []
        self.trusted: set[str] = set()
        """The columns, lines and marks that the setting `trust` names."""
        names = reading.file_columns or list(reading.columns)
        for each in source.trust:
            if (at := position(each, names, reading.header)) is not None:
                self.trusted.add(names[at])
            elif reading.kind == "table":  # beside a text it may be a line
                raise InputError(f"there is no column {each!r}, which `trust` names. {suggest(each, names)}")

    @property
    def settled(self) -> list[Suspect]:
        return [*self.acted_on, *self.doubted]

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that are no features, each with the kind of the finding that is the reason."""
        columns = self.reading.columns
        return {name: each.kind for each in self.acted_on for name in each.leave_out if name in columns}

    def take_certain(self, suspects: Iterable[Suspect]) -> list[Suspect]:
        """Settle those that need no measuring, and return the others."""
        suspects = list(suspects)
        for each in suspects:
            if each.certain:
                self.settle(each)
        return [each for each in suspects if not each.certain]

    def measure(self, suspects: Sequence[Suspect], probe: Probe) -> None:
        """Settle those that matter, and dismiss the others.

        One leak can hide another, so each is measured with the others taken away. Several ways to split may
        describe the same subjects, so only the one that matters most is kept.
        """
        kept = [each for each in suspects if each.groups is None and each.times is None]
        gaps = {each: probe.gap(each, [*self.settled, *kept]) for each in suspects if each not in kept}
        if splits := [each for each, gap in gaps.items() if _matters(each, gap)]:
            # The detectors name the plainest reading first. It gives way only to a far stricter one.
            widest = max(gaps[each].size for each in splits)
            kept.append(next(each for each in splits if gaps[each].size > widest * 2 / 3))
        for each in list(kept):
            gaps[each] = probe.gap(each, [*self.settled, *(other for other in kept if other is not each)])
            if not _matters(each, gaps[each]):
                kept.remove(each)
        for each in kept:
            self.settle(each, gaps[each])

    def settle(self, suspect: Suspect, gap: Gap | None = None) -> None:
        """Act on it, or record it as a question or a doubt."""
        is_trusted = suspect.kind not in ABOUT_ROWS and self.trusted.issuperset(suspect.names)
        if suspect.kind in ABOUT_ROWS and self.source.group_near_duplicates is not None:
            is_leak: bool | None = self.source.group_near_duplicates
        else:  # None if only the user can know
            is_leak = (suspect.certain or None) if self.source.safeguards and not is_trusted else False
        (self.acted_on if is_leak else self.doubted).append(suspect)
        figures = suspect.figures | ({"as_given": gap.as_given, "cautious": gap.cautious} if gap else {})
        kind = "trusted_column" if is_trusted and suspect.kind == "leaking_column" else suspect.kind
        self.findings += [
            Finding(kind=kind, subject=name, figures=figures, handled=bool(is_leak), asked=is_leak is None)
            for name in suspect.names
            if is_leak is not None or name not in self.trusted
        ]


def _matters(suspect: Suspect, gap: Gap) -> bool:
    """The answer under another name matters even on an easy table, since a model would use nothing else."""
    return gap.size > max(0 if suspect.leave_out and suspect.own_score > 0.995 else LEAST_GAP, gap.error)
