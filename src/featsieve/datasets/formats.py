"""What a file's name says about it."""

import re

TABLE_FORMATS = {
    **dict.fromkeys(["csv", "txt", "data", "dat", "all-data"], "csv"),
    **dict.fromkeys(["tsv", "tab"], "tsv"),
    **dict.fromkeys(["xlsx", "xlsm", "xlsb", "xls", "ods"], "excel"),
    **dict.fromkeys(["jsonl", "ndjson", "json"], "jsonl"),
    **dict.fromkeys(["parquet", "parq", "pq"], "parquet"),
    **dict.fromkeys(["arff", "keel"], "arff"),
    **dict.fromkeys(["libsvm", "svm", "svmlight"], "libsvm"),
    **dict.fromkeys(["sav", "zsav"], "spss"),
    **dict.fromkeys(["sas7bdat", "xpt"], "sas"),
    "dta": "stata",
    "mat": "mat",
}
DOCUMENT_FORMATS = {**dict.fromkeys(["html", "htm", "shtml", "xhtml"], "html"), "eml": "mail", "docx": "word"}
CORPUS_FORMATS = ("text", "html", "mail", "lines", "images")
IMAGES = {"pgm", "ppm", "pbm", "png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff", "webp"}
# Documents have all sorts of suffixes (mail often has a number), so we list what is not a document.
NOT_DOCUMENTS = {
    *(TABLE_FORMATS.keys() - {"txt", "dat", "data"}),
    *("7z", "bz2", "gz", "jar", "rar", "tar", "tgz", "xz", "zip"),
    *("doc", "pdf", "ppt", "pptx", "rtf", "wps", "mp3", "mp4", "wav"),
    *("css", "ico", "js", "svg", "swf", "ttf", "woff", "woff2"),
    *("class", "dll", "exe", "ipynb", "py", "pyc", "sh", "so", "ini", "yaml", "yml", "toml"),
    *("arrow", "feather", "h5", "hdf5", "rdata", "rds", "sas7bcat"),
    *("bak", "db", "lnk", "log", "npy", "npz", "pickle", "pkl", "sqlite", "swp", "tmp", "url"),
}

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|txz|tbz2?|tar\.(gz|xz|bz2))$", re.IGNORECASE)
_COMPRESSED = re.compile(r"(\.(gz|xz|bz2)|(?<=\.parquet)\.(gzip|snappy|zstd?))$", re.IGNORECASE)
_STRAY = re.compile(
    r"\.|~\$|.*~$|(__macosx|__pycache__|thumbs\.db|ehthumbs\.db|desktop\.ini|\$recycle\.bin|@eadir)$"
    r"|(readme|licen[cs]e)\.(txt|md)$|(?-i:README|LICENSE)$",
    re.IGNORECASE,
)
_PARTS = {
    "train": re.compile(r"(?<![a-z])train(ing|set|data)?(?![a-z])|训练", re.IGNORECASE),
    "test": re.compile(r"(?<![a-z])(test(ing|set|data)?|answer)(?![a-z])|测试", re.IGNORECASE),
    "dev": re.compile(r"(?<![a-z])(dev|val|valid|validation)(set|data)?(?![a-z])|验证集", re.IGNORECASE),
}
CLASS_LIST = re.compile(r"(class(es|_?names)?|labels?|categories|类别)\.txt$", re.IGNORECASE)
_WORD_LIST = re.compile(r".*(stop_?words?|停用词|vocab|user_?dict).*\.txt$", re.IGNORECASE)


def suffix(name: str) -> str:
    _, dot, last = name.rpartition(".")
    return last.lower() if dot and "/" not in last else ""


def is_list(name: str) -> bool:
    """Whether a file of this name lists classes or words, and so is no data."""
    return bool(CLASS_LIST.match(name) or _WORD_LIST.match(name))


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def is_stray(name: str) -> bool:
    """Whether a file or folder of this name is left behind by a system or an editor, and is not data."""
    return bool(_STRAY.match(name))


def part_named(name: str) -> str | None:
    """Gives "train", "dev" or "test", if the name of a file or folder contains exactly one of them."""
    parts = [part for part, pattern in _PARTS.items() if pattern.search(name)]
    return parts[0] if len(parts) == 1 else None


def table_format(name: str) -> str | None:
    return TABLE_FORMATS.get(suffix(_COMPRESSED.sub("", name)))


def mostly_images(names: list[str]) -> bool:
    """Whether these files are a set of pictures, and not saved web pages with their pictures."""
    suffixes = [each for each in map(suffix, names) if each not in NOT_DOCUMENTS]
    pages = sum(DOCUMENT_FORMATS.get(each) in ("html", "mail") for each in suffixes)
    return not pages and 2 * sum(each in IMAGES for each in suffixes) > len(suffixes)
