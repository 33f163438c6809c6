import json
from pathlib import Path

import jsonschema_rs
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from passmuster import PolicyError, Scorer
from passmuster.authored.documents import AuthoredDocument, dump_yaml, parse_documents
from passmuster.engine.compile import Environment, compile_policy
from passmuster.outside.declarations import Declarations
from passmuster.policy.files import load
from passmuster.policy.packs import read_pack, to_pack
from passmuster.policy.resources import read_resource
from testbed.policies import resource

HEAD = "apiVersion: passmuster.dev/v1alpha1\nkind: QualityPolicy\nmetadata: {name: p}\nspec:\n"
JSON_ONLY = "  assertions: [{type: is-json}]\n"
BAN = {"type": "not-contains", "config": {"value": "café", "whole_word": True}}


def refusal(tmp_path, text, name="p.yaml"):
    (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    with pytest.raises(PolicyError) as error:
        Scorer.from_path(tmp_path)
    return str(error.value).replace(f"{tmp_path}/", "")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("  assertion: []", "p.yaml:5: spec.assertion: unknown key; did you mean 'assertions'?"),
        (JSON_ONLY + "  mode: Audit", "p.yaml:6: spec.mode: 'Audit' is not valid; did you mean 'audit'?"),
        (
            "  assertions:\n  - type: contains\n    value: x",
            ":7: spec.assertions[0].value: unknown key; it is an option",
        ),
        ("  assertions:\n  - type: length\n    config:\n      maxx: 1", ":8: spec.assertions[0].config.maxx: unknown"),
        ("  assertions: [{type: length, config: {max: 1, weight: 2}}]", "move it out of `config`"),
        ("  assertions: [{type: contains}]", "config.value: this key is required"),
        ("  assertions: [{type: contains, config: {value: ' '}}]", "config.value: must not be empty"),
        ("  assertions: [{type: contains-any, config: {values: [ok, no]}}]", "values[1]: YAML read this as False"),
        ("  assertions: [{type: is-json, name: a}, {type: is-json, name: a}]", "[1].name: 'a' is used twice"),
        ("  assertions: [{type: is-json, weight: 11}]", "weight: must be less than or equal to 10"),
        ("  assertions: [{type: is-json, threshold: .nan}]", "threshold: must be a finite number"),
        ("  assertions: [{type: is-json, select: reply}]", "select: must be a JSON Pointer"),
        ("  assertions: [{type: is-json, scope: [answer]}]", "remove `scope`"),
        ("  assertions: []", "the policy checks nothing"),
        (JSON_ONLY + "  failure_action:\n    action: fallback", ":6: spec.failure_action: `fallback` needs"),
        (JSON_ONLY + "  failureAction: {action: drop}", "use one of: block, fallback, retry, escalate"),
        (JSON_ONLY + "  onError: fail\n  on_error: ignore", "the same setting as 'onError'"),
        (JSON_ONLY + JSON_ONLY, "p.yaml:6: the key 'assertions' is given twice"),
        (JSON_ONLY + "\tmode: audit", "indent with spaces, not tabs"),
        ("  mode:\xa0audit\n" + JSON_ONLY, "no-break space"),
        (JSON_ONLY + "  tests: [{input: {outptu: x}, expected: {verdict: allow}}]", "did you mean 'output'"),
        ("  assertions: [" + "{type: is-json}," * 257 + "]", "at most 256"),
        (JSON_ONLY + "  description: " + "x" * 600_000, "512 KiB"),
        ("  assertions: " + "[" * 100_000, "nesting depth"),
        ("  assertions:\n  " + "- " * 100_000, "limit of 256"),
        ("  assertions: [{type: cel, config: {expression: !output.contains }}]", "starts with `!` in quotes"),
        ("  enabled: !!bool maybe", "tags are not supported"),
        ("  assertions: &a [*a]", "inside its own anchor"),
        ("  a0: &a0 x\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "aliases add more"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_mistake_is_placed_and_explained(tmp_path, spec, message):
    assert message in refusal(tmp_path, HEAD + spec)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD.replace("QualityPolicy", "QualityPolcy") + JSON_ONLY, "did you mean 'QualityPolicy'"),
        (HEAD.replace("v1alpha1", "v1") + JSON_ONLY, "apiVersion"),
        (HEAD.replace("{name: p}", "{name: p, namepsace: a}") + JSON_ONLY, "did you mean 'namespace'"),
        (HEAD.replace("p}", "p, namespace: a}") + JSON_ONLY + "  match: {namespaces: [b]}", "ClusterQualityPolicy"),
        (f"{HEAD}{JSON_ONLY}---\n{HEAD}{JSON_ONLY}", "p.yaml:7: the policy 'p' is also defined at p.yaml:1"),
        ("pack: {name: a}\npolicies: {chain: [quality-scorer, pii-filter]}\npolicy: {}", "'pii-filter' is not supp"),
        ("assertions: [{type: is-json}]", "under `spec`"),
        ("", "no QualityPolicy"),
        ((HEAD + "  description: café").encode("latin-1"), "save it as UTF-8"),
    ],
    ids=lambda value: str(value[-30:]),
)
def test_a_file_that_is_meant_as_a_policy_is_never_passed_over(tmp_path, text, message):
    assert message in refusal(tmp_path, text)


