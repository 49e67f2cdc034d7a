import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzuri.core.documents import image_segment, text_segment
from tsuzuri.text.editing import masked
from tsuzuri.text.masking import mask_contacts, mask_paragraphs


def noise(length, letters="aB3dE6gH9jK2mN5pQ8sT1vW4yZ7"):
    """Keys are put together when the tests run, so that no scanner takes them for real."""
    return "".join(letters[(place * 7 + place // 5) % len(letters)] for place in range(length))


KEYS = [
    *(prefix + noise(16, "ABCDEFGHJKMN234567") for prefix in ("AK" + "IA", "AS" + "IA")),
    *(prefix + "_" + noise(36) for prefix in ("ghp", "gho", "npm", "hf", "whsec", "sk_live", "rk_test")),
    *(prefix + "-" + noise(48) for prefix in ("sk", "sk-proj", "sk-ant-api03", "glpat", "xoxb-1234567890-1234567890")),
    "github" + "_pat_" + noise(22) + "_" + noise(59),
    "AI" + "za" + noise(35),
    *(prefix + noise(40) for prefix in ("acme_", "acme_api_", "acme-", "acme.")),
    "EA" + "A" + noise(120),
    "key-" + noise(32, "0123456789abcdef"),
    noise(32, "0123456789abcdef") + "-us" + "12",
    "sq0" + "atp-" + noise(22),
    ".".join(["SG", noise(22), noise(43)]),
    ".".join(["ey" + "J" + noise(30), "ey" + "J" + noise(60), noise(43)]),
    "123456789:" + "AA" + noise(33),
]
CARD = " ".join(["4539", "1488", "0343", "6467"])
CARDS = [
    *(CARD.replace(" ", gap) for gap in (" ", "-", "", "－", ".")),
    CARD.translate({code: code + 0xFEE0 for code in range(0x30, 0x3A)}),
    " ".join(["3782", "822463", "10005"]),
    "-".join(["3530", "1113", "3330", "0000"]),
    "4" + "1" * 15,
]
MASKED = {
    "緑市泉町4-1-8 泉マンション 3F 301": "緑市泉町[ADDRESS]",
    "緑市泉町178-4 泉の森148街区2 B棟1205号室": "緑市泉町[ADDRESS]",
    "緑市泉町2-8-1 ○○アパート 201": "緑市泉町[ADDRESS]",
    "Home address: 緑市泉町4-2-8": "Home address: 緑市泉町[ADDRESS]",
    "みなと銀行 本店 普通 1234567 ヤマダ": "みなと銀行 本店 普通 [ACCOUNT] ヤマダ",
    "振込先：港支店（普）１２３４５６７": "振込先：港支店（普）[ACCOUNT]",
    "普通預金 口座番号：0123456です": "普通預金 口座番号：[ACCOUNT]です",
    "口座番号は普通 7654321、名義は": "口座番号は普通 [ACCOUNT]、名義は",
    "当座 No.1234567": "当座 No.[ACCOUNT]",
    "口座番号\t1234567": "口座番号\t[ACCOUNT]",
    "ゆうちょ銀行 記号 10120 番号 12345671": "ゆうちょ銀行 記号 [ACCOUNT]",
    "記号番号：10120-12345671": "記号番号：[ACCOUNT]",
    "ゆうちょ 10120-12345671": "ゆうちょ [ACCOUNT]",
    "みなと銀行 本店営業部 1234567": "みなと銀行 本店営業部 [ACCOUNT]",
    "口座番号は普通の1234567です": "口座番号は普通の[ACCOUNT]です",
    f"postgres://admin:{noise(10)}@db/app": "postgres://admin:[KEY]@db/app",
    "緑市泉町12 コーポ泉101": "緑市泉町[ADDRESS]",
    "緑市泉町三丁目四番五号 泉荘二〇三号室": "緑市泉町[ADDRESS]",
    "緑市泉町1-2-3 泉タワー2105": "緑市泉町[ADDRESS]",
    "郵便振替 00100-1-123456 へ": "郵便振替 [ACCOUNT] へ",
    "IBAN: DE00 1234 5678 9012 3456 78": "IBAN: [ACCOUNT]",
    "カード番号：1234-5678-9012-3456": "カード番号：[CARD]",
    "東京都緑区泉町1-2-3 メゾン青葉203号室まで": "東京都緑区泉町[ADDRESS]まで",
    "緑市泉町４丁目１２番５号　さくらハイツ１０２　山田": "緑市泉町[ADDRESS]　山田",
    "住所：緑市泉町1-2-3-405": "住所：緑市泉町[ADDRESS]",
    "緑市泉町二丁目3番4-501号です": "緑市泉町[ADDRESS]です",
    "緑市ひばりが丘5-6 グランヴェール301に送って": "緑市ひばりが丘[ADDRESS]に送って",
    "緑市泉町1-2-3 第2みどり荘B棟12号室": "緑市泉町[ADDRESS]",
    "緑市泉町1-2-3\nコーポ泉 201号室": "緑市泉町[ADDRESS]",
    "緑市泉町1丁目2-3 101号室": "緑市泉町[ADDRESS]",
    "自宅は緑県緑市泉町1-2-3です。": "自宅は緑県緑市泉町[ADDRESS]です。",
    "自宅の住所は、緑市泉町三丁目五番二号。": "自宅の住所は、緑市泉町[ADDRESS]。",
    "実家（緑郡泉村大字川上123番地の4）へ帰る": "実家（緑郡泉村大字川上[ADDRESS]）へ帰る",
    "ご自宅住所：〒123-4567 緑市泉町12-3 コーポ泉": "ご自宅住所：〒123-4567 緑市泉町[ADDRESS]",
    "緑市泉町1-2-3に住んでいます": "緑市泉町[ADDRESS]に住んでいます",
    "緑市泉町1-2-3の自宅で": "緑市泉町[ADDRESS]の自宅で",
    "現住所 緑市大字川上1234": "現住所 緑市大字川上[ADDRESS]",
    "店は緑市本町1-1、自宅は緑市泉町2-3-4": "店は緑市本町1-1、自宅は緑市泉町[ADDRESS]",
    "03-1111-00209:00～18:00": "[PHONE]9:00～18:00",
    "0120-123-45610時から": "[PHONE]10時から",
    "090-1111-222224時間受付": "[PHONE]24時間受付",
}
HARMLESS = [
    *("緑市泉町1-1-1 パレスビル1203", "ホテルは緑市泉町1-2-3、部屋は305号室でした"),
    *("img_" + noise(32, "0123456789abcdef"), "sha384-" + noise(64), f"photo_{noise(32)}.jpg", f"/d/id_{noise(32)}"),
    "beans.AbstractSingletonProxyFactoryBean",
    *("2019.2020.2021.2022", "v1." + CARD.replace(" ", ".")),
    *("バージョン1.2.3と10.15.7", "ISBN 978-4-06-123456-7", "9784061234567", "4901234567894", "1,234,567円"),
    *("commit " + noise(40, "0123456789abcdef"), "sha256: " + noise(64, "0123456789abcdef")),
    *("123e4567-e89b-12d3-a456-426614174000", "https://a.example/status/" + CARD.replace(" ", "")),
    *("4539 1488 0343 6468", "注文番号：" + CARD.replace(" ", ""), "2019 2020 2021 2022", "4500 4800 5200 5600"),
    *("0." + CARD.replace(" ", ""), "普通 1200000円", "普通車は1234567台", "口座数は1234567件", "当1234567"),
    *("API_KEY=YOUR_API_KEY_GOES_HERE", "token = get_access_token_from_cache()", "api_key: " + "x" * 32),
    *("secret = process.env.CLIENT_SECRET_V2", "sk-" + "x" * 48, "task-management-application-2024"),
    *("トークンはhttps://a.example/v2/a1b2c3d4e5f6/keysで", "-----BEGIN RSA " + "PRIVATE KEY-----で始まる"),
    *("緑市役所は緑市本町1-2-3にあります", "当店の住所：東京都緑区泉町1-2-3 泉ビル2階", "緑市泉町1丁目2番3号 泉ビル5F"),
    *(
        "店舗：緑市泉町1-2-3 メゾン青葉101号室",
        "自宅から市役所（緑市本町1-1）まで歩く",
        "会場は緑市本町3-4 市民会館301号室",
    ),
    *(
        "緑市泉町1-2-3 TEL 123",
        "緑市泉町1-2-3にあるパン屋は120円",
        "自宅は緑市で2020-01-02に建てた",
        "自宅は緑市泉町です",
    ),
    *("みなと歯科 緑市泉町1-2-3 泉ハイツ101", "緑市議会2024 ダイジェスト101", "postgres://user:password@db/app"),
    *("ご自宅までお届けします。緑市泉町1-2-3", "緑市泉町1-2-3 ランチ980円", "緑市泉町12-345", "型番03-1234-56789"),
]


@pytest.mark.parametrize("template", ["{}", "キーは{}です。", 'KEY="{}"', "https://a.example/?key={}&q=1"])
@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_keys_by_their_issuers(template, key):
    assert mask_contacts(template.format(key)) == template.format("[KEY]")


@pytest.mark.parametrize(
    "template",
    [
        *("aws_secret_access_key = {}", '"apiKey": "{}",', "Authorization: Bearer {}", "export API_TOKEN={}"),
        *("APIキーは「{}」です", "アクセストークン：{}", "?access_token={}&x=1", "client_secret:{}"),
        *("https://a.example/v1?appid={}", "https://a.example/v1?q=1&key={}", "MAPS_KEY={}"),
        *("チャネルアクセストークン（長期）は {} です", "APIキーとして「{}」を設定", '<add key="ApiKey" value="{}" />'),
        *("curl -u user:{} -v", "https://a.example/c?sv=1&sig={}", "パスフレーズ: {}"),
    ],
)
@pytest.mark.parametrize("value", [noise(40), noise(32, "0123456789abcdef"), noise(20) + "/" + noise(19)], ids=len)
def test_keys_by_their_names(template, value):
    assert mask_contacts(template.format(value)) == template.format("[KEY]")


@pytest.mark.parametrize("gap", ["\n", " ", "\\n"])
def test_a_private_key_goes_whole(gap):
    begin, end = (f"-----{word} RSA " + "PRIVATE KEY-----" for word in ("BEGIN", "END"))
    assert mask_contacts(gap.join([begin, noise(64), noise(64), "aB=", end])) == gap.join([begin, "[KEY]", end])
    assert mask_paragraphs([begin, noise(64), noise(64), end]) == [begin, "[KEY]", "[KEY]", end]


@pytest.mark.parametrize("number", CARDS, ids=range(len(CARDS)))
def test_card_numbers(number):
    assert mask_contacts(f"支払いは{number}で。{number}") == "支払いは[CARD]で。[CARD]"


@pytest.mark.parametrize("text", MASKED)
def test_accounts_homes_and_run_on_phone_numbers(text):
    assert mask_contacts(text) == MASKED[text]
    assert mask_contacts(MASKED[text]) == MASKED[text]


@pytest.mark.parametrize("text", HARMLESS, ids=range(len(HARMLESS)))
def test_what_is_not_private_stays(text):
    assert mask_contacts(text) == text


def test_a_label_counts_from_the_paragraph_above_even_past_an_image():
    texts = ["口座番号", "1234567", "自宅住所", "緑市泉町1-2-3", "本店", "緑市本町4-5-6"]
    segments = [text_segment(texts[0]), image_segment("https://a.example/a.png", CARD), *map(text_segment, texts[1:])]
    assert [segment["text"] for segment in masked(segments)] == [
        *("口座番号", "[CARD]", "[ACCOUNT]", "自宅住所", "緑市泉町[ADDRESS]", "本店", "緑市本町4-5-6")
    ]


@given(
    st.lists(st.lists(st.sampled_from([*MASKED, *KEYS, *CARDS, "", "。", " "]), max_size=3).map("".join), max_size=5)
)
def test_paragraphs_keep_their_number_and_none_is_emptied(paragraphs):
    assert [bool(text) for text in mask_paragraphs(paragraphs)] == [bool(text) for text in paragraphs]
