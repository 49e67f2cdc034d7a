"""What a recipe's `mask_contacts` hides: contacts, keys, card numbers, bank accounts and home addresses."""

from collections import deque

from tsuzuri.text.private.contacts import PHONE_MASK, mask_emails_and_phones, run_on_phone_spans
from tsuzuri.text.private.homes import home_spans
from tsuzuri.text.private.keys import key_spans
from tsuzuri.text.private.numbers import account_spans, card_spans

_FINDERS = {
    "[KEY]": key_spans,
    "[CARD]": card_spans,
    "[ACCOUNT]": account_spans,
    "[ADDRESS]": home_spans,
    PHONE_MASK: run_on_phone_spans,
}


def mask_contacts(text: str) -> str:
    """
    >>> mask_contacts("自宅は緑市泉町1-2-3、電話は03-1234-5678、口座は普通1234567です。")
    '自宅は緑市泉町[ADDRESS]、電話は[PHONE]、口座は普通[ACCOUNT]です。'
    """
    return mask_paragraphs([text])[0]


def mask_paragraphs(paragraphs: list[str]) -> list[str]:
    """They are searched as one text, since a label can stand in the paragraph above its value."""
    text = "\n".join(paragraphs)
    spans = deque(sorted((start, end, mask) for mask, find in _FINDERS.items() for start, end in find(text)))
    masked, position = [], 0
    for paragraph in paragraphs:
        pieces, paragraph_end = [], position + len(paragraph)
        while spans and spans[0][0] < paragraph_end:
            start, end, mask = spans.popleft()
            if start >= position:
                pieces += [text[position:start], mask]
            position = max(position, min(end, paragraph_end))
            if end > paragraph_end + 1:
                spans.appendleft((paragraph_end + 1, end, mask))
        masked.append(mask_emails_and_phones("".join(pieces) + text[position:paragraph_end]))
        position = paragraph_end + 1
    return masked