@pytest.mark.parametrize("depth", [240, 600, 100_000])
def test_deep_json_is_refused_plainly(tmp_path, depth):
    schema = '{"not":' * depth + '{"type": 5}' + "}" * depth
    text = json.dumps(resource({"type": "json-schema", "config": {"schema": "HERE"}})).replace('"HERE"', schema)
    assert refusal(tmp_path, text, "p.json").startswith("p.json:")


def test_a_mistake_in_json_has_its_line(tmp_path):
    text = json.dumps(resource({"type": "is-jsno"}), indent=1)
    assert refusal(tmp_path, text, "p.json").startswith("p.json:10: spec.assertions[0].type")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["p.yaml", "P.YML", "p.json"])
def test_files_as_editors_save_them(tmp_path, encoding, name):
    text = json.dumps(resource(BAN), indent="\t") if name == "p.json" else f"\n---\n{dump_yaml([resource(BAN)])}---\n"
    (tmp_path / name).write_text(text, encoding, newline="\r\n")
    assert Scorer.from_path(tmp_path).score(output="a café").verdict == "block"


@pytest.mark.parametrize("lists", [{"assertions": ["a"] * 257}, {"match": {"models": ["a"] * 257}}])
def test_the_lists_of_an_exception_are_bounded(lists):
    spec = {"policyRef": {"name": "p"}, "assertions": ["a"], "reason": "Why.", "expires": "2030-01-31T00:00:00Z"}
    with pytest.raises(PolicyError, match="at most 256"):
        read_resource(AuthoredDocument(resource() | {"kind": "QualityPolicyException", "spec": spec | lists}))


def test_a_folder_may_hold_other_things(tmp_path):
    files = {
        "a.yaml": [{"apiVersion": "v1", "kind": "Namespace", "spec": {}}, resource(BAN, name="a")],
        "deep/b.yml": [{"apiVersion": "v1", "kind": "List", "items": [resource(BAN, name="b")]}],
        "kustomization.yaml": [{"resources": ["a.yaml"]}],
        "decision.yaml": [{"verdict": "allow", "policies": [{"name": "a"}], "assertions": ["ban"]}],
        "tests/c.yaml": [resource(BAN, name="c")],
        "..data/a.yaml": [resource(BAN, name="a")],
    }
    for name, documents in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(dump_yaml(documents), "utf-8")
    assert [policy.name for policy in load(tmp_path).policies] == ["a", "b"]


def test_schema_files_are_inlined_with_their_own_references(tmp_path):
    (tmp_path / "parts").mkdir()
    order = {
        "properties": {"id": {"$ref": "#/$defs/id"}, "line": {"$ref": "line.json"}},
        "$defs": {"id": {"minimum": 1}},
    }
    line = {"properties": {"n": {"$ref": "#/$defs/id"}, "of": {"$ref": "order.json"}}, "$defs": {"id": {"maximum": 0}}}
    (tmp_path / "parts/order.json").write_text(json.dumps(order))
    (tmp_path / "parts/line.json").write_text(json.dumps(line))
    assertion = {"type": "json-schema", "config": {"schema": {"$ref": "./parts/order.json"}}}
    (tmp_path / "p.yaml").write_text(dump_yaml([resource(assertion)]))
    judge = Scorer.from_path(tmp_path)
    answers = ['{"id": 1, "line": {"n": 0}}', '{"line": {"n": 1}}', '{"line": {"of": {"id": 0}}}']
    assert [judge.score(output=answer).verdict for answer in answers] == ["allow", "block", "block"]
    with pytest.raises(PolicyError, match="leaves the schema"):
        read_resource(AuthoredDocument(resource(assertion)))


