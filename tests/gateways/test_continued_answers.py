"""An answer that the SDK fetches in several calls is judged as the one answer that the application gets."""

import base64
import json

import anthropic
import httpx
import pytest
from google import genai
from hypothesis import given
from hypothesis import strategies as st

from passmuster.formats.continued import carrying, earlier_part, providers_token
from testbed import bodies, policies
from testbed.envoy import BUFFERED, Envoy, ext_proc
from testbed.upstream import EVENTS, Answer

each_mode = pytest.mark.parametrize("mode", ["duplex", "buffered"])
streamed_or_not = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
FILLER = "The shop opens at nine and closes at six. " * 8


@pytest.fixture(scope="module")
def envoy(tmp_path_factory, scorer, running_upstream, namespaces):
    variants = {"duplex": ext_proc(), "buffered": ext_proc(processing_mode=BUFFERED)}
    with Envoy(tmp_path_factory.mktemp("envoy"), scorer, running_upstream, variants, namespaces) as envoy:
        yield envoy


def gemini_in_parts(*parts):
    """It knows only its own tokens, and escapes their padding as Google does."""

    def reply(seen):
        number = int(base64.urlsafe_b64decode(seen.json.get("continuationToken", "MA==")))
        ending = {"finishReason": "STOP"}
        if number + 1 < len(parts):
            token = base64.b64encode(b"%d" % (number + 1)).decode()
            ending = {"finishReason": "CONTINUATION", "continuationToken": token}
        streamed = "stream" in seen.path
        texts = [parts[number][:-2], parts[number][-2:]] if streamed else [parts[number]]
        candidates = [{"content": {"role": "model", "parts": [{"text": text}]}} for text in texts]
        candidates[-1] |= ending
        chunks = [json.dumps({"candidates": [one]}).replace("=", "\\u003d").encode() for one in candidates]
        return Answer([b"data: %s\n\n" % chunk for chunk in chunks], headers=EVENTS) if streamed else Answer(chunks[0])

    return reply


def ask_gemini(url, stream):
    with genai.Client(api_key="test", http_options={"base_url": url}) as client:
        asked = {"model": "model-1", "contents": "Hi", "config": {"automatic_function_calling": {"disable": True}}}
        models = client.models
        for chunk in models.generate_content_stream(**asked) if stream else [models.generate_content(**asked)]:
            yield chunk.text or ""


@each_mode
@streamed_or_not
class TestGemini:
    def test_json_in_three_parts_is_judged_whole(self, envoy, upstream, mode, stream):
        upstream.reply = gemini_in_parts('{"opens": ', '"at nine", "clo', 'ses": "六点"}')
        assert json.loads("".join(ask_gemini(envoy.url(mode, "json"), stream))) == {
            "opens": "at nine",
            "closes": "六点",
        }
        upstream.reply = gemini_in_parts('{"opens": ', '"at nine"')
        with pytest.raises(genai.errors.APIError, match="is_json"):
            list(ask_gemini(envoy.url(mode, "json"), stream))

    @pytest.mark.parametrize("namespace", ["block", "mask"])
    def test_a_phrase_across_the_join_is_withheld(self, envoy, upstream, mode, stream, namespace):
        upstream.reply, heard = gemini_in_parts(f"{FILLER}It sells black ", f"walnut cake. {FILLER}"), []
        with pytest.raises(genai.errors.APIError, match="ban"):
            heard.extend(ask_gemini(envoy.url(mode, namespace), stream))
        assert "walnut" not in "".join(heard)

    def test_each_part_is_masked(self, envoy, upstream, mode, stream):
        upstream.reply = gemini_in_parts("Try black walnut cake, ", "or black walnut pie.")
        assert "".join(ask_gemini(envoy.url(mode, "mask"), stream)) == "Try lemon cake, or lemon pie."


def test_an_audit_leaves_the_token_alone(envoy, upstream):
    upstream.reply = gemini_in_parts("It sells black ", "walnut cake.")
    got = httpx.post(f"{envoy.url('duplex', 'audit')}/v1beta/models/m:generateContent", json={"contents": []})
    assert got.json()["candidates"][0]["continuationToken"] == "MQ=="


def claude_in_parts(*parts):
    def reply(seen):
        number = int(seen.json["resumption"].get("token") or 0)
        body = bodies.body("anthropic", parts[number])
        if number + 1 < len(parts):
            details = {"type": "server_timeout", "resumption": {"type": "available", "token": str(number + 1)}}
            body |= {"stop_reason": "server_timeout", "stop_details": details}
        return Answer(json.dumps(body).encode())

    return reply


def ask_claude(url):
    settings = {"api_key": "test", "max_retries": 0, "middleware": [anthropic.BetaAutoResumeMiddleware(max_resumes=3)]}
    with anthropic.Anthropic(base_url=url, **settings) as client:
        asked = {"model": "model-1", "max_tokens": 100, "messages": [{"role": "user", "content": "Hi"}]}
        return "".join(block.text for block in client.beta.messages.create(**asked).content)


def test_a_turn_that_anthropic_resumes_is_judged_whole(envoy, upstream):
    upstream.reply = claude_in_parts('{"opens":', ' "at', ' nine"}')
    assert json.loads(ask_claude(envoy.url("duplex", "json"))) == {"opens": "at nine"}
    upstream.reply = claude_in_parts("It sells black", " walnut cake.")
    with pytest.raises(anthropic.APIStatusError, match="ban"):
        ask_claude(envoy.url("duplex", "block"))


def test_a_part_whose_beginning_is_not_known_is_read_only_by_checks_that_forbid():
    judge = policies.scorer({"type": "is-json"}, {"type": "not-contains", "config": {"value": "walnut"}})
    request = {"contents": [], "continuationToken": "MQ=="}
    for said, verdict in (('"at nine"}', "allow"), ('"walnut"}', "block")):
        response = {"candidates": [{"content": {"parts": [{"text": said}]}, "finishReason": "STOP"}]}
        assert judge.score(response=response, request=request).verdict == verdict
    assert judge.score(response=bodies.body("chat", '"at nine"}'), request=request).verdict == "block"


@given(st.binary(min_size=1), st.text())
def test_a_token_gives_back_what_was_put_in_it(secret, answer):
    token, call = base64.b64encode(secret).decode(), {"continuationToken": "page 2"}
    carried = json.loads(carrying(json.dumps({"args": call, "continuationToken": token}).encode(), token, answer))
    assert (providers_token(carried["continuationToken"]), earlier_part(carried).text) == (token, answer)
    assert carried["args"] == call
