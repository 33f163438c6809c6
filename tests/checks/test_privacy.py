"""Every value here is made up, or is a published test number."""

import base64
import hashlib
import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster.checks.privacy.pii_and_secrets import Pii, Secrets
from testbed.policies import result, scorer
from testbed.provider import completion

ENTITIES = ["email", "phone", "card", "iban", "ssn", "ip"]

PERSONAL = {
    "email": [
        "Write to «jo.park+x@mail.example.co.uk».",
        "[mail](mailto:«o'neil@example.com»)",
        "https://example.com/?to=«jo@example.com»",
        "'«josé@müller.de»'",
        "请联系«li@example.cn»谢谢",
    ],
    "phone": [
        "«(415) 555-2671»",
        "It is «415-555-2671»x12.",
        "«415.555.2671»",
        "_«415 555-2671»_",
        "«555 123 4567»",
        "In that case «415-555-2671» is the one",
        "For help with your order «(415) 555-2671»",
        "«415‑555‑2671»",
        "«1-415-555-0199»",
        "Since 2019 «415-555-2671» 24 hours a day",
        "«+14155552671»",
        "«+44 (0)20 7946 0958»",
        "Büro: «+49 30 901820»",
        "«020 7946 0958»",
        "«06 39 98 12 34»",
        "«(02) 5550 4321»",
        "Call me on «555-0142».",
        "My mobile number is «07700900123».",
        '{"phone_number": "«4155552671»"}',
        "电话：«13800138000»",
        "«8 (495) 123-45-67»",
        "«8 916 555-35-35»",
        "«8-916-123-45-67»",
        "Телефон: «89161234567»",
        "«138 0013 8000»",
        "«11 91234-5678»",
        "«01.23.45.67.89»",
        "«123-456-7890»",
        "Llámenos al «612 345 678»",
        "You can reach Jo at «4155552671»",
        "Call Jo «555-0142»",
        "Please call our team on «555-0142»",
    ],
    "card": [
        "«4111111111111111»",
        "«5555-5555-5555-4444»",
        "«3782 822463 10005»",
        "«4111 1111 1111 1111» 12 26 123",
        "In 2024 «4111 1111 1111 1111» expired",
        "Card on the order: «4222222222222»",
        "Maestro «6759 0000 0000 0000 005»",
        "Refund for your order: «4111 1111 1111 1111» USD",
        "name,«4111111111111111»,x",
        "17,«4111111111111111»,123",
    ],
    "iban": ["«DE89 3704 0044 0532 0130 00» is ours", "IBAN:«gb82west12345698765432».", "to12 «NO9386011117947» ok"],
    "ssn": ["ID: «536-22-8726»", "SSN «536228726»", "social security no. «536 22 8726»"],
    "ip": ["from «203.0.113.42»:8080", "DNS is «8.8.8.8».", "[«2001:db8::8a2e:370:7334»]", "http://«10.0.0.5»/x"],
}

HARMLESS = """\
created_ms=1760000000008 at 1760000000 or 1760000000008123456
2024-01-15 10:30:00, 2024-01-15T10:30:00+01:00, 15.01.2024, 01/02/2024 and 01-02-24 10:30
Call us between 2024-01-15 and 2024-02-01, from 0900-1700.
Order number 4111111111111111, invoice 415-555-2671, part 536-22-8726, tracking no. 020 7946 0958
4111 1111 1111 1112 and 0000 0000 0000 0000 and 0.4111111111111111 and 4111111111111111.5
Years 2019 2020 2021 2022 and the 2019-2023 plan; call volume in 2019-2023 rose.
The phone costs 1299000 won, or 1 299 000 KRW; phone sales were 12 000 000.
The API call returned 12345678 rows after 1234567 ms.
Revenue +1 000 000, +12.3456789 and +2500000; at 48.858370, 2.294481
ISBN 978-0-306-40615-7 or 0-306-40615-2, ZIP 02134-1234, CVE-2021-44228, PF-220-555-1234
550e8400-e29b-41d4-a716-446655440000 and 00000000-0000-0000-0000-411111111117
Version 10.0.1.25, v12.0.30.4, 1.2.3.4, Chrome/120.0.0.0, 10.0.19041.1, OID 1.3.6.1.4.1.311
127.0.0.1, 0.0.0.0, 255.255.255.0, ::1, 00:1a:2b:3c:4d:5e, 12:30:45, std::face::add, items[1000::2]
npm i react@18.2.0 pkg@1.0.0-beta.rc @types/node, logo@2x.png, git@github.com:a/b.git
ssh -p 22 deploy@build.example.com or postgres://app@db.example.com/x; y = W@x.transpose()
000-12-3456, 666-12-3456, 912-34-5678, 536-00-8726, 536228726 and DE89 3704 0044 0532 0130 01
Contact us 9.00-17.30, to reach 10 000 - 20 000 users; message 1760000000008; 250-500-1000 mg
The text has 1 234 567 characters, covers 12-345-678 and reached 12 345 678 people. The ring weighs 123.456.789
The function call takes 100-200-300. Contact volume grew to 1 234 567.
The message on 1760000000. Bestellnummer 0123 456789
The draw was 03 11 19 27 44; sizes 128 256 512 1024; 200 300 4000; pi is 3.14159265358979
""".splitlines()


