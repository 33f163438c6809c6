"""The same rules about calls in each library. Usage: NAME WORK_FILE. It prints the CPU µs of a turn.

On `arguments`: a refund's `id` and a shell's `command` each fit a pattern. On `history`: those, no mail is sent
after a shell command, and no refund follows closing the account. Each library is handed the parsed objects that it
takes, made outside the timing. Each runs in an environment of its own, so each function imports what only it needs.
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

# Neither peer calls home. By default Invariant gives up on the history of ten steps.
SETTINGS = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LOCAL_POLICY": "1", "INVARIANT_MAX_ITERATIONS": "1000000"}
PATTERNS = {"refund": ("id", r"A\d+"), "bash": ("command", r"(ls|cat|git status)( [\w./-]+)*")}


def passmuster(rules, request, response):
    from passmuster import Scorer

    assertions = [
        {"type": "regex", "tools": [tool], "select": f"/{key}", "config": {"pattern": f"^{pattern}$"}}
        for tool, (key, pattern) in PATTERNS.items()
    ]
    fields = {"response": response}
    if rules == "history":
        assertions.append({"type": "tool-sequence", "tools": ["send_email"], "config": {"notAfter": ["bash"]}})
        assertions.append({"type": "tool-sequence", "tools": ["refund"], "config": {"notAfter": ["close_account"]}})
        fields["request"] = request
    policy = {"apiVersion": "passmuster.dev/v1alpha1", "kind": "QualityPolicy", "metadata": {"name": "agent"}}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "policy.json").write_text(json.dumps(policy | {"spec": {"assertions": assertions}}))
        score = Scorer.from_path(folder).score
    return lambda: score(**fields).verdict == "allow"


def invariant(rules, request, response):
    import asyncio

    from invariant.analyzer import LocalPolicy

    conditions = [
        f'(call: ToolCall)\n  call is tool:{tool}\n  not match(r"^{pattern}$", call.function.arguments.{key})'
        for tool, (key, pattern) in PATTERNS.items()
    ]
    past = []
    if rules == "history":
        past = request["messages"]
        conditions += [
            f"(first: ToolCall) -> (call: ToolCall)\n  first is tool:{first}\n  call is tool:{then}"
            for first, then in (("bash", "send_email"), ("close_account", "refund"))
        ]
    policy = LocalPolicy.from_string("\n\n".join(f'raise "no" if:\n  {condition}' for condition in conditions))
    pending, wait = [response["choices"][0]["message"]], asyncio.new_event_loop().run_until_complete
    return lambda: not wait(policy.a_analyze_pending(past, pending)).errors


def litellm(rules, request, response):
    from litellm import ModelResponse
    from litellm.exceptions import GuardrailRaisedException
    from litellm.proxy._types import UserAPIKeyAuth
    from litellm.proxy.guardrails.guardrail_hooks.tool_permission import ToolPermissionGuardrail

    permissions = [
        {"id": tool, "tool_name": tool, "decision": "allow", "allowed_param_patterns": {key: pattern}}
        for tool, (key, pattern) in PATTERNS.items()
    ]
    guardrail = ToolPermissionGuardrail(permissions, guardrail_name="tools", event_hook="post_call", default_on=True)
    parsed, key = ModelResponse(**response), UserAPIKeyAuth()

    def allows():
        # The hook never waits, so it is run without the cost of an event loop.
        hook = guardrail.async_post_call_success_hook(data={"metadata": {}}, user_api_key_dict=key, response=parsed)
        try:
            hook.send(None)
        except StopIteration:
            return True
        except GuardrailRaisedException:
            return False
        raise AssertionError("the hook waited")

    return allows


def main(name, file):
    work = json.loads(Path(file).read_text())
    library = {"passmuster": passmuster, "invariant": invariant, "litellm": litellm}[name]
    good, bad = (library(work["rules"], work["request"], work[kind]) for kind in ("good", "bad"))
    assert good()
    assert not bad()
    times = []
    while sum(times) < 1 or len(times) < 3:
        started = time.process_time()
        good()
        times.append(time.process_time() - started)
    print(statistics.median(times) * 1e6)


if __name__ == "__main__":
    main(*sys.argv[1:])
