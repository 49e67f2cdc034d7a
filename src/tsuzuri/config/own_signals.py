"""The `signals` section."""

from typing import Annotated, Literal

from pydantic import StringConstraints, Tag

from tsuzuri.config.base import Many, Section
from tsuzuri.config.words import FORM, Text

SignalName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


class OwnSignalEntry(Section):
    function: str
    """`file.py:name` of a function that returns a number or None, or of a class whose instances are such functions."""
    reads: Literal["text", "document", "image"] = "text"
    """What it is given: the text, a dictionary with `url`, `title`, `text` and `segments`, or a Pillow image in RGB."""
    files: Many[str] = []
    """Files or folders that it reads; a change in one measures again. A class gets their paths, once in each job."""


OwnSignals = dict[SignalName, Annotated[Text | Annotated[OwnSignalEntry, Tag("(other)")], FORM]]