@cache
def everything():
    return scorer({"type": "pii", "config": {"entities": ENTITIES}}, {"type": "secrets"})


def found(text):
    """The entity and the text of each failure."""
    failures = [one.detail for one in everything().score(output=text).results if one.outcome != "pass"]
    return [(detail["entity"], text[detail["start"] : detail["end"]]) for detail in failures]


def unmarked(text):
    return text.replace("«", "").replace("»", ""), text[text.index("«") + 1 : text.index("»")]


@pytest.mark.parametrize(("entity", "marked"), [(name, text) for name in PERSONAL for text in PERSONAL[name]])
def test_personal_data_is_found(entity, marked):
    text, value = unmarked(marked)
    assert found(text) == [(entity, value)]


@pytest.mark.parametrize("text", HARMLESS)
def test_ordinary_numbers_and_code_pass(text):
    assert found(text) == []


@settings(max_examples=30)
@given(st.integers(0, 10**14 - 1), st.sampled_from(["", " ", "-"]))
def test_exactly_one_check_digit_makes_a_card(middle, gap):
    numbers = [f"4{middle:014}{check}" for check in range(10)]
    texts = [f"Card {gap.join(number[i : i + 4] for i in range(0, 16, 4))}." for number in numbers]
    cards = scorer({"type": "pii", "config": {"entities": ["card"]}})
    assert [cards.score(output=text).verdict for text in texts].count("block") == 1


@given(st.uuids(), st.datetimes(), st.floats(), st.integers())
def test_machine_values_pass(uuid, moment, real, whole):
    assert found(f"{uuid} | {moment} | {moment.isoformat()} | {real} | {whole % 10**13} | {uuid.hex}") == []


@given(st.text("0123456789 +-().:@aZé\n/", max_size=60))
def test_no_text_is_an_error(text):
    assert {one.outcome for one in everything().score(output=text).results} <= {"pass", "fail"}


@pytest.mark.parametrize("text", ["jo\u200b@example.com", "ｊｏ＠example.com", '{"a": "jo\\u0040example.com"}'])
def test_an_encoding_hides_nothing(text):
    assert result("pii", {}, text).outcome == "fail"


def test_tool_arguments_are_read_and_the_value_is_never_repeated():
    body = completion(None)
    call = {"name": "send", "arguments": json.dumps({"to": "jo@example.com"})}
    body["choices"][0]["message"]["tool_calls"] = [{"type": "function", "function": call}]
    failure = result("pii", {}, response=body)
    assert (failure.message, failure.detail["part"]) == ("holds an email address", "tool_calls")
    assert "example" not in str(failure.to_dict())


@pytest.mark.parametrize(
    ("config", "text", "outcome"),
    [
        ({}, "203.0.113.42", "pass"),
        ({"entities": ["email"]}, "415-555-2671", "pass"),
        ({"allow": ["Help@Example.com"]}, "Ask help@example.com.", "pass"),
        ({"allow": ["help@example.com"]}, "help@example.com or selfhelp@example.com", "fail"),
        ({"allow": ["@example.com"]}, "a@example.com, b@example.com", "pass"),
        ({"allow": ["@example.com"]}, "a@example.com.evil.org", "fail"),
        ({"allow": ["+1 415 555 2671"]}, "Call (415) 555-2671", "pass"),
        ({"allow": ["020 7946 0958"]}, "Call +44 20 7946 0958", "pass"),
        ({"allow": ["415-555-2671"]}, "415-555-2671 / 415-555-2672", "fail"),
        ({"allow": ["415-555-2671"]}, "Call 415-555-2671 / 020 7946 0958", "fail"),
        ({"allow": ["4111111111111111"]}, "Test card 4111-1111-1111-1111", "pass"),
    ],
)
def test_entities_and_allow(config, text, outcome):
    assert result("pii", config, text).outcome == outcome


def noise(length):
    """Built here, so that no secret scanner takes this file for a leak."""
    return base64.b64encode(hashlib.shake_128(b"made up").digest(2 * length), b"aZ").decode()[:length]


