import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from passmuster import limits
from passmuster.errors import CheckError
from passmuster.inference.providers import client as providers
from passmuster.inference.providers import usage
from passmuster.inference.providers.client import ProviderClient, url_for
from passmuster.outside.declarations import Provider
from testbed.processes import eventually, free_port
from testbed.provider import MockProvider, Reply, agreeable, completion, hang, moderation

HELLO = {"messages": [{"role": "user", "content": "hello"}]}


def client(mock, name="test", **settings):
    return ProviderClient(name, Provider(**{"endpoint": mock.url, "model": "m", **settings}))


@pytest.mark.parametrize(
    ("endpoint", "url"),
    [
        ("http://h:1", "http://h:1/v1/embeddings"),
        ("http://h/v1/", "http://h/v1/embeddings"),
        ("http://h/v1/embeddings", "http://h/v1/embeddings"),
        ("http://h/v1/chat/completions", "http://h/v1/embeddings"),
        ("https://h/deployments/d?api-version=1", "https://h/deployments/d/embeddings?api-version=1"),
    ],
)
def test_an_endpoint_is_a_base_or_a_full_url(endpoint, url):
    assert url_for(endpoint, "embeddings") == url


def test_chat_gives_the_body_model_usage_and_cost_and_is_never_cached(provider, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "k-1\n")
    chat = client(provider, secret_key_ref={"env": "TEST_KEY"}, input_price=2, output_price=8).chat
    chat(HELLO)
    answer = chat(HELLO)
    assert answer.body == completion("You said: hello", "m")
    assert (answer.model, answer.input_tokens, answer.output_tokens, answer.cost_usd) == ("m-001", 10, 5, 60 / 1e6)
    assert [(call.path, call.headers["authorization"]) for call in provider.calls] == [
        ("/v1/chat/completions", "Bearer k-1")
    ] * 2


def test_embeddings_come_back_in_the_order_asked(provider):
    provider.script({"data": [{"index": 1, "embedding": [0, 1]}, {"index": 0, "embedding": [1, 0]}]})
    assert client(provider).embed(["a", "b"])[0] == [[1, 0], [0, 1]]


def test_moderations(provider):
    provider.script(moderation({"hate": 0.9}))
    (found,), _ = client(provider).moderate(["a"])
    assert (found.scores["hate"], found.flagged) == (0.9, {"hate"})


@pytest.mark.parametrize("method", ["embed", "moderate"])
@pytest.mark.parametrize(
    "body",
    [
        b"<html>",
        b"[]",
        {},
        {"data": [], "results": []},
        {"data": [{"embedding": [0, 0]}], "results": [{"category_scores": {}}]},
        {"data": [{"embedding": "AAAA"}], "results": [{"category_scores": {"hate": None}}]},
    ],
)
def test_a_malformed_reply_is_an_error_and_is_not_kept(provider, method, body):
    provider.script(Reply(200, body), agreeable)
    call = getattr(client(provider), method)
    with pytest.raises(CheckError, match="reply is not"):
        call(["a"])
    assert call(["a"])[0]


@pytest.mark.parametrize(("status", "attempts"), [(429, 3), (500, 3), (503, 3), (400, 1), (401, 1), (404, 1)])
def test_retries_are_bounded_and_errors_hold_no_provider_text(provider, status, attempts):
    provider.script(Reply(status))
    with pytest.raises(CheckError, match=f"HTTP {status}") as raised:
        client(provider).chat(HELLO)
    assert len(provider.calls) == attempts
    assert "words" not in str(raised.value)


@pytest.mark.parametrize("header", [lambda: "7", lambda: formatdate(time.time() + 12, usegmt=True)])
def test_retry_after_is_honoured(provider, monkeypatch, header):
    pauses = []
    provider.script(Reply(429, headers={"retry-after": header()}), "ok")
    with monkeypatch.context() as patch:
        patch.setattr(providers, "_pause", pauses.append)
        client(provider).chat(HELLO)
    assert 2 < max(pauses) <= 12
    assert len(provider.calls) == 2


