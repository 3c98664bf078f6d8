"""The stated limits on input. Each is checked before the memory or the disk is spent."""

from featsieve.config.source import Source
from featsieve.errors import InputError


def check_unpacked(name: object, size: int, settings: Source) -> None:
    if size > settings.max_unpacked_gb * 1e9:
        raise InputError(
            f"{name} unpacks to more than {settings.max_unpacked_gb:g} GB. "
            "If you trust it, raise `max_unpacked_gb`."
        )


def check_file_count(name: object, count: int, settings: Source) -> None:
    if count > settings.max_files:
        raise InputError(
            f"{name} holds more than {settings.max_files:,} files. If that is right, raise `max_files`."
        )


def check_document(name: object, size: int, settings: Source) -> None:
    if size > settings.max_document_mb * 1e6:
        raise InputError(
            f"{name} is larger than {settings.max_document_mb:g} MB. Remove it, or raise `max_document_mb`."
        )
