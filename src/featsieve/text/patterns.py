"""Removing what the user's regular expressions match, quickly and within a time limit."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from featsieve.errors import InputError

_SECONDS, _SECONDS_PER_CHARACTER = 2.0, 5e-6
"""How long one pattern may work on one line or text."""

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", re.DOTALL)
_INNER_GROUP = re.compile(r"\([^()]*\)")
_REPEATED_REPEAT = re.compile(r"\((?:\?:)?[^()|][+*]\)[+*](?!\+)")
_LITERAL = r"(?:[^\s\\.^$*+?{}\[\]|()]|\\[^\w\s])"
_FIRST_CHARACTER = re.compile(rf"\^(?:\\s\*)?({_LITERAL}|\\d)(?![*?{{])")
# Literal characters with spaces and numbers between them, as the safeguards write a header line. No repeat
# can match what follows it, so the time is linear, and `re` runs them, far faster than with a time limit.
_PLAIN_START = re.compile(
    rf"\^(?:(?:\\s\*)?(?:{_LITERAL}|\\d\+(?!(?:\\s\*)?(?:\d|\\d))))+(?:\\s\*)?(?:\.\*)?\$?"
)


class Pattern:
    """A regular expression from the settings key `key`, which gives up with a message where `re` would hang.

    Without `timed` it is run by `re` itself, whose idea of a letter differs slightly from that of `regex`.
    """

    def __init__(self, key: str, source: str, timed: bool = True) -> None:
        self._key, self._source, self._timed = key, source, timed
        self._compiled: Any
        if timed:
            import regex

            if _REPEATED_REPEAT.search(_ESCAPE_OR_CLASS.sub("x", source)):
                raise self._too_slow("can take too long")
            self._compiled = regex.compile(source, regex.MULTILINE)
        else:
            self._compiled = re.compile(source, re.MULTILINE)

    def search(self, text: str) -> re.Match[str] | None:
        return self._run(self._compiled.search, text)

    def match(self, text: str) -> re.Match[str] | None:
        return self._run(self._compiled.match, text)

    def remove(self, text: str) -> str:
        """The text with a space in place of each match."""
        return self._run(self._compiled.sub, " ", text)

    def _run(self, method: Callable[..., Any], *arguments: str) -> Any:
        if not self._timed:
            return method(*arguments)
        text = arguments[-1]
        try:  # the limit is on the process's CPU time, so other threads must wait meanwhile
            return method(*arguments, timeout=_SECONDS + _SECONDS_PER_CHARACTER * len(text), concurrent=False)
        except TimeoutError:
            raise self._too_slow(f"takes too long on {text[:40]!r}") from None

    def _too_slow(self, problem: str) -> InputError:
        return InputError(
            f"text.{self._key}: the pattern {self._source!r} {problem}. Simplify it: "
            "avoid a repeat inside a repeat, and write a+ for (a+)+."
        )


class LinePatterns:
    """Patterns that are tried on each line of a text, which has no line break but LF.

    Trying tens of patterns on every line is slow. Most say how the line starts, as ^\\s*Subject: does, so
    they are tried only on the lines that start with that character.
    """

    def __init__(self, key: str, sources: Sequence[str], timed: bool = True) -> None:
        firsts = list(map(_first_character, sources))
        patterns = [Pattern(key, source, timed and not is_plain(source)) for source in sources]
        self._by_start = {
            start: [each for each, first in zip(patterns, firsts, strict=True) if first in (start, "")]
            for start in {"", *firsts}
        }

    def drop_lines(self, text: str) -> str:
        """Remove the lines that hold a match."""
        return "\n".join(line for line in text.split("\n") if not self._match(line, Pattern.search))

    def drop_starts(self, text: str) -> str:
        """From the start of each line, remove the match of the first pattern that matches there."""
        matches = ((line, self._match(line, Pattern.match)) for line in text.split("\n"))
        return "\n".join(line[found.end() :] if found else line for line, found in matches)

    def _match(self, line: str, look: Callable[[Pattern, str], re.Match[str] | None]) -> re.Match[str] | None:
        start = line.lstrip()[:1]
        for pattern in self._by_start.get("0" if start.isdecimal() else start, self._by_start[""]):
            if found := look(pattern, line):
                return found
        return None


def is_plain(source: str) -> bool:
    return bool(_first_character(source) and _PLAIN_START.fullmatch(source))


def _first_character(source: str) -> str:
    """What a matching line must have first after its indentation: 0 for a digit, or "" if it is unclear."""
    found, outside_groups, n_groups = _FIRST_CHARACTER.match(source), _ESCAPE_OR_CLASS.sub("x", source), 1
    while n_groups:
        outside_groups, n_groups = _INNER_GROUP.subn("x", outside_groups)
    if not found or "|" in outside_groups:  # ^a(b|c) starts with a, and ^a|b need not
        return ""
    return "0" if found[1] == r"\d" or found[1].isdecimal() else found[1][-1]
