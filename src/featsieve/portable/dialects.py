"""What differs between databases. Importing this loads no numeric library."""

from typing import NamedTuple


class Dialect(NamedTuple):
    quote: str = '"'
    escapes: tuple[tuple[str, str], ...] = (("'", "''"),)
    as_text: str = "TRIM(CAST({} AS TEXT))"
    as_number: str = "CAST({} AS DOUBLE PRECISION)"
    is_number: str = "LTRIM({}, '0123456789.+-eE') = ''"
    joined: str = "({} || {})"
    fence: str = " LIMIT 9223372036854775807 OFFSET 0"
    """Ends a stage, so that the planner does not copy its expressions into every use of them."""

    def name(self, name: str) -> str:
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def text(self, text: str) -> str:
        for old, new in self.escapes:
            text = text.replace(old, new)
        return f"'{text}'"


_MYSQL = Dialect(
    quote="`",
    escapes=(("\\", "\\\\"), ("'", "''")),
    as_text="TRIM(CONVERT({} USING utf8mb4) COLLATE utf8mb4_bin)",  # by default, A = a
    as_number="CAST({} AS DOUBLE)",
    is_number="{} REGEXP '^[-+0-9.eE]+$'",
    joined="CONCAT({}, {})",
)
_HIVE = _MYSQL._replace(escapes=(("\\", "\\\\"), ("'", "\\'")), as_text="TRIM(CAST({} AS STRING))", fence="")
DIALECTS = {"sqlite": Dialect(), "postgresql": Dialect(), "mysql": _MYSQL, "hive": _HIVE}
