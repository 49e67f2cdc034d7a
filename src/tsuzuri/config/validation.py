"""Turning YAML into validated settings, or into a short message."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.secrets import scrubbed

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], data: object, origin: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise TsuzuriError("\n".join(f"{origin}: {_describe(model, found)}" for found in error.errors())) from None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message about an unknown name."""
    choices = sorted(choices)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return f" Did you mean `{close[0]}`?" if close else f" Choose from: {', '.join(choices)}."


def _describe(model: type[BaseModel], error: Mapping[str, Any]) -> str:
    steps = [step for step in error["loc"] if not str(step).startswith(("(", "["))]
    key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
    if error["type"] == "extra_forbidden":
        return f"unknown key `{key}`.{suggestion(str(steps[-1]), _keys_under(model, steps[:-1]))}"
    if error["type"] == "missing":
        return f"`{key}` is missing."
    if error["type"] == "value_error":
        return f"in `{key}`, {error['ctx']['error']}."
    expected = "should be a section of keys" if error["type"] == "model_type" else error["msg"].removeprefix("Input ")
    return f"`{key or 'the file'}` is {scrubbed(str(error['input']))[:80]!r}: {expected}."


def _keys_under(model: type[BaseModel], steps: list[Any]) -> list[str]:
    for step in steps:
        if step in model.model_fields:
            model = _section_in(model.model_fields[step].annotation) or model
    return list(model.model_fields)


def _section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, getattr(annotation, "__args__", ()))), None)
