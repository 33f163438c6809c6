"""What can become of a response, and which of two outcomes is the stricter."""

from typing import Literal

Mode = Literal["enforce", "audit", "shadow"]
Severity = Literal["critical", "warning", "info"]
Outcome = Literal["pass", "fail", "error", "skipped"]
Verdict = Literal["allow", "redact", "block", "fallback", "escalate"]
Action = Literal["allow", "redact", "fallback", "retry", "escalate", "block"]
"""What a policy does. `retry` is the verdict `escalate`, with a flag."""

# A plain escalation outranks a retry, as it asks for a person.
STRICTNESS: dict[Action, int] = {"allow": 0, "redact": 1, "fallback": 2, "retry": 3, "escalate": 4, "block": 5}


def verdict_of(action: Action) -> Verdict:
    return "escalate" if action == "retry" else action


def withholds(verdict: str) -> bool:
    """Whether the client loses the model's answer under this verdict or action. Under `redact` it gets it masked."""
    return verdict != "allow" and verdict != "redact"
