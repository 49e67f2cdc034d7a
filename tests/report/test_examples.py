import pytest

from tsuzuri.judging.examples import masked_url, rejected_image


@pytest.mark.parametrize(
    ("tail", "masked"),
    [
        ("/?mail=taro@b.example", "/?mail=[EMAIL]"),
        ("/u/taro%2540b.example/", "/u/[EMAIL]/"),
        ("/shop/0312345678", "/shop/[PHONE]"),
        ("/tel09012345678.html", "/tel[PHONE].html"),
        ("/?q=03+1234+5678&p=2", "/?q=[PHONE]&p=2"),
        ("/?q=%2B81-90-1234-5678", "/?q=[PHONE]"),
        ("/?next=https%3A%2F%2Fb.example%2F090-1234-5678", "/?next=https://b.example/[PHONE]"),
        ("/%EF%BC%90%EF%BC%93-1234-5678", "/[PHONE]"),
    ],
)
def test_contacts_in_a_url_are_masked(tail, masked):
    example = rejected_image(f"https://a.example{tail}", f"https://me:pw@a.example{tail}", 1)
    assert example["url"] == example["page_url"] == f"https://a.example{masked}"


@pytest.mark.parametrize(
    "tail", ["/2024/03/01/12345678.html", "/2012/0927123456/", "/@taro.jp/%E7%8C%AB?p=1+2", "/%94L/cat@2x.png"]
)
def test_other_urls_stay_as_they_are(tail):
    assert masked_url(f"https://a.example{tail}") == f"https://a.example{tail}"
