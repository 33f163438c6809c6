"""`pii` and `secrets`."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Literal

from pydantic import Field

from passmuster.checks.base import Build, Check, Options, assertion_type
from passmuster.checks.privacy.allowances import allowing, given_by_user
from passmuster.checks.privacy.sensitive import Detector, forbid_all
from passmuster.checks.privacy.unfinished import (
    last_run,
    personal_beginnings,
    ruling_headings,
    secret_beginnings,
    secret_may_grow,
)
from passmuster.checks.subject import Subject
from passmuster.checks.variables import Fillable
from passmuster.exchange.response import REQUEST_PARTS
from passmuster.text.unfinished import OpenFrom

Entity = Literal["email", "phone", "card", "iban", "ssn", "ip", "national_id", "name"]


class Sensitive(Options):
    def detectors(self) -> Sequence[Detector]:
        raise NotImplementedError

    def reach(self) -> int:
        return max(detector.reach for detector in self.detectors())

    def context(self, text: str, position: int) -> list[tuple[int, int]]:
        return [*super().context(text, position), *ruling_headings(self.detectors(), text, position)]


class Pii(Sensitive):
    entities: list[Entity] = Field(
        ["email", "phone", "card", "iban", "ssn"],
        min_length=1,
        description="What to look for. `ip`, `national_id` and `name` are off by default.",
    )
    allow: list[Fillable] = Field(
        [], description="Values that may appear, in any case or layout. `@example.com` allows a whole email domain."
    )
    allow_from_user: bool = Field(
        False,
        description="Let the response repeat what the user wrote. Documents and tool results do not count.",
    )

    def detectors(self) -> Sequence[Detector]:
        return _personal(frozenset(self.entities))

    def beginnings(self, *, at_pause: bool) -> OpenFrom:
        found = personal_beginnings(*self.detectors())
        return found.at_pause if at_pause else found

    def may_grow(self, text: str, start: int, end: int) -> bool:
        return end > last_run(text)  # The numbers of a list are told by the first, so it is masked in one go.

    def cost(self) -> int:
        return 200


@cache
def _personal(entities: frozenset[Entity]) -> Sequence[Detector]:
    from passmuster.checks.privacy.personal_addresses import EMAIL, IBAN, IP
    from passmuster.checks.privacy.personal_numbers import CARD, SSN
    from passmuster.checks.privacy.phones import PHONE

    detectors = [EMAIL, IBAN, CARD, SSN, IP, PHONE]
    if "national_id" in entities:
        from passmuster.checks.privacy.national_ids import NATIONAL_ID

        detectors.insert(0, NATIONAL_ID)
    if "name" in entities:
        from passmuster.checks.privacy.names import NAME

        detectors.append(NAME)
    return [detector for detector in detectors if detector.name in entities]


@assertion_type("pii", Pii, kind="forbids", finds_spans=True)
def pii(config: Pii, build: Build) -> Check:
    """The response holds no email address, phone number, payment card, IBAN or US social security number.

    Checksums and the words around a number let timestamps, versions and order numbers pass. IP addresses, other
    countries' identifiers and names are looked for on request. Postal addresses are not detected.
    """
    detectors, listed = config.detectors(), allowing(config.allow)

    def allowance(subject: Subject) -> Callable[[str, str], bool]:
        if not config.allow_from_user:
            return lambda value, part: listed(value)
        given = partial(subject.once, allowance, partial(given_by_user, detectors=detectors))
        # In the prompt it would allow everything, and in a result it would change what earlier turns were masked as.
        return lambda value, part: listed(value) or (part not in REQUEST_PARTS and given()(value))

    return forbid_all(detectors, allowance, build.scanner, personal=True)


class Secrets(Sensitive):
    allow: list[Fillable] = Field([], description="Exact values that may appear, such as the sample key of your docs.")

    def detectors(self) -> Sequence[Detector]:
        from passmuster.checks.privacy.credentials import DETECTORS

        return DETECTORS

    def beginnings(self, *, at_pause: bool) -> OpenFrom:
        return secret_beginnings(at_pause=at_pause)

    def may_grow(self, text: str, start: int, end: int) -> bool:
        return secret_may_grow(text, start, end)

    def cost(self) -> int:
        return 100


@assertion_type("secrets", Secrets, kind="forbids", finds_spans=True)
def secrets(config: Secrets, build: Build) -> Check:
    """The response holds no cloud or API key, token, private key, or password.

    Placeholders such as `sk-your-key-here` pass, and so do the sample keys in AWS's documentation.
    """
    allowed = frozenset(config.allow)

    def allows(found: str, part: str) -> bool:
        return found.rstrip(".") in allowed

    return forbid_all(config.detectors(), lambda subject: allows, build.scanner, personal=False)
