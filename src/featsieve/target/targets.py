"""The `Target` of each form."""

from typing import Any

from featsieve.target.base import Target
from featsieve.target.classes import Classes
from featsieve.target.forms import TargetKind
from featsieve.target.labels import Labels
from featsieve.target.number import Number

TARGETS: dict[TargetKind, type[Target]] = {"classes": Classes, "number": Number, "labels": Labels}


def load_target(kind: TargetKind, **fields: Any) -> Target:
    """The inverse of `Target.stored`."""
    return TARGETS[kind](**fields)
