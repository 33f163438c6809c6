"""`restore` through each interface: the makers' SDKs and a real Envoy, gRPC, HTTP and the `Guard` RPC."""

import json

import pytest

from testbed import bodies, dialects
from testbed.envoy import BUFFERED, Envoy, ext_proc
from testbed.policies import resource
from testbed.processes import eventually
from testbed.provider import MockProvider, Reply
from testbed.scorer import RunningScorer, write_yaml
from testbed.sdks import answer_in
from testbed.upstream import EVENTS, Answer, echo

IDA, KEY = "ida@fernmail.net", "Vk7qZr41mTx9"
RESTORE = {"type": "pii", "action": "redact", "scope": ["prompt", "tool_results"], "restore": True}
SECRETS = {"type": "secrets", "action": "redact", "scope": ["prompt"]}
QUOTING = {"type": "not-regex", "mode": "audit", "config": {"pattern": "Mail .+"}}
POLICIES = [
    resource(RESTORE, namespace="restore"),
    resource(RESTORE, SECRETS, QUOTING, namespace="reviewed", capture={"sink": "desk"}),
    resource(RESTORE | {"type": "not-regex", "config": {"pattern": "Hi"}}, namespace="hi"),
]

streamed_or_not = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


@pytest.fixture(scope="module")
def desk():
    with MockProvider() as running:
        running.script(Reply(200, {}))
        yield running


@pytest.fixture(scope="module")
def scorer(tmp_path_factory, collector, desk):
    folder = tmp_path_factory.mktemp("restore")
    policies = write_yaml(folder / "policies.yaml", *POLICIES)
    sinks = write_yaml(folder / "sinks.yaml", {"sinks": {"desk": {"endpoint": desk.url}}})
    with RunningScorer("--policy", policies, "--providers", sinks, env=collector.env()) as scorer:
        yield scorer


@pytest.fixture(scope="module")
def envoy(tmp_path_factory, scorer, running_upstream):
    variants = {"duplex": ext_proc(), "buffered": ext_proc(processing_mode=BUFFERED)}
    namespaces = [policy["metadata"]["namespace"] for policy in POLICIES]
    with Envoy(tmp_path_factory.mktemp("envoy"), scorer, running_upstream, variants, namespaces) as envoy:
        yield envoy


def arguments_in(format, final):
    if format == "anthropic":
        return final.content[-1].input
    call = final.choices[0].message.tool_calls[0].function if format == "chat" else final.output[-1]
    return json.loads(call.arguments)


@streamed_or_not
@pytest.mark.parametrize("mode", ["duplex", "buffered"])
@pytest.mark.parametrize("format", bodies.PATHS)
def test_the_provider_sees_masks_and_the_client_values(envoy, upstream, sdks, format, mode, stream):
    upstream.reply = lambda seen: echo(seen, reasoning="To [EMAIL_1]?", tool=("send", '{"to": "[EMAIL_1]"}'))
    final = sdks.ask(envoy.url(mode, "restore"), format, f"Mail {IDA} now.", stream=stream)
    assert sdks.heard == answer_in(format, final) == f"Mail {IDA} now."
    assert arguments_in(format, final) == {"to": IDA}
    assert b"Mail [EMAIL_1] now." in upstream.seen[0].body


@streamed_or_not
@pytest.mark.parametrize("dialect", dialects.BY_SDK, ids=dialects.name_of)
def test_a_value_is_put_back_in_the_other_formats(envoy, upstream, dialect, stream):
    if isinstance(dialect, dialects.Converse | dialects.AnthropicOnBedrock):
        with pytest.raises(dialect.errors, match="cannot be rewritten"):  # Its signature covers the request.
            next(dialect.ask(envoy.url("duplex", "hi"), stream))
        return
    upstream.reply = lambda _: dialect.reply("You said [REDACTED_1].", stream=stream)
    assert "".join(dialect.ask(envoy.url("duplex", "hi"), stream)) == "You said Hi."


def test_a_large_request_is_restored_from(envoy, upstream, sdks):
    upstream.reply = echo
    text = f"{'Lorem ipsum. ' * 30_000}{IDA}"
    sdks.ask(envoy.url("duplex", "restore"), "chat", text)
    assert sdks.heard == text and IDA.encode() not in upstream.seen[0].body


def test_a_score_request_with_the_clients_own_request_gets_the_values(scorer):
    fields = {"namespace": "restore", "request": {"messages": [{"role": "user", "content": "Hi. " * 99_000 + IDA}]}}
    fields["response"] = bodies.body("chat", "To [EMAIL_1].")
    for decision in scorer.client().score(**fields).to_dict(), scorer.post(json=fields).json():
        assert (decision["verdict"], decision["reason_code"]) == ("redact", "ok")
        assert decision["response"] == bodies.body("chat", f"To {IDA}.")


def test_a_client_generates_and_guards_with_values(scorer):
    client, asked = scorer.client(), {"namespace": "restore"}
    assert (
        client.generate(lambda messages: messages[0]["content"][:12], question=f"To {IDA}", **asked).text == f"To {IDA}"
    )
    messages = client.admit(question=IDA, **asked)
    assert "".join(client.guard(["To [EMA", "IL_1]."], messages=messages, **asked)) == f"To {IDA}."


def test_no_span_log_or_sink_gets_a_value(envoy, scorer, upstream, sdks, collector, desk):
    upstream.reply, text = echo, f"Mail {IDA} that DB_PASSWORD={KEY}"
    sdks.ask(envoy.url("duplex", "reviewed"), "chat", text)
    assert sdks.heard == f"Mail {IDA} that DB_PASSWORD=[REDACTED]"
    scorer.client().score(namespace="reviewed", question=text, output="Mail [EMAIL_1]", id="whole")
    scorer.client().score(namespace="reviewed", question=text, response="<html>")
    eventually(lambda: len(desk.calls) == 4 and "whole" in str(collector.spans))
    outside = str([call.body for call in desk.calls]) + str(collector.spans) + scorer.log
    assert "fernmail" not in outside and KEY not in outside
    assert all("Mail [EMAIL_1] that" in str(call.body) for call in desk.calls)


@pytest.mark.parametrize("format", bodies.PATHS)
def test_a_value_is_delivered_while_the_provider_is_still_writing(envoy, upstream, sdks, format):
    def pausing():
        events = bodies.events(format, ["To [EM", "AIL_", "1]. ", "And so on."])
        pause = next(at for at, event in enumerate(events) if b"And so on." in event)
        yield from events[:pause]
        eventually(lambda: sdks.heard == f"To {IDA}. ")
        yield from events[pause:]

    upstream.reply = lambda _: Answer(pausing(), headers=EVENTS)
    sdks.ask(envoy.url("duplex", "restore"), format, IDA, stream=True)
    assert sdks.heard == f"To {IDA}. And so on."
