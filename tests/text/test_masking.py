import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzuri.text.masking import mask_contacts

PHONES = [
    *("03-1234-5678", "045-123-4567", "0467-12-3456", "01234-5-6789", "090-1234-5678", "050-1234-5678"),
    *("0120-123-456", "0120-123456", "0800-123-4567", "0570-01-2345", "09012345678", "0312345678"),
    *("03(1234)5678", "(03)1234-5678", "(03) 1234-5678", "03 1234 5678", "03.1234.5678", "03 - 1234 - 5678"),
    *("０３－１２３４－５６７８", "０９０ー１２３４ー５６７８", "（０３）１２３４‐５６７８", "03−1234−5678"),
    *("+81-3-1234-5678", "+81 90 1234 5678", "+81(0)3-1234-5678", "+819012345678", "＋８１－３－１２３４－５６７８"),
]
ADDRESSES = [
    *("taro@example.jp", "a.b+c_d@mail.example.co.jp", "ｉｎｆｏ＠ｅｘａｍｐｌｅ．ｊｐ", "info＠example.jp"),
    *("09012345678@example.ne.jp", "info[at]example.jp", "info (at) example.jp", "info（アット）example.jp"),
    "info★example.jp",
]
HARMLESS = [
    *("2024-03-01", "01-02-2024", "2024/03/01 09:30", "２０２４．０３．０１", "2024-03-01 0900-1700", "09:00-17:00"),
    *("01.02.2024 1234", "03-01 2024", "1,000,000,000円", "10000000000円", "0.123456789", "0.0312345678", "@100円"),
    *("〒060-0001", "060-0001 123", "〒０６０－０００１", "ISBN978-4-06-123456-7", "ISBN 0306406152", "4901234567894"),
    *("0-306-40615-2", "192.168.001.001", "010.020.030.040", "0000000000", "0000-0002-1825-0097", "AB0312345678"),
    *("https://a.example/0312345678", "?id=0312345678", "@taro", "logo@2x.png", "lodash@4.17.21", "名無し＠涙目です"),
    "Follow @taro.jp or meet me @ example.com",
    *("git@git.example.jp:tabi/minato.git", "git clone git@example.jp:minato", "ssh://deploy@example.jp/srv/app"),
    "rsync -a . backup@nas.example.jp::data",
    *("scp a.txt taro@web.example.jp:/var/www", "root@web.example.jp:~# ls", "ssh -p 22 -v taro@web.example.jp"),
    *("postgres://app:secret@db.example.jp/main", "hero@2x.avifを", "getty@tty1.service", "NEW★Vue.io"),
    *("3f09012345678a1c", "hotel/0312345678", "online0312345678"),
]
IN_CONTEXT = {
    "tel=09012345678": "tel=[PHONE]",
    "LINE09012345678まで": "LINE[PHONE]まで",
    "a.example/user/08012345678?x": "a.example/user/[PHONE]?x",
    "?phone=0312345678&fax_no=0312345679": "?phone=[PHONE]&fax_no=[PHONE]",
    "窓口=03-1234-5678 #03-1234-5679": "窓口=[PHONE] #[PHONE]",
    "Ｔｅｌ：23-4567": "Ｔｅｌ：[PHONE]",
    "?to=taro%40example.jp&x": "?to=[EMAIL]&x",
    "https://a.example/u/taro@example.jp/1": "https://a.example/u/[EMAIL]/1",
    "taro@example.jp:hunter2": "[EMAIL]:hunter2",
    "taro@example.jp:2024/03/01": "[EMAIL]:2024/03/01",
    "ssh-keygen -C taro@example.jp": "ssh-keygen -C [EMAIL]",
    "mailto://taro@example.jp": "mailto://[EMAIL]",
}


@pytest.mark.parametrize(
    "template", ["{}", "電話は{}まで", "TEL{}.", "TEL:{}（代表）", "（{}）", "〒060-0001 {} 9時から"]
)
@pytest.mark.parametrize("number", PHONES)
def test_phone_numbers(template, number):
    assert mask_contacts(template.format(number)) == template.format("[PHONE]")


@pytest.mark.parametrize("template", ["{}", "宛先は{}です", "mailto:{}.", "<{0}>, {0}"])
@pytest.mark.parametrize("address", ADDRESSES)
def test_addresses(template, address):
    assert mask_contacts(template.format(address)) == template.format("[EMAIL]")


@pytest.mark.parametrize("text", IN_CONTEXT)
def test_contacts_in_urls_and_after_letters(text):
    assert mask_contacts(text) == IN_CONTEXT[text]


@pytest.mark.parametrize("between", [" ", "/", "、", "\n", "・", " FAX/"])
def test_numbers_side_by_side(between):
    assert mask_contacts(f"03-1234-5678{between}03-1234-5679") == f"[PHONE]{between}[PHONE]"


def test_a_number_without_an_area_code_needs_a_label():
    assert mask_contacts("電話：23-4567 FAX 03-123-4567 型番23-4567") == "電話：[PHONE] FAX [PHONE] 型番23-4567"


@pytest.mark.parametrize("text", HARMLESS)
def test_other_numbers_stay(text):
    assert mask_contacts(text) == text


@given(st.text())
def test_text_without_a_digit_or_a_dot_is_unchanged(text):
    text = re.sub(r"[\d.．]", "", text)
    assert mask_contacts(text) == text


@pytest.mark.slow
def test_no_plain_number_or_address_is_left_on_real_pages(real_texts):
    plain = re.compile(r"(?<![\d-])0\d{1,3}-\d{2,4}-\d{4}(?![\d-])|[a-z0-9]@[a-z0-9-]+\.[a-z]{2}")
    text = "\n".join(real_texts)
    assert len(plain.findall(text)) > 100
    assert plain.findall(mask_contacts(text)) == []


@pytest.mark.parametrize("unit", ["a", "0", "03-", "@", "a@", "@a.", "a.", "(", "電話", "@a.jp"])
def test_long_monotonous_text_is_masked_to_its_end(unit):
    assert mask_contacts(unit * 20_000 + "、taro@example.jp").endswith("、[EMAIL]")
