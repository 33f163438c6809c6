"""How much of a stream can be delivered before its verdict.

A violation spans at most `reach` characters. So once the checks pass on the text so far, none can begin further
back than that from its end, and the events up to there are safe. Nothing is decided here: text that a check
objects to is only held, and the verdict comes from the engine. That is when the stream is over, or once a violation
lies so far back that no more text could undo it.

A check that needs a model has no such reach. Text waits for it until the sentence is whole and has passed.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from passmuster.call.sentence_watch import SentenceWatch
from passmuster.checks.subject import Subject
from passmuster.engine.compiled import CompiledPolicy
from passmuster.engine.rule import Rule
from passmuster.errors import CheckError
from passmuster.exchange.response import Choice, Part, ToolCall
from passmuster.exchange.verdicts import STRICTNESS
from passmuster.formats.channel import Channel, Written
from passmuster.limits import KIB
from passmuster.scheduling.lanes import Lane
from passmuster.score_request import Exchange
from passmuster.text.markup import finished_length
from passmuster.text.readings import Text
from passmuster.text.settled import settled

# For the character that tells whether a word ends, and for accents that are yet to join their letters.
_MARGIN = 4
# Put before a window, so that its beginning is taken neither for the beginning of the text nor for JSON.
_CUT = ". "

# A stream that is about to end is read to its end, so that its decision names all that is wrong with it.
_GRACE = 256

_NO_CHOICE = Choice("")


class Watch:
    """One channel of text."""

    __slots__ = (
        "channel",
        "checked",
        "cleared",
        "length",
        "next_look",
        "passes",
        "paused_at",
        "pieces",
        "start",
        "window",
    )

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.pieces: list[str] = []
        self.length = 0
        self.window: list[str] = []
        """The text from `start` on, which is all that is still looked at."""
        self.start = 0
        self.checked = -1
        """How long the text was when it was last checked, and whether it `passes`."""
        self.passes = False
        self.next_look = 0
        """The least length at which to ask again whether a failure settles the verdict."""
        self.paused_at = 0
        self.cleared = -1
        """No violation begins before this position."""


class HoldBack:
    def __init__(self, policies: Sequence[CompiledPolicy], reach: int, exchange: Exchange) -> None:
        """`exchange` has the request, which some checks read."""
        self.policies, self.reach, self.exchange = policies, reach, exchange
        self.has_objected = False
        """A check has failed on some of the text."""
        self.is_lost = False
        """The verdict is certain to withhold the response, so the rest of it need not be read."""
        self.length = 0
        """The characters so far, in all channels."""
        subjects = ((policy, Subject(exchange, _NO_CHOICE, [Text("")], policy.inputs)) for policy in policies)
        self._rules = [(rule, subject) for policy, subject in subjects for rule in policy.rules if rule.enforcing]
        scopes = (rule.assertion.parts for rule, _ in self._rules)
        self._parts = {part for scope in scopes for part in scope}
        self._models = [(rule, subject) for rule, subject in self._rules if not rule.immediate]
        self._rules = [(rule, subject) for rule, subject in self._rules if rule.immediate]
        self._sentences: dict[Channel, SentenceWatch] = {}
        self._distance = reach + _MARGIN
        self._watches: dict[Channel, Watch] = {}
        self._events: deque[tuple[int, list[tuple[Watch, int]]]] = deque()
        # Characters that may yet be checked. Each piece earns some, which keeps the work linear in a stream
        # whose window cannot move on, such as a violation followed by much more text.
        self._credit = 64 * KIB

    def add(self, size: int, written: Written) -> None:
        """The next event: its length in bytes, and the text in it."""
        marks: list[tuple[Watch, int]] = []
        if not written and self._events:
            # An event without text goes out with the one before it.
            before, marks = self._events.pop()
            size += before
        for channel, text in written:
            if channel.part not in self._parts and not channel.held:
                continue
            if (watch := self._watches.get(channel)) is None:
                watch = self._watches[channel] = Watch(channel)
                if any(channel.part in rule.assertion.parts for rule, _ in self._models):
                    self._sentences[channel] = SentenceWatch(channel)
            if self._sentences and channel in self._sentences:
                self._sentences[channel].add(text)
            watch.pieces.append(text)
            watch.window.append(text)
            watch.length += len(text)
            self.length += len(text)
            self._credit += 4 * (len(text) + self._distance) + 64
            marks.append((watch, watch.length))
        self._events.append((size, marks))

    def model_work(self) -> tuple[Lane, int] | None:
        """If `release` would now wait for a model: the lane to call it in, and the characters to be read."""
        if not (size := sum(watch.due for watch in self._sentences.values())):
            return None
        # Work for a core must not run among the many threads that only wait for a server.
        return min((rule.lane for rule, _ in self._models if rule.lane), key=lambda lane: lane.remote), size

    def release(self) -> int:
        """How many more bytes can be delivered. It is always a number of whole events."""
        for channel, sentences in self._sentences.items():
            sentences.advance(partial(self._models_pass, channel.part))
        released = 0
        while self._events:
            size, marks = self._events[0]
            while marks:
                if not self._is_clear(*marks[-1]):
                    return released
                marks.pop()
            self._events.popleft()
            released += size
        return released

    def text_so_far(self) -> Choice:
        """All that has been watched, as a turn that has not ended. Only checks that forbid read such a turn."""
        texts: dict[Part, list[str]] = defaultdict(list)
        for channel, watch in self._watches.items():
            texts[channel.part].append("".join(watch.pieces))
        answer, *asides = texts["answer"] or [""]
        calls = [ToolCall("", text, custom=True) for text in texts["tool_calls"]]
        return Choice(answer, calls, texts["reasoning"], asides, interim=True)

    def _is_clear(self, watch: Watch, position: int) -> bool:
        if self._sentences and (sentences := self._sentences.get(watch.channel)) and position > sentences.passed:
            return False
        if position <= watch.cleared or not (self._rules or watch.channel.held):
            return True
        if watch.channel.paused and watch.paused_at < watch.length:
            watch.paused_at, watch.channel.open = watch.length, self._may_continue(watch)
        if watch.channel.held or (watch.channel.open and watch.length - position < self._distance):
            return False
        if watch.checked < watch.length:
            self._check(watch)
        return position <= watch.cleared or (watch.passes and watch.checked == watch.length and not watch.channel.open)

    def _may_continue(self, watch: Watch) -> bool:
        """Whether the end of the text could be the first part of a violation."""
        text = "".join(watch.window)
        self._credit -= len(text)
        configs = [rule.assertion.config for rule, _ in self._rules if watch.channel.part in rule.assertion.parts]
        return self._credit < 0 or any(
            config.may_continue(ending)
            for reading in Text(text).read()
            for ending in {reading.text, reading.text[: finished_length(reading.text)]}
            for config in configs
        )

    def _check(self, watch: Watch) -> None:
        if watch.length - watch.start > self._credit:
            return
        window, part = "".join(watch.window), watch.channel.part
        watch.checked = watch.length
        watch.passes = self._passes(_CUT + window if watch.start else window, part)
        if not watch.passes and watch.start and watch.length <= self._credit:
            # The cut may be to blame, having taken off half of a word.
            watch.passes = self._passes("".join(watch.pieces), part)
        if watch.passes and (safe := settled(window, self._distance)) > 0:
            watch.cleared = max(watch.cleared, watch.start + safe)
            # Finding where to cut costs more than the checks do, so it waits until there is much to take off.
            if (cut := safe - self._distance) >= self._distance:
                cut = min(rule.assertion.config.context_start(window, cut) for rule, _ in self._rules)
                # A run of backslashes is never cut, as that would change which of them begin escapes.
                cut = len(window[:cut].rstrip("\\"))
                window, watch.start = window[cut:], watch.start + cut
        watch.window = [window]
        if not watch.passes and watch.length >= max(watch.next_look, watch.cleared + 2 * (self._distance + _GRACE)):
            watch.next_look = watch.length + watch.length // 4  # Each look reads the whole text, so they get rarer.
            self.is_lost |= self._settles_the_verdict("".join(watch.pieces), part)

    def _settles_the_verdict(self, text: str, part: Part) -> bool:
        """It has a violation that more text cannot undo, under a policy than which none is stricter."""
        # Masks, a rollout's comparison and a review case all need the whole response.
        if any(one.masks or one.cohort or one.spec.capture or one.spec.failure_action.notify for one in self.policies):
            return False
        enforcing = [policy for policy in self.policies if any(rule.enforcing for rule in policy.rules)]
        strictest = max(STRICTNESS[policy.action] for policy in enforcing)
        safe, texts = settled(text, self._distance + _GRACE), (Text(text, part),)
        for policy in (policy for policy in enforcing if STRICTNESS[policy.action] == strictest):
            subject = Subject(self.exchange, _NO_CHOICE, texts, policy.inputs)
            for rule in (rule for rule in policy.rules if rule.enforcing and rule.immediate):
                with suppress(CheckError):
                    found = rule.run(subject)
                    if rule.outcome(found) == "fail" and found.spans and any(one.end <= safe for one in found.spans()):
                        return True
        return False

    def _passes(self, text: str, part: Part, rules: Sequence[tuple[Rule, Subject]] | None = None) -> bool:
        self._credit -= len(text)
        texts = (Text(text, part),)
        for rule, subject in self._rules if rules is None else rules:
            if rule.outcome(rule.run(subject.showing(texts))) in ("fail", "error"):
                self.has_objected = True
                return False
        return True

    def _models_pass(self, part: Part, text: str, lead_in: str) -> bool:
        for rule, subject in self._models:
            shown = subject.showing((Text(text, part),))
            shown.lead_in = lead_in
            if rule.outcome(found := rule.run(shown)) != "pass" or rule.is_in_doubt(found):
                return False
        return True
