"""The package works away from the checkout, with only its own dependencies."""

import json
import re
import shutil
import sys
from pathlib import Path

import httpx
import pytest

from testbed.policies import resource
from testbed.processes import Process, run
from testbed.tools import ROOT, TOOLS

UV = TOOLS / "uv" / "bin" / "uv"


def wheel(folder):
    run(UV, "build", "--quiet", "--out-dir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


def files_under(folder):
    """Those of our two packages, with their weights, templates and scripts."""
    return {path.relative_to(folder) for path in folder.glob("passmuster*/**/*.*") if path.suffix != ".pyc"}


def git_url(folder):
    copy = folder / "repository"
    for name in ("scorer", "operator"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    git = ("git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for command in (("init", "--quiet"), ("add", "."), ("commit", "--quiet", "--message", "test")):
        run(*git, *command)
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_is_whole_and_does_the_main_jobs(source, tmp_path, monkeypatch):
    locked = tmp_path / "locked.txt"
    run(UV, "export", "--project", ROOT, "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", "-o", locked)
    run(UV, "venv", "--quiet", "--python", sys.executable, tmp_path / "env")
    run(UV, "pip", "install", "--quiet", "--python", tmp_path / "env", "--constraint", locked, source(tmp_path))
    passmuster = tmp_path / "env" / "bin" / "passmuster"
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / "quickstart", tmp_path / "pack"))

    (installed,) = tmp_path.glob("env/lib/*/site-packages")
    assert files_under(ROOT / "scorer") | files_under(ROOT / "operator") <= files_under(installed)
    assert run(passmuster, "test").endswith(" 0 failed\n")
    for command in re.findall(r"(?m)^  ([a-z]+)  ", run(passmuster, "--help")):
        assert f"passmuster {command}" in run(passmuster, command, "--help")
    with Process(passmuster, "serve", "--policy", ".", "--grpc", "0", "--http", "0") as scorer:
        address = scorer.wait_until(lambda: re.search(r"HTTP on ([\d.:]+)", scorer.log))[1]
        scorer.wait_until(lambda: httpx.get(f"http://{address}/readyz").is_success)
        assert httpx.post(f"http://{address}/v1/score", json={"output": ""}).json()["verdict"] != "allow"

    Path("lenient.yaml").write_text(json.dumps(resource({"type": "pii", "mode": "audit"})))
    assert "fail    pii (audit)" in run(passmuster, "check", "-p", "lenient.yaml", "Ask ann@shop.example.org")
    Path("answers.csv").write_text("output\nAsk ann@shop.example.org\n")
    run(passmuster, "batch", "-p", "lenient.yaml", "answers.csv", "-o", "report.html")
    assert "holds an email address" in Path("report.html").read_text()
    with Process(passmuster, "playground", "-p", "lenient.yaml") as playground:
        origin, token = playground.wait_until(lambda: re.search(r"(http://[\d.:]+)/#(\S+)", playground.log)).groups()
        assets = re.findall(r'"(\w+\.(?:css|js))"', httpx.get(origin).text)
        assert assets and all(httpx.get(f"{origin}/{asset}").is_success for asset in assets)
        opened = httpx.post(
            f"{origin}/api/open", json={}, headers={"Origin": origin, "Authorization": f"Bearer {token}"}
        )
        assert "pii" in opened.json()["assertions"]
