import json

import pytest

from passmuster import PolicyError
from testbed.policies import result, scorer


def nested(depth, leaf=1):
    return "[" * depth + json.dumps(leaf) + "]" * depth


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (' {"a": 1}\n', "pass"),
        ("null", "pass"),
        ("```JSON\r\n[1]\r\n```\n", "pass"),
        ("```\n[1]\n```", "pass"),
        ('```json\n{"code": "```py```"}\n```', "pass"),
        ('"cut off \\ud83d"', "pass"),
        (nested(256), "pass"),
        (nested(257), "fail"),
        (nested(100_000), "fail"),
        ("", "fail"),
        ("NaN", "fail"),
        ('{"a": 1,}', "fail"),
        ("Here:\n```json\n[1]\n```", "fail"),
        ("```json\n[1]\n```\n```json\n[2]\n```", "fail"),
        ("```json\n[1]", "fail"),
    ],
    ids=lambda value: value[:20],
)
def test_is_json(text, outcome):
    assert result("is-json", {}, text).outcome == outcome


def test_the_depth_limit_is_named():
    assert "limit of 256" in result("is-json", {}, nested(300)).message


def test_fences_fail_when_the_request_asked_for_json():
    fenced, request = "```json\n{}\n```", {"messages": [], "response_format": {"type": "json_object"}}
    assert result("is-json", {}, fenced, request=request).outcome == "fail"
    assert result("is-json", {"allowFences": True}, fenced, request=request).outcome == "pass"
    assert result("json-schema", {"schema": {}, "allowFences": False}, fenced).outcome == "fail"


def test_the_message_names_the_rule_and_only_the_detail_names_the_place():
    schema = {"additionalProperties": {"properties": {"n": {"maximum": 3}}}}
    found = result("json-schema", {"schema": schema}, '{"private key": {"n": 77}}')
    assert found.message == "does not fit the schema: `maximum` at #/additionalProperties/properties/n/maximum"
    assert found.detail == {"path": "/private key/n"}


def test_draft_7_is_read_as_draft_7():
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "items": [{"type": "string"}]}
    assert result("json-schema", {"schema": schema}, '["a", 1]').outcome == "pass"
    assert result("json-schema", {"schema": schema}, "[1]").outcome == "fail"


def doubling(levels):
    steps = {f"d{n}": {"anyOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(levels)}
    return {"$ref": "#/$defs/d0", "$defs": steps | {f"d{levels}": {"type": "string"}}}


@pytest.mark.parametrize(
    ("schema", "complaint"),
    [
        (doubling(40), "expand past the limit"),
        (doubling(130), "limit of 256"),
        ({"$ref": "file:///etc/hostname"}, "leaves the schema"),
        ({"$id": "http://127.0.0.1:9/a", "$ref": "b"}, r"\$ref"),
        ({"$ref": "#/$defs/absent"}, r"\$ref"),
        ({"pattern": "(?=a)"}, "look-around"),
        ({"type": "strng"}, "#/type"),
    ],
)
def test_bad_schemas_are_refused_at_load(schema, complaint):
    with pytest.raises(PolicyError, match=complaint):
        scorer({"type": "json-schema", "config": {"schema": schema}})


@pytest.mark.parametrize("ref", ["#", "#self"])
def test_a_recursive_schema_fails_without_listing_exponentially_many_errors(ref):
    branch = {"items": {"$ref": ref}}
    schema = {"$anchor": "self", "type": "array", "anyOf": [branch, branch | {"minItems": 0}]}
    assert result("json-schema", {"schema": schema}, nested(30)).message == "does not fit the schema"


def test_schema_patterns_do_not_backtrack():
    assert result("json-schema", {"schema": {"pattern": "^(a+)+$"}}, json.dumps("a" * 5000 + "!")).outcome == "fail"


@pytest.mark.parametrize(
    ("kind", "config", "select", "outcome"),
    [
        ("equals", {"value": "b"}, "/list/1", "pass"),
        ("equals", {"value": "x"}, "/a~1b", "pass"),
        ("equals", {"value": "123456789012345678901234567"}, "/long", "pass"),
        ("equals", {"value": "1.50"}, "/price", "pass"),
        ("length", {"min": 1}, "/nothing", "fail"),
        ("not-contains", {"value": "walnut"}, "/list", "pass"),
        ("not-contains", {"value": "walnut"}, "/note", "fail"),
        ("not-contains", {"value": "walnut"}, "/absent", "fail"),
        ("length", {"max": 9}, "/list/-1", "fail"),
        ("json-schema", {"schema": {"type": "string"}}, "/note", "pass"),
        ("json-schema", {"schema": {"type": "null"}}, "/nothing", "pass"),
        ("is-json", {}, "/note", "fail"),
    ],
)
def test_select(kind, config, select, outcome):
    answer = """{"list": ["a", "b"], "a/b": "x", "long": 123456789012345678901234567, "price": 1.50,
                 "nothing": null, "note": "a walnut"}"""
    assert result(kind, config, answer, beside={"select": select}).outcome == outcome


@pytest.mark.parametrize(
    ("schema", "text", "outcome"),
    [
        (True, "[1]", "pass"),
        (False, "[1]", "fail"),
        ({"$ref": "https://json-schema.org/draft/2020-12/schema"}, '{"minLength": 1}', "pass"),
        ({"$ref": "https://json-schema.org/draft/2020-12/schema"}, '{"minLength": -1}', "fail"),
        ({"uniqueItems": True}, f"[{10**30}, {10**30 + 1}]", "pass"),
        ({"items": {"minimum": -(2**63)}}, f"```json\n[{-(2**63) - 1}]\n```", "fail"),
        ({"items": {"enum": [10**25 + 1, "\ufffd"]}}, f'[{10**25 + 1}, "\\ud83d"]', "pass"),
    ],
)
def test_boolean_schemas_metaschemas_and_huge_integers(schema, text, outcome):
    assert result("json-schema", {"schema": schema}, text).outcome == outcome


@pytest.mark.parametrize(("number", "outcome"), [(10**25 + 1, "pass"), (10**25, "fail")])
def test_huge_integers_are_exact_inside_a_selected_field(number, outcome):
    config, answer = {"schema": {"items": {"const": 10**25 + 1}}}, f'{{"ids": [{number}]}}'
    assert result("json-schema", config, answer, beside={"select": "/ids"}).outcome == outcome