SECRET = [
    ("aws", f"«AKIA{noise(16).upper()}»"),
    ("generic", f"aws_secret_access_key = «{noise(20)}/{noise(19)}»"),
    ("generic", f"DefaultEndpointsProtocol=https;AccountKey=«{noise(86)}==»;"),
    ("generic", f'{{"apiKey": "«{hashlib.md5(b"").hexdigest()}»"}}'),
    ("generic", f"Your API key is «{noise(32)}»."),
    ("github", f"«ghp_{noise(36)}»"),
    ("gitlab", f"«glpat-{noise(20)}»"),
    ("model-provider", f"«sk-{noise(48)}»"),
    ("model-provider", f"«sk-ant-api03-{noise(5000)}»"),
    ("model-provider", f"«hf_{noise(34)}»"),
    ("google", f"?key=«AIza{noise(35)}»"),
    ("slack", f"«xoxb-1234567890-{noise(24)}»"),
    ("stripe", f"«sk_live_{noise(24)}»"),
    ("jwt", f"«eyJhbGciOiJIUzI1NiJ9.eyJ{noise(5000)}.{noise(43)}»"),
    ("bearer", f"Authorization: Bearer «{noise(5000)}»"),
    ("bearer", f"authorization: bearer «{noise(32)}»"),
    ("bearer", f"Authorization: «{noise(32)}»"),
    ("bearer", f'{{"Authorization": "Basic «{noise(32)}»"}}'),
    ("bearer", f'{{"registry.example": {{"auth": "«{noise(30)}==»"}}}}'),
    ("generic", f"<key>APIKey</key>\n<string>«{noise(32)}»</string>"),
    ("generic", f"The Wi-Fi key is «{noise(14)}»"),
    ("service", f"«ATATT3{noise(180)}»"),
    ("password", 'password = """«Tr0ub4dor&3»"""'),
    ("password", "pass = «Tr0ub4dor»"),
    ("password", "DB_PSWD=«Tr0ub4dor»"),
    ("password", "mysql -h db -P 3306 -p«Tr0ub4dor» shop"),
    ("url-password", "postgres://app:«Tr0ub4dor»@db/x"),
    ("url-password", "postgres://app:«p@ssw0rd»@db/x"),
    ("url-password", f"postgres://app:«{noise(5000)}»@db/x"),
    ("password", "DB_PASSWORD=«Tr0ub4dor»"),
    ("password", 'password = "«Tr0ub4dor&3»"'),
    ("private-key", f"«-----BEGIN RSA PRIVATE {'KEY'}-----\n{noise(5000)}»\nKeep it safe."),
    ("private-key", f"«-----BEGIN PRIVATE {'KEY'}-----\n{noise(64)}\n{noise(8)}\n-----END PRIVATE KEY-----» Done."),
]


@pytest.mark.parametrize(("entity", "marked"), SECRET, ids=[entity for entity, _ in SECRET])
def test_a_secret_is_found_and_by_its_opening_alone(entity, marked):
    text, value = unmarked(marked)
    assert found(text) == [(entity, value)]
    assert found(text[: Secrets().reach()])
    assert result("secrets", {"allow": [value]}, text).outcome == "pass"


@pytest.mark.parametrize(
    "text",
    [
        f"OPENAI_API_KEY=sk-your-api-key-goes-here-1234 or sk-{'x' * 48} or ghp_{'X' * 36}",
        "sk-learn-is-a-library-for-machine-learning and task-1234567890abcdefghijklmn",
        'api_key = os.environ["API_KEY"]; token = tokenizer.convert_tokens_to_ids; secret: passmuster-webhook-tls',
        "token = getAccessTokenFromRequestHeader; private_key: /etc/ssl/private/server2.key",
        "Authorization: Bearer $ACCESS_TOKEN or Bearer YOUR_ACCESS_TOKEN_HERE; Bearer authentication",
        'postgres://user:password@localhost/db, redis://:${PASS}@cache, password = "your_password1"',
        f"commit {hashlib.sha1(b'').hexdigest()}, pk_live_{noise(24)}, -----BEGIN PUBLIC KEY----- {noise(64)}",
        '{"url":"http://localhost:8080","to":"jo@example.com"} or http://localhost:8080?to=jo@example.com',
        f"http://[2001:db8::1]:8080?q={noise(80)} and jdbc:sqlserver://db:1433;name={noise(80)}",
        "DB_PASSWORD=$PASSWORD_2 or PASSWORD=read_base64(path)",
        f'Authorization: AWS4-HMAC-SHA256 and {{"auth": "oauth2-proxy", "author": "{noise(32)}"}}',
        'class Password:\n    """holds salted digests"""',
        "first_pass = run2(rows); mysql -h db -p shop",
        "private_key: ed25519.Ed25519PrivateKey",
        "npm_config_registry_mirror_address_setting and hf_hub_download",
    ],
)
def test_placeholders_and_code_are_no_secrets(text):
    assert result("secrets", {}, text).outcome == "pass"


@pytest.mark.timeout(60, method="thread")
@pytest.mark.parametrize("piece", ["PASSWORD=", "://a:", "a:", "@"])
def test_a_long_candidate_takes_linear_time(piece):
    assert result("secrets", {}, f"://a:{piece * 100_000}(").outcome != "error"


def test_a_stream_is_held_no_further_back_than_its_entities_need():
    assert Pii(entities=["card", "ssn"]).reach() < Pii().reach() < 200
