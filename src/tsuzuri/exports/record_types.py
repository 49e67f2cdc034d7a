"""A record's TypedDict in the terms of `datasets` and of Arrow."""

from __future__ import annotations

from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin, get_type_hints, is_typeddict

if TYPE_CHECKING:
    import pyarrow as pa

_DTYPES = {str: "string", int: "int64", float: "float64", bool: "bool"}
Feature = dict[str, Any]


def features_of(record: type) -> list[Feature]:
    """As a dataset card declares them."""
    return [{"name": name, **_feature(kind)} for name, kind in get_type_hints(record).items()]


def columns_of(record: type) -> list[tuple[str, pa.DataType]]:
    import pyarrow as pa

    def column(kind: Any) -> pa.DataType:
        kind = _plain(kind)
        if is_typeddict(kind):
            return pa.struct(columns_of(kind))
        return pa.list_(column(*get_args(kind))) if get_origin(kind) is list else pa.type_for_alias(_DTYPES[kind])

    return [(name, column(kind)) for name, kind in get_type_hints(record).items()]


def _feature(kind: Any) -> Feature:
    kind = _plain(kind)
    if is_typeddict(kind):
        return {"struct": features_of(kind)}
    if get_origin(kind) is list:
        item = _feature(*get_args(kind))
        return {"list": item.get("dtype") or item.get("struct") or item}
    return {"dtype": _DTYPES[kind]}


def _plain(kind: Any) -> Any:
    """Every column may be null, and a choice of words is text."""
    if get_origin(kind) is UnionType:
        (kind,) = set(get_args(kind)) - {NoneType}
    return str if get_origin(kind) is Literal else kind
