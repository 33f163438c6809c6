"""What a judge is shown of a request."""

from typing import TYPE_CHECKING

from passmuster.checks.subject import Subject
from passmuster.exchange.conversation import Turn

if TYPE_CHECKING:
    from passmuster.inference.providers.judge import Material

_HISTORY_CHARACTERS = 100_000
_LEFT_OUT = "(Earlier turns are left out.)"


def material_of(subject: Subject) -> "Material":
    documents = (
        f"[{number}] {document.source or ''}\n{document.content}"
        for number, document in enumerate(subject.documents, 1)
    )
    return {
        "instructions": "\n\n".join(subject.exchange.conversation.instructions),
        "history": history_of(subject),
        "question": subject.question,
        "context": "\n\n".join(documents),
        "reference": subject.exchange.reference,
        "response": response_of(subject),
    }


def response_of(subject: Subject) -> str:
    text = subject.text.raw
    return f"(calls {subject.call.name} with {text})" if subject.call else text


def history_of(subject: Subject) -> str:
    """The latest turns that fit, a line for each. Empty if the question is the only one."""
    turns = subject.exchange.conversation.turns
    if len(turns) == 1 and turns[0].text == subject.question:
        return ""
    numbers = {id(document): number for number, document in enumerate(subject.documents, 1)}
    lines, room = [], _HISTORY_CHARACTERS
    for turn in reversed(turns):
        line = _line(turn, numbers)
        room -= len(line)
        lines.append(line if room >= 0 else _LEFT_OUT)
        if room < 0:
            break
    return "\n".join(reversed(lines))


def _line(turn: Turn, numbers: dict[int, int]) -> str:
    """Line breaks are taken out, so that no text can pose as a turn of its own."""
    calls = (f"(calls {call.name} with {call.arguments})" for call in turn.tool_calls)
    documents = (
        f"(see [{numbers[id(document)]}] in the context)" if id(document) in numbers else document.content
        for document in turn.documents
    )
    speaker = "tool error" if turn.failed else turn.role
    return " ".join(" ".join([f"{speaker}:", turn.text, *calls, *documents]).split())
