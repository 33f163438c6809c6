"""Masking what the assertions with `action: redact` have found."""

from collections.abc import Iterable, Sequence

from passmuster.checks.base import Finding, Span
from passmuster.checks.subject import Subject
from passmuster.engine.decision import Masked
from passmuster.engine.rule import Rule
from passmuster.engine.run import Run
from passmuster.exchange.edit import Replacement, merged, replaced
from passmuster.exchange.response import Choice, Part, Response
from passmuster.formats.continued import joined
from passmuster.formats.draft import plain_choice
from passmuster.formats.editing import CannotEditError, edit_body, edit_output
from passmuster.formats.prompts import edit_request
from passmuster.score_request import Exchange, prompt_in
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
                found.setdefault((span.text.raw, span.text.part), []).append(_mask(rule, span))
        for key, masks in found.items():
            self._known[key] = fitted(key[0], merged(masks)) if masks else []

    def masks(self, text: str, part: Part) -> list[Replacement]:
        if (text, part) not in self._known:
            texts = [Text(text, part)]
            self.learn(texts, ((rule, rule.run(subject.showing(texts))) for rule, subject in self._rules))
        return self._known[text, part]


def mask_hits(exchange: Exchange, runs: Sequence[Run]) -> Masked:
    """Raises CannotEditError, CheckError or UnreadableError."""
    rules = [(rule, run) for run in runs for rule in run.policy.rules if rule.masks and rule.enforcing]
    masker = Masker([(rule, run.subjects[0]) for rule, run in rules])
    hits = ((run.policy.rules[index], run.rows[choice][index]) for run in runs for choice, index in run.hits())
    masker.learn((text for subject in runs[0].subjects for text in subject.texts), hits)
    if exchange.output is not None:
        output = edit_output(exchange.output, masker.masks)
        return Masked(output, (plain_choice(output),))
    response = runs[0].subjects[0].response
    if exchange.stage == "prompt":
        return _masked_prompt(exchange, response.choices, masker)
    body = response.body if isinstance(exchange.response, Response) else exchange.response
    if body is None:
        raise CannotEditError("the provider's body is not at hand")
    body, masked = edit_body(body, response, masker.masks)
    if len(masked.choices) != len(response.choices):
        raise CannotEditError("the events of the stream would no longer agree")
    return Masked(masked.choices[0].answer, joined(masked, exchange.earlier).choices, response=body)


def _masked_prompt(exchange: Exchange, choices: Sequence[Choice], masker: Masker) -> Masked:
    body = request = None
    if exchange.request is not None:
        body, request = edit_request(exchange.given_request or exchange.request, masker.masks)
    question = exchange.question and replaced(exchange.question, masker.masks(exchange.question, "prompt"))
    prompt = prompt_in(request, question)
    return Masked(prompt[-1].raw if prompt else "", choices, request=body, prompt=prompt)


def _mask(rule: Rule, span: Span) -> Replacement:
    own = rule.assertion.mask
    mask = f"[{(span.entity or 'redacted').upper()}]" if own is None else own
    return Replacement(span.start, span.end, mask.join(span.kept))