def test_yaml_gives_json_values_as_they_were_typed():
    text = b"base: &b {on: 1, 404: 2}\nmerged: {<<: *b, on: 3}\nat: 12:30\nday: 2030-01-31\nsign: ="
    (document,) = parse_documents(text, Path("x.yaml"))
    assert document.data == {
        "base": {"on": 1, "404": 2},
        "merged": {"on": 3, "404": 2},
        "at": "12:30",
        "day": "2030-01-31",
        "sign": "=",
    }


def test_default_names_step_around_explicit_ones_and_survive_disabling():
    written = [{"type": "is-json", "enabled": False}, {"type": "is-json"}, {"type": "is-json", "name": "is-json-2"}]
    spec = read_resource(AuthoredDocument(resource(*written))).spec
    assert [member.name for member in spec.members()] == ["is-json", "is-json-3", "is-json-2"]


def test_a_pack_and_a_resource_are_one_spec():
    policy = read_resource(AuthoredDocument(resource(BAN, version="1.0", enabled=False, on_error="ignore")))
    assert policy.to_resource()["spec"]["assertions"][0]["config"] == {"value": "café", "wholeWord": True}
    assert read_pack(AuthoredDocument(to_pack(policy))) == policy


def test_the_revision_is_stable_and_leaves_out_tests():
    def revision(**spec):
        return read_resource(AuthoredDocument(resource(BAN, **spec))).spec.revision

    tests = [{"input": {"output": "x"}, "expected": {"verdict": "allow"}}]
    # Rollout state is stored by revision, so this value may never change.
    assert revision() == revision(tests=tests) == "748d9f6452b3"
    assert revision(mode="audit") != revision()


def test_a_policy_names_only_what_was_declared_for_it():
    sinks = {"desk": {"endpoint": "http://127.0.0.1:9", "namespaces": ["a"]}}
    environment = Environment(Declarations.model_validate({"sinks": sinks}), in_cluster=True, load_models=False)

    def compile_(**settings):
        return compile_policy(read_resource(AuthoredDocument(resource(BAN, **settings))), environment)

    assert compile_(namespace="a", capture={"sink": "desk"}).key == ("a", "p")
    with pytest.raises(PolicyError, match="no sink 'desk' is declared for the namespace 'b'"):
        compile_(namespace="b", failureAction={"notify": "desk"})
    with pytest.raises(PolicyError, match=r'providers: \{"judge": \{"endpoint": "http://127.0.0.1:9/v1"'):
        compile_(judge={"enabled": True, "endpoint": "http://127.0.0.1:9/v1"})


def test_the_editor_schema_agrees_with_the_loader():
    file = Path(__file__).parents[2] / "schemas/qualitypolicy.schema.json"
    validator = jsonschema_rs.validator_for(json.loads(file.read_text("utf-8")))
    assert validator.is_valid(resource(BAN, failure_action={"action": "retry"}))
    assert not validator.is_valid(resource({"type": "length", "config": {"value": "x"}}))


keys = st.sampled_from(["assertions", "type", "config", "value", "schema", "$ref", "match", "tests", "input", "name"])
leaves = st.none() | st.booleans() | st.floats() | st.sampled_from(["contains", "json-schema", "#", "", "a.json"])
values = st.recursive(leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3))


@given(values, st.sampled_from(["spec", "assertion", "config", "pack"]))
def test_any_document_loads_or_is_refused_plainly(tmp_path_factory, value, place):
    document = {
        "spec": resource() | {"spec": value},
        "assertion": resource(value),
        "config": resource({"type": "json-schema", "config": {"schema": value}}),
        "pack": {"pack": {"name": "p"}, "policy": {"quality-scorer": value}},
    }[place]
    file = tmp_path_factory.getbasetemp() / "any.yaml"
    file.write_text(yaml.safe_dump(document))
    try:
        assert Scorer.from_path(file).score(output="{}").verdict in ("allow", "block")
    except PolicyError as error:
        assert str(error).startswith(f"{file}:")
