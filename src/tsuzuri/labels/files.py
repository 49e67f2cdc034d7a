"""A file of labels, as the labelling page, a spreadsheet or a language model writes it."""

import io
import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.user_files import open_text
from tsuzuri.storage.user_tables import NoHeaderError, column_name, table_rows

MEANINGS = {"good": True, "poor": False, "unsure": None}
_SAMPLING_COLUMNS = ("stratum", "stratum_size", "weight")
_NEEDS = "`label`, and `url` or `id`"
# A language model likes to put its answer in a code block, with a sentence before it.
_OPENING_FENCE = re.compile(r'[^"]*?^```\w*[ \t]*(?=[\r\n])', re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*(#|//).*", re.MULTILINE)
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")

Row = Mapping[str, str]


@dataclass(frozen=True)
class Label:
    place: str
    """Where it stands in its file, such as "line 3"."""
    id: str
    url: str
    """One of `id` and `url` may be empty."""
    is_good: bool | None
    """None for `unsure`."""
    weight: float = 1.0
    """How many documents of the run it stands for."""


def read_labels(path: Path) -> list[Label]:
    """Each document once. A row whose label is still empty is left out."""
    labelled: dict[tuple[str, str], tuple[Label, Row]] = {}
    for place, row in _rows(path):
        if label := _label(path, place, row):
            first, _ = labelled.setdefault((label.id, label.url), (label, row))
            check_agreement(path, first, label)
    if not labelled:
        raise TsuzuriError(f"{path} holds no label. Each row needs {_NEEDS}.")
    return list(_weighted(path, list(labelled.values())))


def check_agreement(path: Path, one: Label, other: Label) -> None:
    """Of two labels of one document."""
    if one.is_good != other.is_good:
        raise TsuzuriError(f"{path}: {one.place} and {other.place} give one document different labels. Keep one.")


def _label(path: Path, place: str, row: Row) -> Label | None:
    word = unicodedata.normalize("NFKC", row.get("label", "")).strip(" \"'`*.").lower()
    if not word or set(word) <= set("-:"):  # The second is the rule under a Markdown table's head.
        return None
    if word not in MEANINGS:
        raise TsuzuriError(f"{path}, {place}: the label {row['label'][:60]!r} is none of {', '.join(MEANINGS)}.")
    if not row.get("id") and not row.get("url"):
        raise TsuzuriError(f"{path}, {place} has a label, but neither `url` nor `id`.")
    return Label(place, row.get("id", ""), row.get("url", ""), MEANINGS[word])


def _weighted(path: Path, labelled: list[tuple[Label, Row]]) -> Iterator[Label]:
    """A stratum's size is shared among those of its documents that were labelled, so labelling may stop early."""
    column = next((name for name in ("stratum_size", "weight") if any(row.get(name) for _, row in labelled)), None)
    numbers = [_positive(path, label.place, row, column) if column else 1.0 for label, row in labelled]
    strata = [(row.get("stratum"), number) for (_, row), number in zip(labelled, numbers, strict=True)]
    members = Counter(strata)
    for (label, _), number, stratum in zip(labelled, numbers, strata, strict=True):
        yield replace(label, weight=number / members[stratum] if column == "stratum_size" else number)


def _positive(path: Path, place: str, row: Row, column: str) -> float:
    written = unicodedata.normalize("NFKC", row.get(column, ""))
    is_count = column == "stratum_size"
    try:
        number = float(written.replace(",", "") if is_count and _THOUSANDS.fullmatch(written) else written)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf or (is_count and not number.is_integer()):
        raise TsuzuriError(
            f"{path}, {place}: `{column}` is {repr(written[:60]) if written else 'empty'}. "
            f"If one row has it, each needs a number above 0, written like {'1200' if is_count else '12.5'}."
        )
    return number


def _rows(path: Path) -> Iterator[tuple[str, Row]]:
    with open_text(path) as stream:
        text = stream.read()
    if fence := _OPENING_FENCE.match(text):
        text = "\n" * fence[0].count("\n") + re.sub(r"(?m)^```\s*$[^`]*\Z", "", text[fence.end() :])
    if (bare := _COMMENT.sub("", text)).lstrip().startswith(("{", "[")):
        yield from _json_rows(path, bare)
        return
    try:
        for line, row in table_rows(path, io.StringIO(text, newline=""), [["label"], ["url", "id"]], _SAMPLING_COLUMNS):
            yield f"line {line}", row
    except NoHeaderError:
        raise TsuzuriError(f"{path} needs a header with the columns {_NEEDS}.") from None


def _json_rows(path: Path, text: str) -> Iterator[tuple[str, Row]]:
    """Objects one after another, a list of them, or an object that holds such a list."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while (start := _skip_blanks(text, position)) < len(text):
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise TsuzuriError(f"{path} is not valid JSON: {error}.") from None
        if isinstance(value, dict) and "label" not in map(column_name, value):
            lists = [each for each in value.values() if isinstance(each, list)]
            value = lists[0] if len(lists) == 1 else value
        if isinstance(value, list):
            yield from (_json_row(path, f"item {number}", each) for number, each in enumerate(value, 1))
        else:
            yield _json_row(path, f"line {line}", value)
        line += text.count("\n", start, position)


def _skip_blanks(text: str, position: int) -> int:
    blanks = _BETWEEN_VALUES.match(text, position)
    return blanks.end() if blanks else position


def _json_row(path: Path, place: str, value: object) -> tuple[str, Row]:
    if not isinstance(value, dict) or "label" not in map(column_name, value):
        raise TsuzuriError(f"{path}, {place} should be an object with the keys {_NEEDS}.")
    cells = {column_name(key): str(cell).strip() for key, cell in value.items() if cell is not None}
    # JSON can spell half of a surrogate pair, which Arrow would refuse.
    return place, {key: cell.encode(errors="replace").decode() for key, cell in cells.items()}
