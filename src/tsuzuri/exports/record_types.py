"""A record's TypedDict in the terms of `datasets` and of Arrow."""

from __future__ import annotations

from collections.abc import Iterable
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin, get_type_hints, is_typeddict

if TYPE_CHECKING:
    import pyarrow as pa

_DTYPES = {str: "string", int: "int64", float: "float64", bool: "bool"}
_RENAMED = {
    "halffloat": "float16",
    "float": "float32",
    "double": "float64",
    "date32[day]": "date32",
    "date64[ms]": "date64",
}
"""The types of Arrow that `datasets` calls otherwise."""
Feature = dict[str, object]


def features_of(columns: Iterable[tuple[str, pa.DataType]]) -> list[Feature]:
    """As a dataset card declares them."""
    return [{"name": name, **_feature(kind)} for name, kind in columns]


def columns_of(record: type) -> list[tuple[str, pa.DataType]]:
    import pyarrow as pa

    def column(kind: Any) -> pa.DataType:
        kind = _plain(kind)
        if is_typeddict(kind):
            return pa.struct(columns_of(kind))
        return pa.list_(column(*get_args(kind))) if get_origin(kind) is list else pa.type_for_alias(_DTYPES[kind])

    return [(name, column(kind)) for name, kind in get_type_hints(record).items()]


def _feature(kind: pa.DataType) -> Feature:
    from pyarrow import types

    if types.is_struct(kind):
        return {"struct": features_of((each.name, each.type) for each in kind)}
    if types.is_list(kind):
        item = _feature(kind.value_type)
        return {"list": item.get("dtype") or item.get("struct") or item}
    return {"dtype": _RENAMED.get(str(kind), str(kind))}


def _plain(kind: Any) -> Any:
    """Every column may be null, and a choice of words is text."""
    if get_origin(kind) is UnionType:
        (kind,) = set(get_args(kind)) - {NoneType}
    return str if get_origin(kind) is Literal else kind
