"""`tool-sequence`."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Literal, Self

import orjson
from pydantic import Field, model_validator

from passmuster.checks.base import PASS, Build, Check, Finding, Options, assertion_type, skipped
from passmuster.checks.rag.results import is_error
from passmuster.checks.subject import UNSEEN_HISTORY, Subject
from passmuster.checks.variables import quoted
from passmuster.errors import CheckError
from passmuster.exchange.conversation import Conversation, Step, Turn
from passmuster.exchange.response import ToolCall

IfUnseen = Literal["error", "skipped"]


class ToolSequence(Options):
    after: list[str] = Field(
        [], max_length=256, description="Tools that must each have given a result, and not an error. Globs."
    )
    not_after: list[str] = Field([], max_length=256, description="Tools that must not have been called. Globs.")
    max_calls: int | None = Field(
        None, ge=0, description="The most calls in a conversation, of all the assertion's `tools` together."
    )
    max_repeats: int | None = Field(
        None,
        ge=1,
        description="How often a call may be repeated while nothing new comes of any call, or from the user.",
    )
    if_unseen: IfUnseen = Field(
        "error", description="The outcome where history that the provider keeps could change the result."
    )

    @model_validator(mode="after")
    def _has_a_rule(self) -> Self:
        if not (self.after or self.not_after or self.max_calls is not None or self.max_repeats):
            raise ValueError("set at least one of `after`, `notAfter`, `maxCalls` and `maxRepeats`")
        return self

    def cost(self) -> int:
        return 0


@assertion_type("tool-sequence", ToolSequence, kind="call")
def tool_sequence(config: ToolSequence, build: Build) -> Check:
    """The call comes at a point of the conversation where it may, and not too often.

    Earlier calls of the same turn count as made, but have no result yet.
    """
    counted = build.tools or ["*"]

    def check(subject: Subject) -> Finding:
        call, conversation = subject.call, subject.exchange.conversation
        assert call, "it runs on calls"
        names = [step.call.name for step in conversation.steps]
        names += [earlier.name for earlier in subject.earlier_calls if earlier.name]
        for pattern in config.not_after:
            if matching(names, [pattern]):
                return Finding(0.0, f"it may not come after a call of {quoted(pattern)}")
        if config.max_calls is not None and sum(map(matching(names, counted).__contains__, names)) >= config.max_calls:
            return Finding(0.0, f"it is past the limit of {config.max_calls} in a conversation")
        # More history could only add calls, so the failures above stand. A pass might not.
        is_open = bool(config.not_after) or config.max_calls is not None
        if config.max_repeats:
            steps, user_is_seen = _since_the_user(conversation)
            if _repeats_too_often(subject, call, steps, config.max_repeats):
                return Finding(0.0, f"it is repeated past the limit of {config.max_repeats}, with nothing new between")
            is_open |= not user_is_seen
        for pattern in config.after:
            wanted = matching(names, [pattern])
            if not any(step.call.name in wanted and succeeded(step) for step in reversed(conversation.steps)):
                if not conversation.is_partial:
                    return Finding(0.0, f"it needs a result of {quoted(pattern)} first")
                is_open = True
        if is_open and conversation.is_partial:
            return undecided(UNSEEN_HISTORY, config.if_unseen)
        return PASS

    return check


def undecided(reason: str, outcome: IfUnseen) -> Finding:
    if outcome == "error":
        raise CheckError(reason)
    return skipped(reason)


def succeeded(step: Step) -> bool:
    return step.result is not None and not step.failed and not is_error(step.result)


def matching(names: Iterable[str], patterns: Sequence[str]) -> set[str]:
    return {name for name in set(names) if any(fnmatchcase(name, pattern) for pattern in patterns)}


def _since_the_user(conversation: Conversation) -> tuple[list[Step], bool]:
    """The steps since the user last wrote, and whether the request holds that turn."""
    turns = conversation.turns
    # Some clients add text of their own to the message that carries a result, so a turn after a result is no sign.
    spoke = (at for at in reversed(range(len(turns))) if turns[at].role == "user" and not _follows_a_result(turns, at))
    last = next(spoke, -1)
    return [step for step in conversation.steps if step.turn > last], last >= 0


def _follows_a_result(turns: Sequence[Turn], at: int) -> bool:
    return at > 0 and turns[at - 1].role == "tool"


def _repeats_too_often(subject: Subject, call: ToolCall, steps: Sequence[Step], most: int) -> bool:
    """A step is new if no earlier one had its call and its result. So going round several calls is a loop too."""
    own = _identity(call)
    repeats = sum(other.name == call.name and _identity(other) == own for other in subject.earlier_calls)
    if repeats + sum(step.call.name == call.name for step in steps) <= most:
        return False
    # The length stands in for a result, which would take longer to hash than all the rest of the check.
    similar: dict[tuple[str, int], list[Step]] = {}
    for step in steps:
        similar.setdefault((step.call.name, len(step.result or "")), []).append(step)
    for step in reversed(steps):
        identity = _identity(step.call)
        repeats += identity == own
        earlier = similar[step.call.name, len(step.result or "")]
        earlier.pop()
        twins = (other for other in reversed(earlier) if other.result == step.result)
        subject.exchange.tick()
        if repeats > most or all(_identity(other.call) != identity for other in twins):
            break
    return repeats > most


def _identity(call: ToolCall) -> tuple[str, str | bytes]:
    """Clients write the arguments out again in their own way."""
    try:
        return call.name, orjson.dumps(orjson.loads(call.arguments.strip() or "{}"), option=orjson.OPT_SORT_KEYS)
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return call.name, call.arguments
