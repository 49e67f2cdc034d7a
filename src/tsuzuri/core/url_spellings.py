"""Looking up a URL that a user typed or copied."""

from urllib.parse import unquote

from tsuzuri.core import urls


def spellings(url: str) -> list[str]:
    """The ways in which a run may have it: with either scheme, escaped or not, with or without a closing slash."""
    forms = {url, urls.normalise(url) or url, unquote(url)}
    addresses = sorted({form.split("://", 1)[-1].partition("#")[0].removesuffix("/") for form in forms})
    schemes = ("http://", "https://", "")
    return [f"{scheme}{address}{end}" for scheme in schemes for address in addresses for end in ("", "/") if address]
