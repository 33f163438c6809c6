"""A stream that is masked as it goes."""

from collections.abc import Sequence

from passmuster.call.holdback import HoldBack, Watch
from passmuster.engine.compiled import CompiledPolicy
from passmuster.engine.masking import Masker
from passmuster.errors import CheckError
from passmuster.exchange.edit import replaced
from passmuster.formats.editing import CannotEditError, EditableStream, replace_in
from passmuster.formats.framing.base import Framing
from passmuster.limits import KIB
from passmuster.text.settled import settled

# A text is searched from its beginning each time, so that its masks are exactly those of the whole response. That
# stays linear because it is searched again only when it has grown by a share of its length.
_GROWTH = 1 / 24
_LEAST_GROWTH = 24
_LONGEST = 64 * KIB
"""The rest of a longer text waits for the verdict, as searching it would hold up other calls."""


class MaskedStream(HoldBack):
    """It reads the stream for itself, more slowly, and so takes over from a plain HoldBack only once there is a hit."""

    def __init__(self, plain: HoldBack, framing: Framing) -> None:
        super().__init__(plain.policies, plain.reach, plain.exchange)
        self._stream = EditableStream(framing)
        self.taken = bytearray()
        """All that could be delivered so far, from the stream's first byte."""
        self._stuck = False
        self._masking = [(rule, subject) for rule, subject in self._rules if rule.masks]
        self._others = [(rule, subject) for rule, subject in self._rules if not rule.masks]

    @staticmethod
    def is_possible(policies: Sequence[CompiledPolicy]) -> bool:
        """Some check masks, and none needs a model, which could not run again each time that the text has grown."""
        rules = [rule for policy in policies for rule in policy.rules if rule.enforcing and rule.reads_response]
        return any(rule.masks for rule in rules) and all(rule.immediate for rule in rules)

    def feed(self, data: bytes) -> None:
        for written in self._stream.feed(data):
            self.add(1, written)  # Sizes are counted in frames, as masking changes their bytes.

    def take(self) -> None:
        """Adds to `taken`. What cannot be masked is held, and the verdict will withhold it."""
        if not self._stuck:
            try:
                self.taken += self._stream.take(self.release())
            except CannotEditError:
                self._stuck = True

    def _check(self, watch: Watch) -> None:
        channel, grown = watch.channel, watch.length - watch.start
        if watch.length > _LONGEST or (channel.open and grown < max(_LEAST_GROWTH, watch.length * _GROWTH)):
            return
        text, watch.start = "".join(watch.pieces), watch.length
        if not channel.open:
            watch.checked = watch.length
        try:
            masks = Masker(self._masking).masks(text, channel.part)
        except CheckError:
            return
        if not self._passes(replaced(text, masks), channel.part) or not self._passes(text, channel.part, self._others):
            return
        safe = settled(text, self._distance) if channel.open else len(text)
        # A hit that reaches into the end of the text may yet grow.
        safe = min([safe, *(mask.start for mask in masks if mask.end > safe)])
        replace_in(watch.pieces, [mask for mask in masks if watch.cleared <= mask.start < safe])
        watch.cleared = max(watch.cleared, safe)
