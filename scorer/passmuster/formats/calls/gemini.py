"""Tool calls in Gemini's `generateContent`."""

from collections.abc import Iterator

from passmuster.formats.base import Format
from passmuster.formats.calls.base import UNSIGNED, CallsOf, Drops, SeenCall, without
from passmuster.formats.fields import listed, mapping, position
from passmuster.formats.framing.base import Json

_HOSTED = ("executableCode", "toolCall")


class GeminiCalls(CallsOf):
    def __init__(self, format: Format) -> None:
        super().__init__(format)
        self._noted: set[SeenCall] = set()
        self._unsigned: set[int] = set()

    def pieces(self, event: Json) -> Iterator[tuple[SeenCall, Json]]:
        for place, candidate in enumerate(listed(event.get("candidates"))):
            choice = position(candidate.get("index"), place)
            for part in listed(mapping(candidate.get("content")).get("parts")):
                if (piece := part.get("functionCall")) is not None:
                    calls = self.seen[choice]
                    call = calls[-1] if calls and not calls[-1].complete else self._begin(choice, piece.get("name"))
                    call.complete = not piece.get("willContinue")
                    yield call, part
                elif not part.keys().isdisjoint(_HOSTED):
                    yield self._begin(choice, None, complete=True, hosted=True), part

    def edit_event(self, event: Json, drops: Drops) -> list[Json]:
        gone = []
        for call, part in list(self.pieces(event)):
            choice = call.place[0]
            if call.place in drops.notes:
                if part.get("thoughtSignature"):
                    self._unsigned.add(choice)
                part.clear()
                if call in self._noted:
                    gone.append(part)
                else:
                    self._noted.add(call)
                    part["text"] = drops.notes[call.place]
            elif choice in self._unsigned and "functionCall" in part:
                self._unsigned.remove(choice)
                part.setdefault("thoughtSignature", UNSIGNED)
        for candidate in event["candidates"] if gone else ():
            if content := candidate.get("content"):
                # Google's SDKs leave the whole turn out of a chat's history if a chunk of it has no part.
                content["parts"] = without(listed(content.get("parts")), gone) or [{"text": ""}]
        return [event]
