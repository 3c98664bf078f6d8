"""The one place that decides about a suspect: handle it, ask the user, or let it be."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from featsieve.audit.findings import Finding
from featsieve.audit.probe import Gap, Probe
from featsieve.audit.suspect import Suspect
from featsieve.config.source import Source

LEAST_GAP = 0.04
"""A suspect matters if it adds this much to the probe's score, and more than the probe's own error."""
ABOUT_ROWS = ("alike_rows", "alike_names", "blank_groups", "copied_rows", "copied_test_rows", "made_rows")
"""The kinds of suspect that `group_near_duplicates` answers for."""


@dataclass
class Judgement:
    """What has been decided so far. Later suspects are measured under the earlier ones' readings."""

    source: Source
    trusted: Collection[str] = ()
    """The columns, lines and marks that the setting `trust` names."""
    acted_on: list[Suspect] = field(default_factory=list)
    doubted: list[Suspect] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def settled(self) -> list[Suspect]:
        return [*self.acted_on, *self.doubted]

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
        is_leak = self._is_leak(suspect)
        (self.acted_on if is_leak else self.doubted).append(suspect)
        figures = suspect.figures | ({"as_given": gap.as_given, "cautious": gap.cautious} if gap else {})
        is_trusted = suspect.kind == "leaking_column" and self._trusts(suspect)
        kind = "trusted_column" if is_trusted else suspect.kind
        self.findings += [
            Finding(kind=kind, subject=name, figures=figures, handled=bool(is_leak), asked=is_leak is None)
            for name in suspect.names
            if is_leak is not None or name not in self.trusted
        ]

    def _is_leak(self, suspect: Suspect) -> bool | None:
        """By the user's settings, or else by the suspect's certainty. None if only the user can know."""
        if suspect.kind in ABOUT_ROWS and self.source.group_near_duplicates is not None:
            return self.source.group_near_duplicates
        if not self.source.safeguards or (suspect.kind not in ABOUT_ROWS and self._trusts(suspect)):
            return False
        return suspect.certain or None

    def _trusts(self, suspect: Suspect) -> bool:
        return all(name in self.trusted for name in suspect.names)


def _matters(suspect: Suspect, gap: Gap) -> bool:
    """The answer under another name matters even on an easy table, since a model would use nothing else."""
    return gap.size > max(0 if suspect.leave_out and suspect.own_score > 0.995 else LEAST_GAP, gap.error)
