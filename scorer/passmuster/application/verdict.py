"""A decision as an application gets it, from a `Scorer` or a `Client`."""

from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from passmuster.application.client import RemoteDecision
    from passmuster.engine.decision import Decision

AnyDecision: TypeAlias = "Decision | RemoteDecision"


class WithheldError(Exception):
    """A policy leaves nothing to deliver. The message is safe to show to a user, and the decision is not."""

    def __init__(self, decision: AnyDecision) -> None:
        super().__init__(decision)
        self.decision = decision

    def __str__(self) -> str:
        return f"withheld by a quality policy: {self.decision.reason_code} (decision {self.decision.id})"
