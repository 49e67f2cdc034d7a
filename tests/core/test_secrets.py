"""Which URLs are one input file."""

import pytest

from tsuzuri.config.input import Input
from tsuzuri.core.secrets import VARIABLE, lend_secrets, public_location, with_secrets
from tsuzuri.planning.sources import named_sources

GET = "https://a.example/get?"


@pytest.mark.parametrize("key", ["skip", "sku", "st", "se", "sp", "policy", "expires", "pageToken", "token", "auth"])
def test_urls_that_differ_in_a_parameter_are_two_inputs(key, monkeypatch):
    monkeypatch.setenv(VARIABLE, "")
    urls = [f"{GET}{key}=hush{number}" for number in range(2)]
    sources = named_sources(Input(warcs=urls * 2), "warcs", {})
    lend_secrets(urls)
    assert sorted(with_secrets(source["location"]) for source in sources) == urls
    assert "hush" not in str(sources)


@pytest.mark.parametrize(
    "query",
    [
        "X-Amz-Algorithm=A&X-Amz-Credential={0}&X-Amz-Date={0}&X-Amz-Signature={0}",
        "GoogleAccessId={0}&Expires={0}&Signature={0}",
        "Policy={0}&Key-Pair-Id={0}&Signature={0}",
        "sv={0}&st={0}&se={0}&sr=b&sp=r&skoid={0}&ske={0}&sig={0}",
        "access_token={0}",
    ],
)
def test_a_new_signature_names_the_same_file(query):
    assert public_location(GET + query.format(1)) == public_location(GET + query.format(2)) == GET[:-1]
    assert public_location(f"{GET}skip=0&{query}") != public_location(f"{GET}skip=1&{query}")
