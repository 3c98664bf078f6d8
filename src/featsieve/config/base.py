"""The base of every typed block of settings, and its errors in plain words."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from featsieve.errors import InputError, suggest

one_or_more = BeforeValidator(lambda given: [given] if isinstance(given, str | int | Mapping) else given)
"""Lets a single value stand for a list of one."""


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}.") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]


class Settings(BaseModel):
    """Frozen settings whose attribute docstrings become the reference docs."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            cls.check_keys(given)
        return {} if given is None else given  # a block whose keys are all commented out

    @classmethod
    def check_keys(cls, given: Iterable[object], also: Iterable[str] = ()) -> None:
        known = [*cls.model_fields, *also]
        for key in given:
            if key not in known:
                raise InputError(f"unknown key {key!r}. {suggest(key, known)}")

    @classmethod
    def parse(cls, given: Any) -> Self:
        """Validate, or raise one InputError that names the key."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(_describe(error, given)) from None


def _describe(error: ValidationError, given: Any) -> str:
    problems = error.errors()
    # Of a union's complaints, our own validator's is the one written for people.
    problem = next((each for each in problems if each["type"] == "value_error"), problems[0])
    keys = []
    for step in problem["loc"]:  # loc also holds the names of union members, which the user never typed
        if isinstance(given, Mapping) and step in given:
            keys.append(str(step))
            given = given[step]
        elif isinstance(given, list) and isinstance(step, int):
            given = given[step]
    if problem["type"] == "value_error":
        message = problem["msg"].removeprefix("Value error, ")
    elif problem["type"] == "missing":
        message = f"the key {problem['loc'][-1]!r} is required."
    else:
        message = f"{problem['msg']}, not {problem['input']!r}."
    return f"{'.'.join(keys)}: {message}" if keys else message
