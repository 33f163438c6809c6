"""Prompts and retries: the makers' SDKs, through a real Envoy and a real scorer, to a mock provider."""

import gzip
import json

import anthropic
import httpx
import openai
import pytest

from passmuster.cli.explanation import explanation
from passmuster.telemetry.decision_records import records_in
from testbed import bodies, dialects
from testbed.envoy import BUFFERED, Envoy, ext_proc
from testbed.policies import resource
from testbed.processes import eventually
from testbed.scorer import RunningScorer, write_yaml
from testbed.sdks import ERRORS
from testbed.upstream import EVENTS, Answer, echo

EMAIL = "ann@shop.example.org"
GOOD, BAD = "We sell lemon cake.", "We sell black walnut cake."
BAN = {"type": "not-contains", "name": "ban", "config": {"value": "black walnut"}}
ON_PROMPT = BAN | {"scope": ["prompt"]}
ANY_PROMPT = {"type": "not-regex", "name": "any", "scope": ["prompt"], "config": {"pattern": r"\w+"}}
FALLBACK = {"action": "fallback", "fallbackMessage": "Later."}
POLICIES = [
    resource(BAN, namespace="retry", failureAction={"action": "retry"}),
    resource(ON_PROMPT, {"type": "pii", "action": "redact", "scope": ["prompt"]}, namespace="prompt"),
    resource(ON_PROMPT, namespace="counted"),
    resource(ON_PROMPT, namespace="prompt-retry", failureAction={"action": "retry"}),
    resource(ON_PROMPT, namespace="audit", mode="audit"),
    resource(ANY_PROMPT, namespace="block-all"),
    resource(ANY_PROMPT, namespace="fallback-all", failureAction=FALLBACK),
    resource(ANY_PROMPT | {"action": "redact", "mask": "***"}, namespace="mask-all"),
]

each_mode = pytest.mark.parametrize("mode", ["duplex", "buffered"])
streamed_or_not = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


@pytest.fixture(scope="module")
def scorer(tmp_path_factory, collector):
    policies = write_yaml(tmp_path_factory.mktemp("repair") / "policies.yaml", *POLICIES)
    with RunningScorer("--policy", policies, env=collector.env()) as scorer:
        yield scorer


@pytest.fixture(scope="module")
def envoy(tmp_path_factory, scorer, running_upstream):
    variants = {"duplex": ext_proc(), "buffered": ext_proc(processing_mode=BUFFERED)}
    namespaces = [policy["metadata"]["namespace"] for policy in POLICIES]
    with Envoy(tmp_path_factory.mktemp("envoy"), scorer, running_upstream, variants, namespaces) as envoy:
        yield envoy


def ask_with_retries(url, format, text, stream=False):
    """By an SDK that would try ten times."""
    options = {"model": "m", "max_tokens": 9, "stream": stream, "messages": [{"role": "user", "content": text}]}
    if format == "anthropic":
        client = anthropic.Anthropic(base_url=url, api_key="test", max_retries=9)
    else:
        client = openai.OpenAI(base_url=f"{url}/v1", api_key="test", max_retries=9)
    with client:
        result = (client.messages if format == "anthropic" else client.chat.completions).create(**options)
        return str(list(result) if stream else result)


def saying(upstream, format, *texts):
    def reply(seen):
        text, soon = texts[len(upstream.seen) - 1], {"retry-after-ms": "1"}
        if seen.json["stream"]:
            return Answer(bodies.events(format, text), headers=EVENTS | soon)
        return Answer(json.dumps(bodies.body(format, text)).encode(), headers=soon)

    upstream.reply = reply


@each_mode
@streamed_or_not
@pytest.mark.parametrize("format", ["chat", "anthropic"])
def test_the_sdks_try_again_up_to_max_attempts(envoy, upstream, mode, format, stream):
    saying(upstream, format, BAD, BAD, GOOD)
    ask_with_retries(envoy.url(mode, "retry"), format, "Hi", stream)
    assert len(upstream.seen) == 3
    upstream.reset()
    saying(upstream, format, *[BAD] * 10)
    with pytest.raises(ERRORS) as raised:
        ask_with_retries(envoy.url(mode, "retry"), format, "Hi", stream)
    response = raised.value.response
    assert (len(upstream.seen), response.status_code, response.json()["error"]["retry"]) == (3, 422, False)
    assert "walnut" not in response.text + str(response.headers)


@each_mode
@pytest.mark.parametrize("format", ["chat", "anthropic"])
def test_a_refused_prompt_is_not_tried_again(envoy, scorer, upstream, mode, format):
    before = scorer.metric("decisions_total", namespace="prompt-retry")
    with pytest.raises(ERRORS, match="The prompt was withheld"):
        ask_with_retries(envoy.url(mode, "prompt-retry"), format, BAD)
    assert (upstream.seen, scorer.metric("decisions_total", namespace="prompt-retry")) == ([], before + 1)