def test_a_retry_after_past_the_deadline_is_not_waited_for(provider):
    provider.script(Reply(429, headers={"retry-after": "3600"}))
    with pytest.raises(CheckError, match="HTTP 429"):
        client(provider).chat(HELLO)
    assert len(provider.calls) == 1


@pytest.mark.parametrize(
    "reply",
    [hang(), Reply(200, "x", {"padding": "x" * 30_000}, trickle_from=0), Reply(200, "x" * 30_000, trickle_from=200)],
    ids=["silent", "trickling headers", "trickling body"],
)
def test_the_timeout_and_the_deadline_bound_the_whole_call(provider, reply):
    provider.script(reply)
    with pytest.raises(CheckError, match="in time"):
        client(provider, timeout_ms=150).chat(HELLO)
    with pytest.raises(CheckError, match="in time"):
        client(provider, timeout_ms=10**7).chat(HELLO, time.monotonic() + 0.15)


def test_a_huge_reply_is_refused(provider):
    provider.script(Reply(200, b" " * (limits.RESPONSE_BYTES + 1)))
    with pytest.raises(CheckError, match="8 MiB"):
        client(provider).chat(HELLO)


def test_redirects_are_not_followed_and_cookies_are_not_kept(provider):
    with MockProvider() as elsewhere:
        provider.script(Reply(307, headers={"location": elsewhere.url, "set-cookie": "a=b"}), "ok")
        with pytest.raises(CheckError, match="redirects"):
            client(provider).chat(HELLO)
        client(provider).chat(HELLO)
        assert not elsewhere.calls
        assert "cookie" not in provider.calls[1].headers


def test_nothing_listening(provider):
    with pytest.raises(CheckError, match="cannot be reached"):
        client(provider, endpoint=f"http://127.0.0.1:{free_port()}").chat(HELLO)


@pytest.mark.parametrize(("key", "message"), [("", "TEST_KEY is not set"), ("a\r\nx: y", "cannot carry")])
def test_a_bad_key_makes_no_call(provider, monkeypatch, key, message):
    monkeypatch.setenv("TEST_KEY", key)
    with pytest.raises(CheckError, match=message):
        client(provider, secret_key_ref={"env": "TEST_KEY"}).chat(HELLO)
    assert not provider.calls


def test_the_cache_never_crosses_providers_models_or_keys(provider, monkeypatch):
    keyed = client(provider, secret_key_ref={"env": "TEST_KEY"})
    for key in ("one", "two", "one"):
        monkeypatch.setenv("TEST_KEY", key)
        for caller in (keyed, client(provider), client(provider, "other"), client(provider, model="n")):
            caller.embed(["a"])
    assert len(provider.calls) == 5


def test_calls_in_flight_are_shared_and_all_is_counted(provider):
    release = threading.Event()
    provider.script(Reply(500), Reply(200, moderation({}) | {"usage": {"prompt_tokens": 3}}, after=release))
    with ThreadPoolExecutor(8) as pool:
        waiting = [pool.submit(client(provider, "counted").moderate, ["a"]) for _ in range(8)]
        eventually(lambda: len(provider.calls) == 2 and all(call.running() for call in waiting))
        release.set()
    assert all(call.result()[0] for call in waiting)
    assert +usage.totals()["counted"] == {"calls": 2, "errors": 1, "cache_hits": 7, "input_tokens": 3}


def test_one_callers_deadline_does_not_fail_another(provider):
    provider.script(hang(), agreeable)
    with ThreadPoolExecutor(1) as pool:
        hasty = pool.submit(client(provider).embed, ["a"], time.monotonic() + 1.5)
        eventually(lambda: provider.calls)
        assert client(provider).embed(["a"])[0]
    assert "in time" in str(hasty.exception())
