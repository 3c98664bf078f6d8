"""One HTTP download, by pooch. It tries again after a failure, and never keeps a part of a file."""

from pathlib import Path
from typing import Any

import pooch
import requests
from tqdm import tqdm

from featsieve.config.source import Source
from featsieve.errors import InputError

_RETRIES = 3
_WORTH_A_RETRY = (408, 429, 500, 502, 503, 504)


class _NoRetry(Exception):
    """pooch would try again after an InputError, since that is a ValueError."""


def transfer(url: str, path: Path, settings: Source, title: str) -> None:
    """Download `url` to `path`, or raise InputError."""

    class Progress(tqdm):
        def __bool__(self) -> bool:  # pooch asks this, and tqdm says no when the size is unknown
            return True

        def update(self, n: float = 1) -> None:
            super().update(n)
            if max(self.n, self.total or 0) > settings.max_unpacked_gb * 1e9:
                raise _NoRetry(f"it is over {settings.max_unpacked_gb:g} GB, the limit in `max_unpacked_gb`")

    def check_reply(response: requests.Response, **_: Any) -> None:
        if response.status_code != 200 and not response.is_redirect:  # 202, 206 and 300 are not the file
            failure = requests.HTTPError if response.status_code in _WORTH_A_RETRY else _NoRetry
            raise failure(f"the server answered {response.status_code} {response.reason}")
        if path.suffix.lower() in (".gz", ".tgz"):  # a server may call the file's own packing an encoding
            response.raw.headers.discard("content-encoding")
        progress.reset()  # for each try

    pooch.get_logger().setLevel("WARNING")
    files = pooch.Pooch(path.parent, "", {path.name: None}, {path.name: url}, retry_if_failed=_RETRIES)
    with Progress(desc=f"Downloading {title}", unit="B", unit_scale=True) as progress:
        options = {"headers": {"Accept-Encoding": "identity"}, "hooks": {"response": check_reply}}
        try:
            files.fetch(path.name, downloader=pooch.HTTPDownloader(progress, 1 << 14, **options))
        except (requests.RequestException, _NoRetry) as error:
            raise InputError(
                f"{url} could not be downloaded: {_cause(error)}. Check the address and the network, and run "
                "again. If this machine is offline, download it elsewhere and give your copy as `path:`. "
                "For a data set of the catalog, FEATSIEVE_MIRROR can name a mirror."
            ) from None


def _cause(error: Exception) -> str:
    """The system's own words, from below the libraries' wrappers."""
    root: BaseException = error
    while inner := root.__cause__ or root.__context__:
        root = inner
    cause = str(getattr(root, "strerror", None) or root).rstrip(".")
    by_proxy = isinstance(error, requests.exceptions.ProxyError) or "SOCKS" in str(error)
    return f"{cause}, through the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY" if by_proxy else cause
