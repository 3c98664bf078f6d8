"""Where the Snakefile, its rules, scripts and study files are."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]

# A wheel carries a copy. A checkout, which an editable install points at, has the files themselves.
HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

EXAMPLE = HOME / "config" / "config.yaml"
PAPERS = HOME / "config" / "papers"
