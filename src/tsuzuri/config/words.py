"""The `words` section."""

from typing import Annotated

from pydantic import Discriminator, Tag

from tsuzuri.config.base import Section

# With these, a union reports only the errors of the form that was written.
FORM = Discriminator(lambda value: "(text)" if isinstance(value, str) else "(other)")

Text = Annotated[str, Tag("(text)")]

Entries = Annotated[Text | Annotated[list[str], Tag("(other)")], FORM]
"""A list written in place, or the path of a file with one entry a line."""


class AddedTerms(Section):
    adult_ja: Entries = []
    """Japanese adult terms."""
    adult_en: Entries = []
    """English adult terms."""
    discrimination: Entries = []
    """Discriminatory terms."""
    violence: Entries = []
    """Violent terms."""


class Words(Section):
    """Each value is a list, or the path of a file with one entry a line. They apply to every recipe."""

    add: AddedTerms = AddedTerms()
    exempt: Entries = []
    """Terms to take off every list."""
    block_hosts: Entries = []
    """Hosts whose pages and images are rejected, with their subdomains."""
