import io
import tarfile
import zipfile

import pytest


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def write(tmp_path):
    """Writes one file, or a dict of files as a folder or an archive, by the name's suffix."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, dict):
            path.write_bytes(as_bytes(content))
        elif name.lower().endswith(".zip"):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, data in content.items():
                    archive.writestr(member, data)
        elif ".tar" in name:
            with tarfile.open(path, "w:" + name.partition(".tar")[2].lstrip(".")) as archive:
                for member, data in content.items():
                    info = tarfile.TarInfo(member)
                    info.size = len(as_bytes(data))
                    archive.addfile(info, io.BytesIO(as_bytes(data)))
        else:
            for member, data in content.items():
                write(f"{name}/{member}", data)
        return path

    return write


@pytest.fixture
def news():
    return {
        "体育/1.txt": "今天的足球比赛非常精彩，观众都很高兴。",
        "体育/2.TXT": "篮球队在昨天的比赛中获得了冠军。",
        "财经/1.txt": "股票市场今天大幅上涨，银行的利率没有变化。",
    }
