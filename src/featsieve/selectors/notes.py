"""What a selector says about its run, in both languages of the report."""

from pathlib import Path
from typing import Self

from featsieve.wording import load_wording


class Note(str):
    """An English sentence that carries its Chinese translation.

    >>> note = Note("Used 50 rows.", "使用了 50 行。")
    >>> note, note.translations["zh"]
    ('Used 50 rows.', '使用了 50 行。')
    >>> Note(**note.translations).translations["zh"]
    '使用了 50 行。'
    """

    translations: dict[str, str]
    """The sentence by language code. Store this, and get the note back with `Note(**translations)`."""

    def __new__(cls, en: str, zh: str) -> Self:
        note = super().__new__(cls, en)
        note.translations = {"en": en, "zh": zh}
        return note

    @classmethod
    def of(cls, key: str, /, **fields: object) -> Self:
        """The sentence that wording.toml has under `key`, with its fields filled in."""
        return cls(*(text.format(**fields) for text in load_wording(Path(__file__).parent)[key]))

    def __reduce__(self) -> tuple[type, tuple[str, ...]]:
        return Note, tuple(self.translations.values())

    def followed_by(self, key: str) -> "Note":
        """This note with another sentence of wording.toml at its end."""
        other = Note.of(key)
        return Note(f"{self} {other}", self.translations["zh"] + other.translations["zh"])
