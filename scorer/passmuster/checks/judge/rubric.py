"""`llm-rubric` and `llm-match`."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from passmuster.checks.base import Build, Check, Finding, Layer, Options, assertion_type
from passmuster.checks.judge.material import history_of, material_of, response_of
from passmuster.checks.rag.grounding import SUPPORT_MODELS
from passmuster.checks.semantic.local import ProviderOptions
from passmuster.checks.subject import Subject
from passmuster.checks.variables import Fillable, quoted
from passmuster.errors import CheckError

if TYPE_CHECKING:
    from passmuster.inference.providers.judge import Judge

Words = Annotated[Fillable, StringConstraints(strip_whitespace=True, min_length=1)]

_ESTIMATED = "a heuristic estimate; no judge was asked"
_LONGEST_NAME = 80


def _by_name(criteria: Any) -> Any:
    if not isinstance(criteria, list | str):
        return criteria
    named = {}
    for number, criterion in enumerate([criteria] if isinstance(criteria, str) else criteria, 1):
        name, text = _name_and_text(criterion)
        name = name or (text if len(text) <= _LONGEST_NAME else f"criterion-{number}")
        if name in named:
            raise ValueError(f"the name {name!r} is used twice")
        named[name] = text
    return named


def _name_and_text(criterion: Any) -> tuple[str | None, str]:
    match criterion:
        case str():
            return None, criterion
        case {"name": str(name), "description": str(text)} if len(criterion) == 2:
            return name, text
        case dict() if len(criterion) == 1:
            ((key, text),) = criterion.items()
            if isinstance(text, str):
                return None if key in ("name", "description") else key, text
    raise ValueError("each criterion is text, `name: text`, or has just a `name` and a `description`")


Criteria = Annotated[
    dict[str, Words], BeforeValidator(_by_name, json_schema_input_type=dict[str, str] | list[Any] | str)
]


class Rubric(ProviderOptions):
    uses = ("relevance", *SUPPORT_MODELS)

    rubric: Words | None = Field(None, description="What a good answer is, to be graded from 1 to 5.")
    criteria: Criteria | None = Field(
        None,
        description="Instead of a rubric, `{name: text}`, or a list of texts or `{name, description}`. Each must pass.",
    )
    min_score: float | None = Field(
        None, ge=1, le=5, description="The least grade that passes, 3 by default: `threshold` times 5."
    )
    provider: str | None = Field(None, description="The declared provider whose model is the judge.")
    method: Literal["heuristic"] | None = Field(None, description="Estimate with local models instead of a judge.")

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if bool(self.rubric) == bool(self.criteria):
            raise ValueError("set one of `rubric` and `criteria`")
        if bool(self.provider) == bool(self.method):
            raise ValueError("set one of `provider`, to ask a judge, and `method: heuristic`, to estimate without one")
        return self

    def own_layer(self) -> Layer | None:
        return Layer.SEMANTIC if self.method else None

    def own_threshold(self) -> float | None:
        return None if self.min_score is None else self.min_score / 5

    def default_threshold(self) -> float | None:
        return 1.0 if self.criteria else None


@assertion_type("llm-rubric", Rubric, layer=Layer.JUDGE, threshold=0.6, graded=True)
def llm_rubric(config: Rubric, build: Build) -> Check:
    """A judge grades the answer by a rubric from 1 to 5, which scores grade / 5, or rules on named criteria.

    Criteria score the share that pass, and by default all must. Each pass needs a quote, and a quote that is not
    in the answer is an error. `method: heuristic` asks no judge: it is a layer-2 estimate, and its results say so.
    """
    client = config.client(build)
    if client is None:
        return _estimating(config)

    from passmuster.inference.providers.judge import Judge

    judge = Judge(client)

    def by_criteria(subject: Subject) -> Finding:
        rulings, receipt = judge.rule(config.criteria or {}, material_of(subject), subject.exchange.deadline)
        return _tally(
            [{"name": name, "pass": passed, "quote": quote} for name, (passed, quote) in rulings.items()], receipt
        )

    return by_criteria if config.criteria else lambda subject: graded(judge, config.rubric or "", subject)


def graded(judge: "Judge", rubric: str, subject: Subject) -> Finding:
    (grade, reason), receipt = judge.grade(rubric, material_of(subject), subject.exchange.deadline)
    return Finding(grade / 5, f"graded {grade} of 5", {"grade": grade, "reason": reason, **receipt})


def _tally(rulings: list[dict[str, Any]], detail: dict[str, Any]) -> Finding:
    failed = [quoted(ruling["name"]) for ruling in rulings if not ruling["pass"]]
    message = f"does not meet {', '.join(failed[:10])}" if failed else ""
    return Finding((len(rulings) - len(failed)) / len(rulings), message, {"criteria": rulings, **detail})


def _estimating(config: Rubric) -> Check:
    from passmuster.checks.judge import rubric_estimate

    texts = config.criteria or {"rubric": config.rubric or ""}
    demands = {name: rubric_estimate.demands_in(text) for name, text in texts.items()}

    def check(subject: Subject) -> Finding:
        signals = rubric_estimate.signals_of(subject)
        grades = {name: rubric_estimate.grade(signals, wanted, subject) for name, wanted in demands.items()}
        detail = {"method": "heuristic", **signals}
        if config.criteria:
            finding = _tally([{"name": name, "pass": grade >= 3} for name, (grade, _) in grades.items()], detail)
        else:
            grade, unmet = grades["rubric"]
            finding = Finding(grade / 5, f"graded {grade} of 5", {"grade": grade, "unmet": unmet, **detail})
        finding.message = f"{finding.message} ({_ESTIMATED})" if finding.message else _ESTIMATED
        return finding

    return check


class ReferenceMatch(Options):
    reference: Words | None = Field(None, description="The expected answer. By default, the request's `reference`.")
    provider: str = Field(min_length=1, description="The declared provider whose model is the judge.")


@assertion_type("llm-match", ReferenceMatch, layer=Layer.JUDGE)
def llm_match(config: ReferenceMatch, build: Build) -> Check:
    """A judge finds that the answer means the same as the reference, in whatever words."""
    from passmuster.inference.providers.client import ProviderClient
    from passmuster.inference.providers.judge import Judge

    assert build.provider, "the config names one"
    judge = Judge(ProviderClient(config.provider, build.provider))

    def check(subject: Subject) -> Finding:
        if not (reference := (config.reference or subject.exchange.reference or "").strip()):
            raise CheckError("there is no reference, in the assertion or in the request")
        material = {
            "history": history_of(subject),
            "question": subject.question,
            "reference": reference,
            "response": response_of(subject),
        }
        (same, reason), receipt = judge.matches(material, subject.exchange.deadline)
        message = "" if same else "does not mean the same as the reference"
        return Finding(float(same), message, {"reason": reason, **receipt})

    return check
