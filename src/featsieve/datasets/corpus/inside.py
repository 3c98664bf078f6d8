"""The key `inside`: one folder or file among the files of a larger folder or archive."""

from pathlib import Path

from featsieve.datasets.corpus.files import File
from featsieve.errors import InputError, suggest


def find_inside(files: list[File], inside: str | None, path: Path) -> str:
    """The full name, ending in `/`, of the folder or file `inside`, which may omit wrapper folders."""
    if not inside:
        return ""
    wanted = f"/{inside.strip('/')}/"
    places = {file.name: f"/{file.name}/".find(wanted) for file in files}
    found = [name[:start] for name, start in places.items() if start >= 0]
    if not found:
        near = {step for file in files for step in file.name.split("/")[:-1]} or set(places)
        raise InputError(f"{path} has no {inside!r}, which `inside` names. {suggest(inside, sorted(near))}")
    return min(found, key=len) + wanted[1:]


def below(files: list[File], top: str) -> list[File]:
    """The files at or below `top`, as `find_inside` gives it, named from there."""
    if not top:
        return files
    return [
        file.named(file.name[len(top) :] or file.base_name)
        for file in files
        if f"{file.name}/".startswith(top)
    ]
