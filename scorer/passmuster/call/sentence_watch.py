"""How much of a stream's text the model checks have passed, sentence by sentence.

Such a check scores a text as its worst sentence, each in the light of a few before it, and remembers each. So a
sentence that passes here passes in the whole response too, and the verdict at the end finds its reading ready.
"""

from collections.abc import Callable

from passmuster.formats.channel import Channel
from passmuster.text import sentences

# Text that holds no sentence, such as a long rule of dashes, is not searched again and again.
_MOST_PENDING = 8 * sentences.MAX_CHARS
# Put before later sentences, so that they are split as they are in the middle of a text.
_CUT = "."
# Put after them, or a citation at the end would be split off as a sentence of its own.
_GAP = " "


class SentenceWatch:
    __slots__ = ("_complete", "_lead_in", "_pending", "_stopped", "channel", "passed")

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.passed = 0
        """The characters that have passed."""
        self._lead_in = self._pending = ""
        self._complete: int | None = 0
        """How much of the pending text is whole sentences. None once it has grown, and until that is looked at."""
        self._stopped = False

    def add(self, text: str) -> None:
        if not self._stopped:
            self._pending += text
            # Only a letter or digit can begin the next sentence.
            if any(map(str.isalnum, text)):
                self._complete = None
            elif len(self._pending) > _MOST_PENDING and self._complete == 0:
                self._stop()

    @property
    def due(self) -> int:
        """The characters that `advance` would have a model read."""
        if not self.channel.open:
            return len(self._pending)
        if self._complete is None:
            self._complete = _whole_sentences(self._pending)
            if not self._complete and len(self._pending) > _MOST_PENDING:
                self._stop()
        return self._complete or 0

    def advance(self, passes: Callable[[str, str], bool]) -> None:
        """`passes` gets new sentences and their lead-in. After one that fails, the rest waits for the verdict."""
        if not (size := self.due):
            return
        if passes(_CUT * bool(self.passed) + self._pending[:size] + _GAP, self._lead_in + _GAP):
            self._lead_in = _last_sentences(self._lead_in + self._pending[:size])
            self.passed, self._pending, self._complete = self.passed + size, self._pending[size:], 0
        else:
            self._stop()

    def _stop(self) -> None:
        self._stopped, self._pending, self._complete = True, "", 0


def _last_sentences(text: str) -> str:
    found = sentences.split(text + _GAP)
    return _CUT + text[found[-sentences.LEAD_IN - 1].end :] if len(found) > sentences.LEAD_IN else text


def _whole_sentences(text: str) -> int:
    """A sentence is whole once the next has begun, unless that may yet turn out to be its citation."""
    found = sentences.split(text)
    while len(found) > 1 and found[-1].text.startswith("[") and len(found[-1].text) < 30:
        found.pop()
    return found[-2].end if len(found) > 1 else 0
