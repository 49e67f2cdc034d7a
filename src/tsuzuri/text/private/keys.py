"""Access keys, tokens and private keys: by an issuer's prefix, or by the name that a value is given."""

import re
from collections.abc import Iterator

_SHORTEST = 16
_WORD = re.compile(rf"[\w+/=.:~%-]{{{_SHORTEST},}}", re.ASCII)
_ISSUED = re.compile(
    r"""
    (?<![A-Za-z0-9])(?:
        (?:AKIA|ASIA|ABIA|ACCA)[0-9A-Z]{16}(?![0-9A-Za-z])                          # AWS
      | AIza[\w-]{35} | ya29\.[\w.-]{30,} | GOCSPX-[\w-]{24,}                       # Google
      | gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{40,} | gl(?:pat|rt|dt|ptt)-[\w-]{20,}
      | xox[abeoprs]-\d[A-Za-z0-9-]{15,} | xapp-\d-[A-Za-z0-9-]{20,}                # Slack
      | (?<=hooks\.slack\.com/services/)T\w{1,20}/B\w{1,20}/\w{16,}
      | (?<=/api/webhooks/)\d{15,20}/[\w-]{40,}                                     # Discord
      | [MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,38}(?![\w-])
      | [rs]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9+/=]{24,}            # Stripe
      | sk-(?:(?:proj|ant|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})            # OpenAI, Anthropic and others
      | (?:hf|npm|gsk|r8|shpat|shpss|shpca|dop_v1|ntn)_[A-Za-z0-9]{30,}
      | pypi-AgE[\w-]{40,} | SG\.[\w-]{22}\.[\w-]{43} | SK[0-9a-f]{32}(?!\w)
      | (?:key-|dapi)[0-9a-f]{32}(?!\w) | [0-9a-f]{32}-us\d\d?(?!\w)                # Mailgun, Databricks, Mailchimp
      | EAA[A-Za-z0-9]{80,} | A{20,22}+[A-Za-z0-9%]{80,} | PMAK-[0-9a-f-]{59}         # Meta, X, Postman
      | AGE-SECRET-KEY-1[0-9A-Z]{58}
      | sq0(?:atp|csp)-[\w-]{22,}                                                   # Square
      | (?:bot)?\d{8,10}:AA[\w-]{33}                                                # Telegram
      | (?<![\w-])eyJ[\w-]{10,}+\.eyJ[\w-]{8,}+\.[\w-]*                             # JSON Web Token
    )""",
    re.ASCII | re.VERBOSE,
)
# The form that most issuers give their keys. A hash has letters of one case, or a digit in its prefix.
_PREFIXED = re.compile(
    r"(?<![\w/.%-])[a-z]{2,10}(?:_[a-z]{2,8})?[_.-](?![0-9A-Z]+\b|[0-9a-z]+\b)([A-Za-z0-9]{27,}+)(?![\w/-]|\.\w)",
    re.ASCII,
)
_NAME = re.compile(
    r"""
    (?: (?:api|access|secret|private|account|auth|app|consumer|license|subscription)[ _-]?key(?:[ _-]?id)?
      | [?&](?:key|app_?id|application_?id|sig|signature)(?==) | (?-i:_KEY)
      | secret | token | bearer | passw(?:or)?d | passphrase
      | authorization:[ ]basic | [ ](?:-u|--user)[ ][\w.@-]+(?=:)
      | (?:api[ ]?|アクセス|シークレット|ライセンス|認証)キー | トークン | シークレット
      | 秘密鍵 | パス(?:ワード|フレーズ) )
    (?:[(（][^()（）\n]{1,8}[)）] | の値 | として | には? | "[ ]value)?
    (?:[ 　\t\n"'`:：=＝>「『（(\[\],]|は|を){1,6}\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_NAME_REACH = 40
_VALUE = re.compile(rf"[\w+/~%-][\w+/.~%-]{{{_SHORTEST - 2},}}[\w+/-]=*", re.ASCII)
_CHANGE_OF_KIND = re.compile(r"[A-Za-z]\d|\d[A-Za-z]|[A-Z]{2}[a-z]")
_LETTERS_AND_NUMBER = re.compile(r"(?=\d*+[A-Za-z])(?=(?:[A-Za-z]*+\d){4})[A-Za-z0-9]+")
_PLACEHOLDER = re.compile(r"(.)\1{7}|your[_-]", re.IGNORECASE)
_PASSWORD_IN_URL = re.compile(r"://[\w.%-]{1,64}:((?=[^@\s]{0,64}\d)[\w.%!~*+-]{6,64})@", re.ASCII)
_PEM_HEADER = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
# The lines are parted by breaks, by spaces where HTML has folded them, or by \n in a JSON string.
_PEM_BODY = re.compile(
    r"(?:\s++[A-Z][A-Za-z-]{3,12}: [^\n]{1,80}(?=\n)){0,3}(?:\s|\\[nr])*+"
    r"([A-Za-z0-9+/=]{16,}+(?:(?:\s|\\[nr])++(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=(?:\s|\\[nr])*+[-=])))*+)"
)


def key_spans(text: str) -> Iterator[tuple[int, int]]:
    for word in _WORD.finditer(text):
        for issued in _ISSUED.finditer(text, *word.span()):
            if not issued[0].lower().endswith("x" * 12):
                yield issued.span()
        yield from (key.span() for key in _PREFIXED.finditer(text, *word.span()) if _looks_random(key[1]))
        for value in _values(text, *word.span()):
            is_named = _NAME.search(text, max(value.start() - _NAME_REACH, 0), value.start())
            if is_named and _looks_random(value[0]):
                yield value.span()
    yield from (password.span(1) for password in _PASSWORD_IN_URL.finditer(text))
    for header in _PEM_HEADER.finditer(text):
        if body := _PEM_BODY.match(text, header.end()):
            yield body.span(1)


def _values(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The rest of a URL or a path is no value."""
    return (value for value in _VALUE.finditer(text, start, end) if not value[0].startswith(("//", "~/")))


def _looks_random(value: str) -> bool:
    """Unlike YOUR_API_KEY, a variable's name or a row of x."""
    is_mixed = len(_CHANGE_OF_KIND.findall(value)) >= 3 or _LETTERS_AND_NUMBER.fullmatch(value)
    return bool(is_mixed) and not _PLACEHOLDER.search(value)
