"""The libraries whose version can change a result. Upgrading one reruns a study. Reports list them."""

from functools import cache
from importlib.metadata import version

_LIBRARIES = (
    "featsieve numpy scipy scikit-learn lightgbm numba pandas pyarrow jieba rjieba opencc stopwordsiso "
    "charset-normalizer selectolax python-calamine pyreadstat python-docx pillow"
)


@cache
def library_versions(*others: str) -> dict[str, str]:
    return {name: version(name) for name in (*_LIBRARIES.split(), *others)}
