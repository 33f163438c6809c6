"""Starting each contender, and timing it on some replies."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import orjson

from benchmarks import workload
from benchmarks.load import cpu_seconds, drive
from passmuster.v1.scorer_pb2 import Decision, ScoreRequest
from testbed import promptfoo
from testbed.processes import Process, free_port
from testbed.scorer import RunningScorer
from testbed.tools import ROOT, python_environment, tool

HERE = Path(__file__).parent
GUARDRAILS_VERSION = "0.11.0"

FLOOR, IN_PROCESS = "By hand (the floor)", "`Scorer.score`"
PROMPTFOO, GUARDRAILS, OPA = f"promptfoo {promptfoo.VERSION}", f"guardrails-ai {GUARDRAILS_VERSION}", "OPA 1.17 server"
PROMPTFOO_TUNED, GUARDRAILS_TUNED = "promptfoo, tuned", "guardrails-ai, tuned"
SCORE, SCORE_MANY, POST = "`Score`", "`ScoreMany`", "`POST /v1/score`"
EMPTY = {"threads": "Empty grpcio call, threaded", "aio": "Empty grpcio call, aio"}

_HAN = "\u4e00-\u9fff"
WORK = {
    "required": workload.REQUIRED.lower(),
    "phrases": workload.PHRASES,
    "email": workload.EMAIL,
    "card": workload.CARD,
    # It stops at the last word needed, as passmuster does, and a Han character is a word.
    "words": rf"^\s*(?:[{_HAN}]\s*|[^\s{_HAN}]+(?:\s+|[{_HAN}]\s*|$)){{{workload.MIN_WORDS}}}",
    "min_words": workload.MIN_WORDS,
    "max_length": workload.MAX_LENGTH,
    "schema": workload.SCHEMA,
}


class Outcome(NamedTuple):
    cpu_seconds: float
    allowed: list[bool] | None
    """For each call. None from a contender that judges nothing."""


class Worker:
    """A library in a process of its own, with no network. It times itself, and speaks a line of JSON at a time."""

    turn_length = 1

    def __init__(self, stack, *command, env=None):
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT, "env": os.environ | (env or {})}
        self._process = stack.enter_context(subprocess.Popen([*promptfoo.OFFLINE, *command], **options))

    def run(self, replies, calls):
        self._process.stdin.write(orjson.dumps({"replies": replies, "calls": calls}) + b"\n")
        self._process.stdin.flush()
        return Outcome(**orjson.loads(self._process.stdout.readline()))


@dataclass
class Server:
    process: Process
    address: str
    path: str
    encode: Callable[[str], bytes]
    verdicts: Callable[[list[bytes]], list[bool]] | None = None
    turn_length: int = 5
    """Longer than a library's, so that what is measured is steady load and not its first moments."""

    def run(self, replies, calls):
        bodies, pid = list(map(self.encode, replies)), self.process.popen.pid
        before = cpu_seconds(pid)
        answers = drive(self.address, self.path, bodies, calls).replies
        spent = cpu_seconds(pid) - before
        if None in answers:
            sys.exit(f"a call to {self.path} failed:\n{self.process.log[-2000:]}")
        return Outcome(spent, self.verdicts and self.verdicts(answers))


def start(stack):
    """Each contender by name, running until the stack is closed."""
    guardrails = python_environment(f"guardrails-ai=={GUARDRAILS_VERSION}", "jsonschema-rs", "google-re2", "orjson")
    node, package, opa = tool("node"), promptfoo.package(), tool("opa")
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    policy, work = workload.write_policy(folder), json.dumps(WORK)
    script = (node, HERE / "promptfoo.mjs", package, work)
    library = ("-m", "benchmarks.peers.libraries")

    # Children inherit the core that this process is on when it starts them.
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[-1:])
    running = {
        FLOOR: Worker(stack, sys.executable, *library, "by_hand", work),
        IN_PROCESS: Worker(stack, sys.executable, *library, "passmuster", json.dumps(str(policy))),
        PROMPTFOO: Worker(stack, *script, "plain", env=promptfoo.environment(folder)),
        PROMPTFOO_TUNED: Worker(stack, *script, "tuned", env=promptfoo.environment(folder)),
        GUARDRAILS: Worker(stack, guardrails / "bin" / "python", *library, "guardrails", work),
        GUARDRAILS_TUNED: Worker(stack, guardrails / "bin" / "python", *library, "guardrails_tuned", work),
        **_passmuster(stack, policy),
        OPA: _opa(stack, opa, folder),
        **{name: _empty(stack, style) for style, name in EMPTY.items()},
    }
    os.sched_setaffinity(0, cores[:-1] or cores)
    return running


def _passmuster(stack, policy):
    def message(reply):
        return ScoreRequest(output=reply).SerializeToString()

    def from_messages(answers):
        # On a stream, a large reply is overtaken by those behind it.
        decisions = sorted(map(Decision.FromString, answers), key=lambda decision: decision.index)
        return [decision.verdict == "allow" for decision in decisions]

    def from_json(answers):
        return [orjson.loads(answer)["verdict"] == "allow" for answer in answers]

    scorer = stack.enter_context(RunningScorer("--policy", policy))
    return {
        SCORE: Server(scorer, scorer.grpc, "/passmuster.v1.Scorer/Score", message, from_messages),
        SCORE_MANY: Server(scorer, scorer.grpc, "/passmuster.v1.Scorer/ScoreMany", message, from_messages),
        POST: Server(scorer, scorer.http, "/v1/score", lambda reply: orjson.dumps({"output": reply}), from_json),
    }


def _opa(stack, opa, folder):
    port, data = free_port(), folder / "work.json"
    data.write_text(json.dumps({"work": WORK}))
    flags = (
        "--addr",
        f"127.0.0.1:{port}",
        "--log-level=error",
        "--skip-version-check",
        "--optimize-store-for-read-speed",
    )
    # With a heap this small, Go's default would have it collect garbage every few calls.
    command = Process(opa, "run", "--server", *flags, HERE / "policy.rego", data, env={"GOGC": "800"})
    process = stack.enter_context(command)
    process.wait_for_port(port)
    return Server(
        process,
        f"127.0.0.1:{port}",
        "/v1/data/replies/failed",
        lambda reply: orjson.dumps({"input": {"output": reply}}),
        lambda answers: [orjson.loads(answer)["result"] == [] for answer in answers],
    )


def _empty(stack, style):
    port = free_port()
    process = stack.enter_context(Process(sys.executable, HERE / "empty_grpc.py", style, f"127.0.0.1:{port}"))
    process.wait_for_port(port)
    return Server(process, f"127.0.0.1:{port}", "/passmuster.v1.Scorer/Score", lambda reply: b"", turn_length=1)
