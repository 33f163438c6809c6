"""The clients in examples/. Compiling gRPC for Go takes a minute, so this is for `make test-clients`."""

import json
import os
import shutil

import pytest

from testbed.processes import run
from testbed.scorer import RunningScorer
from testbed.tools import ROOT, TOOLS, installed, npm_project, tool

pytestmark = pytest.mark.timeout(1800)

PRINTED = "redact Write to [EMAIL].\n"
GO_PACKAGES = (
    *("protoc-gen-go", "protoc-gen-go-grpc", "golang-google-grpc-dev", "golang-google-protobuf-dev"),
    "golang-github-golang-protobuf-1-5-dev",
    *("golang-google-genproto-dev", "golang-golang-x-net-dev", "golang-golang-x-sys-dev", "golang-golang-x-text-dev"),
)


@pytest.fixture(scope="module")
def scorer():
    with RunningScorer("--policy", ROOT / "examples/tour/policy.yaml") as scorer:
        yield scorer


def copy_of(language, tmp_path):
    shutil.copytree(ROOT / "proto", tmp_path / "proto")
    return shutil.copytree(ROOT / "examples/clients" / language, tmp_path / "examples/clients" / language)


def on_path(*folders):
    return {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}


def test_typescript(scorer, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := copy_of("typescript", tmp_path))
    wanted = json.loads((folder / "package.json").read_text())["dependencies"]
    (folder / "node_modules").symlink_to(npm_project(*map("@".join, wanted.items())) / "node_modules")
    env = on_path(folder / "node_modules/.bin", tool("node").parent) | {"SCORER": scorer.grpc}
    assert run("sh", "-ec", "buf generate; node score.ts", env=env) == PRINTED


def unpack_go_packages(prefix):
    """From Debian 13, so that no Go module proxy is needed. Nothing is installed on the machine."""
    keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (prefix / "sources.list").write_text(f"deb [signed-by={keyring}] http://deb.debian.org/debian trixie main\n")
    (prefix / "lists").mkdir()
    folders = {"Etc::sourcelist": "sources.list", "Etc::sourceparts": "none", "State::lists": "lists", "Cache": "."}
    apt = ["apt-get", *(f"-oDir::{name}={prefix / path}" for name, path in folders.items())]
    run(*apt, "update")
    run("env", "-C", prefix, *apt, "download", *GO_PACKAGES)
    for package in prefix.glob("*.deb"):
        run("dpkg", "--extract", package, prefix)


def test_go(scorer, tmp_path, monkeypatch):
    debian = installed("debian", GO_PACKAGES, unpack_go_packages)
    (tmp_path / "src").mkdir()
    monkeypatch.chdir(folder := copy_of("go", tmp_path))
    env = on_path(debian / "usr/bin", tool("go").parent, tool("buf").parent) | {"SCORER": scorer.grpc}
    run("buf", "generate", env=env)
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "src/example"))
    paths = {"GOPATH": f"{tmp_path}:{debian}/usr/share/gocode", "GOCACHE": str(TOOLS / "go-cache")}
    assert run("go", "run", ".", env=env | paths | {"GO111MODULE": "off", "CGO_ENABLED": "0"}) == PRINTED
