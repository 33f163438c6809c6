"""The error that stands in for an answer."""

from passmuster.engine.result import AnyDecision


class WithheldError(Exception):
    """A policy leaves nothing to deliver. The message is safe to show to a user, and the decision is not."""

    def __init__(self, decision: AnyDecision) -> None:
        super().__init__(decision)
        self.decision = decision

    def __str__(self) -> str:
        return f"withheld by a quality policy: {self.decision.reason_code} (decision {self.decision.id})"