@each_mode
@streamed_or_not
@pytest.mark.parametrize("dialect", dialects.BY_SDK, ids=dialects.name_of)
def test_a_prompt_is_refused_answered_or_masked_in_the_clients_format(envoy, upstream, mode, dialect, stream):
    with pytest.raises(dialect.errors, match="The prompt was blocked"):
        next(dialect.ask(envoy.url(mode, "block-all"), stream))
    assert "".join(dialect.ask(envoy.url(mode, "fallback-all"), stream)) == "Later."
    assert upstream.seen == []
    upstream.reply = lambda _: dialect.reply(GOOD, stream=stream)
    if isinstance(dialect, dialects.Converse | dialects.AnthropicOnBedrock):
        with pytest.raises(dialect.errors, match="cannot be rewritten"):
            next(dialect.ask(envoy.url(mode, "mask-all"), stream))
        assert upstream.seen == []
    else:
        assert "".join(dialect.ask(envoy.url(mode, "mask-all"), stream)) == GOOD
        assert b'"***"' in upstream.seen[0].body


@each_mode
@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("extension", [{}, {"passmuster": {}}], ids=["alone", "extended"])
def test_nothing_else_in_a_masked_request_changes(envoy, upstream, mode, pack, extension):
    def request(address):
        history = [{"role": "user", "content": f"{'é' * 70_000} {address}"}, {"role": "user", "content": address}]
        return {"model": "m", "seed": 2**70 + 1, "temperature": 0.1, "messages": history}

    body, headers = json.dumps(request(EMAIL) | extension), {} if pack is bytes else {"content-encoding": "gzip"}
    url = envoy.url(mode, "prompt") + bodies.PATHS["chat"]
    assert httpx.post(url, content=pack(body.encode()), headers=headers, timeout=60).status_code == 200
    assert upstream.seen[0].json == request("[EMAIL]")


@each_mode
def test_a_clean_prompt_passes_as_it_is_and_is_counted_once(envoy, scorer, upstream, mode):
    before = scorer.metric("decisions_total", namespace="counted")
    body = b'{ "model": "m",  "messages": [{"role": "user", "content": "Hi"}]}'
    upstream.reply = lambda _: Answer(b"<html>")
    response = httpx.post(envoy.url(mode, "counted") + bodies.PATHS["chat"], content=body, timeout=60)
    assert (response.text, upstream.seen[0].body) == ("<html>", body)
    eventually(lambda: scorer.metric("decisions_total", namespace="counted") == before + 1)


def test_a_prompt_in_audit_is_sent_and_reported(envoy, scorer, sdks, upstream):
    upstream.reply = echo
    sdks.ask(envoy.url("duplex", "audit"), "chat", BAD)
    assert sdks.heard == BAD
    eventually(lambda: scorer.metric("decisions_total", namespace="audit", audit_verdict="block") == 1)


def test_a_rule_on_prompts_refuses_what_cannot_be_read(envoy, upstream):
    url = envoy.url("duplex", "prompt")
    assert httpx.post(url + bodies.PATHS["chat"], content=b'{"messages": [', timeout=60).status_code == 400
    assert httpx.post(f"{url}/v1/realtime/client_secrets", json={}, timeout=60).status_code == 403
    assert upstream.seen == []


def test_a_masked_prompt_is_traced_and_logged_without_its_text(scorer, collector):
    scorer.client().score(stage="prompt", question=f"I am {EMAIL}", namespace="prompt", id="masked-prompt")

    def spans():
        return [span for span in collector.spans if span.attributes["passmuster.decision.id"] == "masked-prompt"]

    (span,) = eventually(spans)
    (record,) = eventually(lambda: list(records_in(scorer.log.splitlines(), "masked-prompt")))
    assert (span.attributes["passmuster.stage"], span.attributes["passmuster.verdict"]) == ("prompt", "redact")
    assert explanation(record, "the log").startswith("The prompt was let through only with parts of it masked")
    assert "shop.example" not in str(collector.spans) + scorer.log


def agentgateway(scorer, text, **headers):
    body = {"body": {"messages": [{"role": "system", "content": EMAIL}, {"role": "user", "content": text}]}}
    return scorer.post("/v1/agentgateway/request?passmuster-namespace=prompt", json=body, headers=headers)


def test_agentgateways_request_webhook_masks_only_what_it_can_put_back(scorer):
    text_only = {"x-passmuster-text-only": "true"}
    assert agentgateway(scorer, GOOD).json() == {"action": {"reason": "ok"}}
    masked = agentgateway(scorer, EMAIL, **text_only).json()["action"]["body"]
    assert masked == {"messages": [{"role": "system", "content": EMAIL}, {"role": "user", "content": "[EMAIL]"}]}
    with_tools = agentgateway(scorer, EMAIL, **text_only, **{"x-passmuster-tools": "true"})
    for refused in (agentgateway(scorer, EMAIL), agentgateway(scorer, BAD, **text_only), with_tools):
        assert refused.json()["action"]["status_code"] == 422
    assert agentgateway(scorer, [BAD]).status_code == 400


def test_a_gateway_that_skips_the_request_hook_has_the_response_withheld(scorer):
    request = {"json": {"messages": [{"role": "user", "content": BAD}]}}
    call = {"eventType": "afterRequestHook", "request": request, "response": {"json": bodies.body("chat", GOOD)}}
    assert scorer.post("/v1/portkey?passmuster-namespace=prompt", json=call).json()["verdict"] is False
