"""Who may call the playground, and what a call cannot make it do."""

import http.client
import json

import httpx
import pytest
from click.testing import CliRunner

from passmuster.cli.main import main
from testbed.provider import MockProvider


def own_headers(server):
    return {"Origin": f"http://127.0.0.1:{server.server_port}", "Authorization": f"Bearer {server.token}"}


def call(server, action, body=None, headers=None):
    url = f"http://127.0.0.1:{server.server_port}/api/{action}"
    return httpx.post(url, json=body or {}, headers=own_headers(server) if headers is None else headers)


def draft(server, *assertions):
    return {"opened": call(server, "open").json()["opened"], "rows": [{"assertion": one} for one in assertions]}


@pytest.mark.parametrize(
    "change",
    [
        {"Authorization": None},
        {"Authorization": "Bearer guess"},
        {"Origin": None},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.test:{port}", "Origin": "http://rebound.test:{port}"},
    ],
)
def test_only_its_own_page_can_call_it(serve, policy, change):
    server = serve(policy)
    headers = {
        key: value.format(port=server.server_port) for key, value in (own_headers(server) | change).items() if value
    }
    refused = call(server, "open", headers=headers)
    assert (refused.status_code, "has-source" in refused.text) == (403, False)
    assert "has-source" in call(server, "open").text


def test_it_serves_its_own_files_only_and_under_a_strict_policy(serve, policy):
    server = serve(policy)
    assert server.server_address[0] == "127.0.0.1"
    assert server.token != serve(policy).token
    page = httpx.get(server.url)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert server.token not in page.text
    assert httpx.get(server.url, headers={"Host": "rebound.test"}).status_code == 403
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request("GET", "/../server.py")
    assert connection.getresponse().status == 404


def test_inline_code_is_never_run(serve, policy, tmp_path):
    with MockProvider() as hook:
        server, mark = serve(policy), tmp_path / "ran"
        python = {"type": "python", "config": {"code": f"open({str(mark)!r}, 'w').close() or True"}}
        body = draft(server, python, {"type": "webhook", "config": {"url": hook.url}})
        (judged,) = call(server, "check", body | {"inputs": [{"output": "a"}], "models": True}).json()["judged"]
    assert [result["outcome"] for result in judged["results"].values()] == ["fail", "fail"]
    assert (mark.exists(), hook.calls) == (False, [])


def test_a_file_that_the_page_names_is_not_read_nor_saved_to_be_read(serve, policy, monkeypatch):
    monkeypatch.chdir(policy.parent)
    policy.with_name("other.json").write_text('{"const": "private"}')
    server, before = serve(policy), policy.read_text()
    body = draft(server, {"type": "json-schema", "config": {"schema": {"$ref": "./other.json"}}})
    assert "leaves the schema" in call(server, "check", body | {"inputs": []}).json()["rows"][0]["problem"]
    assert call(server, "save-policy", body).status_code == 400
    assert policy.read_text() == before


def test_a_policy_that_names_a_sink_needs_no_providers_file(serve, policy):
    policy.write_text(policy.read_text() + "    notify: support-desk\n")
    server = serve(policy)
    body = draft(server, {"type": "is-json"}) | {"inputs": [{"output": "a"}]}
    assert call(server, "check", body).json()["judged"][0]["verdict"] == "fallback"


def test_a_test_never_replaces_another(serve, policy):
    server = serve(policy)
    first, second = (
        draft(server) | {"test": {"name": "a", "input": {"output": text}, "expected": {"verdict": "allow"}}}
        for text in ("first", "second")
    )
    assert call(server, "save-test", first).is_success
    assert "exists already" in call(server, "save-test", second).json()["error"]
    assert "first" in (policy.parent / "tests" / "a.yaml").read_text()


@pytest.mark.parametrize(
    ("action", "body", "why"),
    [
        ("check", [1], "must be a mapping"),
        ("preview", {"opened": "other", "rows": []}, "out of date"),
        ("ask", {"provider": "absent", "prompt": "a", "input": {}}, "no provider 'absent' is declared"),
        ("ask", {"provider": "absent", "prompt": "{{a}}", "input": {}}, "'a' is missing"),
        ("read-table", {"name": "a.xlsx", "content": "", "variables": []}, "save the sheet as CSV"),
        ("save-test", {"opened": "a", "test": {"input": {"outptu": "a"}}}, "did you mean 'output'"),
    ],
)
def test_a_bad_call_names_its_cause(serve, policy, action, body, why):
    server = serve(policy)
    draft = {"opened": call(server, "open", {}).json()["opened"], "rows": []}
    reply = call(server, action, draft | body if action == "ask" else body)
    assert (reply.status_code, why in reply.json()["error"]) == (400, True), reply.text


def test_an_oversized_call_is_refused_before_it_is_read(serve, policy):
    server = serve(policy)
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request("POST", "/api/check", headers=own_headers(server) | {"Content-Length": str(2**30)})
    assert "32 MiB" in json.load(connection.getresponse())["error"]


def test_a_port_in_use_or_a_broken_policy_stops_the_command(serve, policy):
    taken = CliRunner().invoke(main, ["playground", "-p", policy, "--port", serve(policy).server_port])
    assert (taken.exit_code, "cannot listen" in taken.stderr) == (2, True)
    policy.write_text(policy.read_text().replace("length", "lenght"))
    broken = CliRunner().invoke(main, ["playground", "-p", policy])
    assert (broken.exit_code, "did you mean 'length'" in broken.stderr) == (2, True)
