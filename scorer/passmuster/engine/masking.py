"""Masking what the assertions with `action: redact` have found, and putting back what they `restore`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from passmuster.checks.base import Finding
from passmuster.checks.subject import Subject
from passmuster.engine.decision import Masked
from passmuster.engine.numbering import Values
from passmuster.engine.prompt_checks import mask_for
from passmuster.engine.prompt_masking import PromptMasker, mask_prompt
from passmuster.engine.restoring import Restoration, restoration_of
from passmuster.engine.rule import Rule
from passmuster.engine.run import Run
from passmuster.errors import CheckError, UnreadableError
from passmuster.exchange.edit import Replacement, merged, replaced
from passmuster.exchange.jsontext import has_huge_float
from passmuster.exchange.response import Choice, Part, Response
from passmuster.formats.continued import joined
from passmuster.formats.draft import plain_choice
from passmuster.formats.editing import CannotEditError, Editor, edit_body, edit_output
from passmuster.formats.framing.base import dumps
from passmuster.score_request import Exchange
from passmuster.text.masks import fitted
from passmuster.text.readings import Text


class Masker:
    """Says what to replace in a text. Its methods raise CheckError."""

    def __init__(self, rules: Sequence[tuple[Rule, Subject]]) -> None:
        """Each rule comes with a subject of its policy, for the request and the variables."""
        self._rules = rules
        self._known: dict[tuple[str, str], list[Replacement]] = {}

    def learn(self, texts: Iterable[Text], findings: Iterable[tuple[Rule, Finding | None]]) -> None:
        """Takes over what all the rules have already found in these texts."""
        found: dict[tuple[str, str], list[Replacement]] = {(text.raw, text.part): [] for text in texts}
        for rule, finding in findings:
            for span in finding.spans() if finding and finding.spans else ():
                found.setdefault((span.text.raw, span.text.part), []).append(mask_for(rule.assertion, span))
        for key, masks in found.items():
            self._known[key] = fitted(key[0], merged(masks)) if masks else []

    def masks(self, text: str, part: Part) -> list[Replacement]:
        if (text, part) not in self._known:
            texts = [Text(text, part)]
            self.learn(texts, ((rule, rule.run(subject.showing(texts))) for rule, subject in self._rules))
        return self._known[text, part]


def mask_hits(exchange: Exchange, runs: Sequence[Run]) -> Masked | None:
    """None if nothing changes. Raises CannotEditError, CheckError or UnreadableError."""
    if exchange.stage == "prompt":
        return _masked_prompt(exchange, runs)
    rules = [(rule, run) for run in runs for rule in run.policy.rules if rule.masks and rule.enforcing]
    masker = Masker([(rule, run.subjects[0]) for rule, run in rules])
    hits = ((run.policy.rules[index], run.rows[choice][index]) for run in runs for choice, index in run.hits())
    masker.learn((text for subject in runs[0].subjects for text in subject.texts), hits)
    body, response = _edited(exchange, runs[0].subjects[0].response, masker.masks)
    return _masked(exchange, body, response)


def restored(exchange: Exchange, runs: Sequence[Run]) -> tuple[Exchange, Masked | None]:
    """The exchange with its `restoration`, and with the request's values in its response if that has their masks."""
    exchange, response = copy(exchange), exchange.read()
    restoration = restoration_of(exchange) or Restoration(Values({}), _prompt_maskers(runs))
    try:
        if exchange.restoration is None:
            restoration = replace(restoration, values=mask_prompt(exchange, restoration.maskers)[1])
        exchange.restoration = restoration
        if isinstance(response, Response) and restoration.is_needed(response.choices):
            if restoration.in_stream:
                return exchange, Masked(response.choices[0].answer, response.choices, response=response.body)
            body, response = _edited(exchange, response, restoration.values.editor, reversible=True)
            return exchange.answering(body, joined(response, exchange.earlier)), _masked(exchange, body, response)
    except (CannotEditError, CheckError, UnreadableError) as problem:
        exchange.restoration = replace(restoration, problem=f"the values cannot be put back: {problem}")
    return exchange, None


def _edited(
    exchange: Exchange, response: Response, editor: Editor, *, reversible: bool = False
) -> tuple[Any, Response]:
    if exchange.output is not None:
        output = edit_output(exchange.output, editor)
        return output, Response((plain_choice(output),))
    if response.is_partial:
        return None, replace(response, choices=[_edited_choice(choice, editor) for choice in response.choices])
    body = response.body if isinstance(exchange.response, Response) else exchange.response
    if body is None:
        raise CannotEditError("the provider's body is not at hand")
    body, edited = edit_body(body, response, editor, reversible=reversible)
    if len(edited.choices) != len(response.choices):
        raise CannotEditError("the events of the stream would no longer agree")
    return body, edited


def _edited_choice(choice: Choice, editor: Editor) -> Choice:
    def edited(text: str, part: Part = "answer") -> str:
        return replaced(text, editor(text, part))

    return replace(
        choice,
        answer=edited(choice.answer),
        asides=list(map(edited, choice.asides)),
        reasoning=[edited(thought, "reasoning") for thought in choice.reasoning],
        tool_calls=[replace(call, arguments=edited(call.arguments, "tool_calls")) for call in choice.tool_calls],
    )


def _masked(exchange: Exchange, body: Any, response: Response) -> Masked:
    if exchange.output is not None:
        return Masked(body, response.choices)
    return Masked(response.choices[0].answer, joined(response, exchange.earlier).choices, response=body)


def _prompt_maskers(runs: Sequence[Run]) -> list[PromptMasker]:
    return [masker for run in runs for masker in run.policy.prompt_maskers]


def _masked_prompt(exchange: Exchange, runs: Sequence[Run]) -> Masked | None:
    given, maskers = exchange.given_request, _prompt_maskers(runs)
    # The request must be written back with its long integers as they were.
    if isinstance(given, Mapping):
        exchange = exchange.asking(given, exchange.question)
    elif given is not None and has_huge_float(exchange.request):
        exchange = exchange.asking(json.loads(given), exchange.question)
    prompt, values = mask_prompt(exchange, maskers)
    if prompt is None:
        if any(any(run.hits()) for run in runs):
            raise CannotEditError("its hits take in no text")
        return None
    body: Any = dumps(prompt.request) if isinstance(given, str | bytes) else prompt.request
    body = body.decode() if isinstance(given, str) else body
    restoration = Restoration(values, maskers) if values.by_mask else None
    return Masked(prompt.latest, runs[0].subjects[0].response.choices, None, body, prompt, restoration)
