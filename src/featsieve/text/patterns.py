"""Removing what the user's regular expressions match, quickly and within a time limit."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from time import process_time
from typing import Any

from featsieve.errors import InputError

_SECONDS, _SECONDS_PER_CHARACTER = 2.0, 5e-6
"""How long one pattern may work on one line or text."""
_SCAN_SECONDS_PER_CHARACTER = 1e-6

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", re.DOTALL)
_INNER_GROUP = re.compile(r"\([^()]*\)")
_REPEATED_REPEAT = re.compile(r"\((?:\?:)?[^()|][+*]\)[+*](?!\+)")
_FIRST_CHARACTER = re.compile(r"\^(?:\\s\*)?(?:([^\s\\.^$*+?{}\[\]|()])|\\([^\w\s]))(?![*?{])")
_LITERAL = r"(?:[^\s\\.^$*+?{}\[\]|()]|\\[^\w\s])"
# Literal characters with spaces and numbers between them, as the safeguards write a header line. No repeat
# can match what follows it, so the time is linear, and `re` runs them, far faster than with a time limit.
_PLAIN_START = re.compile(
    rf"\^(?:(?:\\s\*)?(?:{_LITERAL}|\\d\+(?!(?:\\s\*)?(?:\d|\\d))))+(?:\\s\*)?(?:\.\*)?\$?"
)
# With these a pattern may match a line alone, yet miss it among its neighbours: look-arounds, flags,
# atomic groups, possessive repeats, and the ends of the string.
_NEEDS_THE_LINE_ALONE = re.compile(r"\(\?[^:]|[*+?}]\+|\\[ABZz]")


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
            # A scan finds a line feed far sooner than it finds ^. \K starts the match after it.
            self._reads_line_feed = _is_anchored(source)
            scanner = f"\n\\K{source[1:]}" if self._reads_line_feed else source
            self._scanner = regex.compile(scanner, regex.MULTILINE)
        else:
            self._compiled = re.compile(source, re.MULTILINE)

    def search(self, text: str) -> re.Match[str] | None:
        return self._run(self._compiled.search, text)

    def match(self, text: str) -> re.Match[str] | None:
        return self._run(self._compiled.match, text)

    def remove(self, text: str) -> str:
        """The text with a space in place of each match."""
        return self._run(self._compiled.sub, " ", text)

    def suspect_lines(self, text: str) -> list[int]:
        """The start of every line that holds a match, and perhaps of others. LF stands around each line."""
        if self._timed and not _NEEDS_THE_LINE_ALONE.search(self._source):
            try:
                return list(self._scan(text))
            except TimeoutError:  # a pattern such as ^[^:]*: runs on over many lines
                pass
        return [each.end() for each in re.finditer("\n", text[:-1])]

    def _scan(self, text: str) -> Iterator[int]:
        at, deadline = 1, process_time() + 0.01 + _SCAN_SECONDS_PER_CHARACTER * len(text)
        while (seconds := deadline - process_time()) > 0:
            found = self._scanner.search(text, at - self._reads_line_feed, timeout=seconds)
            if not found or found.start() == len(text):
                return
            yield text.rindex("\n", 0, found.start()) + 1
            at = text.index("\n", found.start()) + 1
        raise TimeoutError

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
    """Patterns that are tried on each line of many texts.

    Trying tens of patterns on every line is slow. Most say how the line starts, as ^\\s*Subject: does, so one
    scan for their first characters finds the few lines worth trying. Each other pattern scans for itself.
    """

    def __init__(self, key: str, sources: Sequence[str], timed: bool = True) -> None:
        self._patterns = [Pattern(key, source, timed and not is_plain(source)) for source in sources]
        self._by_first_character: dict[str, list[int]] = defaultdict(list)
        for number, source in enumerate(sources):
            self._by_first_character[_first_character(source)].append(number)
        self._others = self._by_first_character.pop("", [])
        characters = re.escape("".join(self._by_first_character))
        self._line_start = re.compile(f"\n[^\\S\n]*+([{characters}])") if characters else None

    def drop_lines(self, texts: Sequence[str]) -> list[str]:
        """Remove the lines that hold a match. The texts must hold no NUL, and no line break but LF."""
        return self._cut(texts, lambda pattern, line: len(line) + 1 if pattern.search(line) else None)

    def drop_starts(self, texts: Sequence[str]) -> list[str]:
        """From the start of each line, remove the match of the first pattern that matches there."""
        return self._cut(texts, lambda pattern, line: found.end() if (found := pattern.match(line)) else None)

    def _cut(self, texts: Sequence[str], length_to_cut: Callable[[Pattern, str], int | None]) -> list[str]:
        joined = "\0".join(f"\n{text}\n" for text in texts)
        kept, done = [], 0
        for start, numbers in sorted(self._suspects(joined).items()):
            line = joined[start : joined.index("\n", start)]
            for number in sorted(numbers) if line != "\0" else ():
                if (length := length_to_cut(self._patterns[number], line)) is not None:
                    kept.append(joined[done:start])
                    done = start + length
                    break
        return [text[1:-1] for text in "".join([*kept, joined[done:]]).split("\0")] if texts else []

    def _suspects(self, joined: str) -> dict[int, list[int]]:
        """For each line that may hold a match, where it starts and the patterns to try."""
        suspects: dict[int, list[int]] = defaultdict(list)
        for found in self._line_start.finditer(joined) if self._line_start else ():
            suspects[found.start() + 1] += self._by_first_character[found[1]]
        for number in self._others if joined else ():
            for start in self._patterns[number].suspect_lines(joined):
                suspects[start].append(number)
        return suspects


def is_plain(source: str) -> bool:
    return bool(_first_character(source) and _PLAIN_START.fullmatch(source))


def _first_character(source: str) -> str:
    """The character that a matching line must have first after its indentation, or "" if that is unclear."""
    found = _FIRST_CHARACTER.match(source)
    return found[1] or found[2] if found and _is_anchored(source) else ""


def _is_anchored(source: str) -> bool:
    """Whether it matches only at the start of a line, as ^(a|b) does and ^a|b does not."""
    outside_groups, n_groups = _ESCAPE_OR_CLASS.sub("x", source), 1
    while n_groups:
        outside_groups, n_groups = _INNER_GROUP.subn("x", outside_groups)
    return source.startswith("^") and "|" not in outside_groups
