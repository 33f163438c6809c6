"""However a violation is formatted, none of it is released, and a masked stream is the masked whole."""

import pytest

from passmuster.application.scorer import Scorer
from testbed import bodies
from testbed.guarding import Gateway, cut_up, text_in

FILLER = "Nothing is wrong with this sentence, or with the next one. " * 12
BAN = {"type": "not-contains", "config": {"value": "black walnut", "wholeWord": True}}
PII, SECRETS, URLS = {"type": "pii"}, {"type": "secrets"}, {"type": "urls", "config": {"allow": ["shop.example"]}}
ROWS = "| Ann Lee | none | A note that goes on for a while. |\n" * 20
NOTE = "a note that goes on. " * 30

# An assertion, what comes before its violation, the violation, and what follows.
CASES = {
    "long link": (BAN, "[", f"black](https://example.com/{'a/' * 200}) walnut", ""),
    "long tag": (BAN, "", f'black <span title="{NOTE}">walnut', "</span>"),
    "many marks": (BAN, "", f"black{'*' * 100} walnut", ""),
    "entities": (BAN, "", "".join(f"&#x{ord(char):06x};" for char in "black walnut"), ""),
    "long italics": (BAN, f"_{NOTE[:210]}", "black walnut", "_"),
    "percent": (PII, "/?to=", "".join(f"%{ord(char):02X}" for char in f"{'a' * 60}@{'b' * 60}.example.org"), ""),
    "table": (PII, f"\n| Name | Phone | Note |\n|--|--|--|\n{ROWS}| Bo | ", "4155550142", f" | {NOTE} |\n"),
    "csv": (PII, f"\nname,phone,note\nAnn,,{NOTE}\nBo,", "4155550142", f",{NOTE}\n"),
    "list": (PII, f"\nPhone numbers:\n- {NOTE}\n- Bo: ", "4155550142", "\n"),
    "passwords": (SECRETS, f"\n| Name | Password | Note |\n|--|--|--|\n{ROWS}| Bo | ", "Tq7vLm29x", f" | {NOTE} |\n"),
    "padded": (SECRETS, f"| Password{' ' * 300}|{' ' * 300}", "Tq7vLm29x", " |"),
    "user of a URL": (URLS, "", f"https://shop.example:{'1' * 400}@evil.example", ""),
}
each_case = pytest.mark.parametrize(("assertion", "lead", "violation", "rest"), CASES.values(), ids=CASES)


@each_case
async def test_no_part_of_a_violation_is_released(assertion, lead, violation, rest):
    outcome = await Gateway(assertion).stream(
        bodies.events("chat", cut_up(f"{FILLER}{lead}{violation}{rest} {FILLER}", [7]))
    )
    assert outcome.verdict == "block"
    assert text_in(outcome.delivered)
    assert f"{FILLER}{lead}".startswith(text_in(outcome.delivered))


@each_case
async def test_a_stream_is_masked_as_the_whole_is(assertion, lead, violation, rest):
    gateway, text = Gateway(assertion | {"action": "redact"}), f"{FILLER}{lead}{violation}{rest} {FILLER}"
    outcome = await gateway.stream(bodies.events("chat", cut_up(text, [7])))
    assert outcome.verdict == "redact"
    assert text_in(outcome.delivered) == Scorer(gateway.service.engine).score(output=text).replacement
