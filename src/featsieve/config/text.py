"""How text becomes terms."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import PositiveInt, field_validator, model_validator

from featsieve.config.base import Pattern, Settings, one_or_more


class TextSettings(Settings):
    """The `text:` block of a study, and the keyword arguments of Segmenter."""

    tokens: Literal["mixed", "words", "han_words", "chars", "segmented"] = "mixed"
    """`mixed`: n-grams of characters, digits, punctuation and words of spaced scripts, and jieba's longer
    words. `words`, the default with `pos` and in `Segmenter`: Chinese words, and words of other scripts in
    lower case. `han_words`: Chinese words only. `chars`: n-grams of Chinese characters, and other words
    whole. `segmented`: every token between white space, as given."""
    ngrams: tuple[PositiveInt, PositiveInt] = (1, 2)
    """The shortest and longest n-gram. For `words`, `han_words` and `segmented` the default is `[1, 1]`."""
    min_df: PositiveInt = 2
    """A split's vocabulary is the terms in at least this many of its training documents."""
    min_length: PositiveInt = 1
    """The fewest characters in a term."""
    stop_words: bool | Path | tuple[str, ...] = False
    """`true` for the stopwords-iso Chinese and English lists, a file with a word a line, or a list."""
    user_dict: Path | tuple[str, ...] | None = None
    """Words to keep whole: a file in jieba's format (`word [frequency] [tag]`), or a list of such lines."""
    pos: Annotated[tuple[str, ...], one_or_more] = ()
    """Keep words whose jieba tag starts with one of these, such as `[n, v]`. Tagging is much slower."""
    drop_lines: Annotated[tuple[Pattern, ...], one_or_more] = ()
    """Regular expressions. A line that holds a match is removed."""
    drop_text: Annotated[tuple[Pattern, ...], one_or_more] = ()
    """Regular expressions. What they match is removed, and the rest of its line stays."""
    drop_headers: Annotated[tuple[Pattern, ...], one_or_more] = ()
    """Regular expressions. What they match at the start of a line is removed, unless the text has only that
    line. The safeguards add the header lines that give the class away."""
    normalise: bool = True
    """Resolve HTML entities, and fold letter case, full-width forms and radicals. Only `segmented` can do
    without, and by default it does."""
    simplify: bool = False
    """Convert traditional characters to simplified ones."""

    @property
    def files(self) -> dict[str, Path]:
        """The keys that name a file."""
        return {key: value for key, value in self if isinstance(value, Path)}

    @model_validator(mode="before")
    @classmethod
    def _defaults_that_follow_other_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        tokens = given.get("tokens", "words" if given.get("pos") else cls.model_fields["tokens"].default)
        ngrams = (1, 2) if tokens in ("mixed", "chars") else (1, 1)
        return {"tokens": tokens, "ngrams": ngrams, "normalise": tokens != "segmented", **given}

    @model_validator(mode="after")
    def _every_key_applies(self) -> Self:
        if self.tokens in ("chars", "segmented") and (self.pos or self.user_dict):
            raise ValueError(f"pos and user_dict have no effect with tokens: {self.tokens}. Remove them.")
        if self.tokens == "mixed" and self.pos:
            raise ValueError("pos needs words to tag, which tokens: mixed does not cut. Use tokens: words.")
        if self.tokens != "segmented" and not self.normalise:
            raise ValueError(f"tokens: {self.tokens} always normalises. Remove normalise, or use segmented.")
        return self

    @field_validator("ngrams")
    @classmethod
    def _shortest_first(cls, lengths: tuple[int, int]) -> tuple[int, int]:
        if lengths[0] > lengths[1]:
            raise ValueError("give the shortest length first.")
        return lengths
