"""What tells any personal number from the other numbers that text is full of."""

import re
from itertools import pairwise

from passmuster.checks.privacy.sensitive import CONTEXT, Candidate

DASH = r"[-\x{2010}-\x{2015}]"
"""RE2."""
GROUP = re.compile(r"[0-9]+")

_JOINED_BEFORE = re.compile(r"(?:[A-Za-z0-9$€£¥]|[0-9][.:]|\b0,|(?:[0-9_]|[A-Z]{2})[-/]|\b[0-9a-f]{4,}-)\Z")
_JOINED_AFTER = re.compile(
    r"(?!(?:x|ext)\.? ?[0-9])(?:[A-Za-z0-9]|%(?![0-9A-F]{2})|[.:][0-9]|-[0-9a-f]{4}|\.[a-z][a-z0-9-]*\.[a-z]|:[A-Z]+:)"
)
_NAMED_OTHERWISE = re.compile(
    r"(?i)(?<![a-z])(?P<noun>order|invoice|tracking|serial|part|item|model|product|ticket|case|reference|ref|booking"
    r"|confirmation|transaction|shipment|parcel|batch|lot|build|version|patent|imei|isbn|issn|ean|upc|sku|doi|id"
    r"|timestamp|po|rma|ndc|bestell|auftrags|rechnungs|artikel|sendungs|paket|commande|colis|suivi"
    r"|facture|pedido|factura|fatura|ordine|referencia"
    r"|référence|seguimiento|zamówienia|заказа?|订单|訂單|运单|快递单|注文|追跡|伝票|送り状|荷物|配送|予約|受付"
    r"|問い?合わ?せ(?=番号)|주문|송장"
    r"|(?:ال)?(?:طلب|فاتورة|شحنة|حجز|تتبع)|سفارش|ऑर्डर|অর্ডার)"
    r"(?P<plainly>[ _-]?(?:number|nummer|num|no|nr|id|code|#|号|號|番号|번호|رقم|नंबर|संख्या|নম্বর))?"
    r"(?: (?:is|was|ist|lautet|es|est|é|è)|是|为|は)?[\s\"'*`:=#.(_-]{0,6}\Z"
)


def within(candidate: Candidate, start: int, end: int) -> Candidate:
    text, before, after, *marks = candidate
    before = (before + text[max(start - CONTEXT, 0) : start])[-CONTEXT:]
    after = (text[end : end + CONTEXT] + after)[:CONTEXT]
    return Candidate(text[start:end], before, after, *marks)


def stands_alone(number: Candidate) -> bool:
    """It is no piece of a decimal, a hash, a UUID, a product code, a path, a host's name or the head of a log line."""
    if "/" in number.text and number.before.endswith("/") and number.after.startswith("/"):
        return False
    is_next_in_a_list = number.text[0] in "+(" and number.before.endswith("/")
    is_joined = not is_next_in_a_list and _JOINED_BEFORE.search(number.before[-14:])
    return not (is_joined or _JOINED_AFTER.match(number.after))


def named_otherwise(number: Candidate, telling: bool = False) -> bool:
    """As in "order 123". Against a telling word or layout, only a plain label such as "order no." counts."""
    if not (label := _NAMED_OTHERWISE.search(number.before, len(number.before) - 34)):
        return False
    vague = label["noun"].lower() in ("id", "case") and not number.text.isdigit()
    return bool(label["plainly"]) or not (telling or vague)


def digits_of(text: str) -> str:
    return "".join(GROUP.findall(text))


def is_series(text: str) -> bool:
    """Such as 4000 4100 4200 4300, or 01 07 12 33 48."""
    numbers = [int(group) for group in GROUP.findall(text)]
    steps = [second - first for first, second in pairwise(numbers)]
    return len(steps) > 2 and min(steps) > 0 and (len(set(steps)) == 1 or max(numbers) < 100)
