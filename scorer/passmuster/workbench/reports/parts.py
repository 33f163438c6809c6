"""Pieces that several reports show."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from passmuster.exchange.jsontext import as_text
from passmuster.exchange.verdicts import withholds
from passmuster.workbench.reports.page import Answer, Badge, Block, CaseCard, Cases, Cell, Figure, Note, Remark, Table
from passmuster.workbench.runs.cases import CaseList, Reasons
from passmuster.workbench.runs.manifest import Manifest, Pin
from passmuster.workbench.runs.results import NO_POLICY, Judged, Record, Result, exemption

INTERVALS = Note("Each range is a 95% interval: the true rate is likely to lie within it, even where none was seen.")
_MOST_CHARACTERS = 4000


def clip(text: str) -> str:
    over = len(text) - _MOST_CHARACTERS
    return text if over <= 0 else f"{text[:_MOST_CHARACTERS]}… ({over:,} more characters)"


def _clip_start(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else "…" + text[1 - _MOST_CHARACTERS :]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 1 or amount == 0 else f"${amount:.6f}".rstrip("0").ljust(5, "0")


def tally(cases: CaseList) -> Figure:
    return Figure(f"{cases.count:,}", {"": cases})


def named(cases: CaseList, most: int = 5) -> str:
    names = _names(cases)[:most]
    return ", ".join(names) + (f" and {cases.count - len(names):,} more" if cases.count > len(names) else "")


def _names(cases: CaseList) -> list[str]:
    return [f"{id:.60}" if id else f"line {line}" for line, id in cases.named]


def reasons_table(header: str, reasons: Reasons) -> Table:
    return Table((header, "Rows", "The first"), [[why, tally(cases), named(cases, 3)] for why, cases in reasons])


def cards(title: str, cases: CaseList, in_terminal: int = 0) -> Cases:
    shown = [_card(runs) for runs in cases.shown]
    return Cases(title, shown, cases.count, in_terminal, _names(cases)[len(shown) :])


def with_missing_cards(blocks: Iterable[Block], title: str = "Other cases behind the figures") -> list[Block]:
    """Adds cards for the first cases behind each figure, where no list shows them already."""
    blocks = list(blocks)
    carded = {card.line for block in blocks if isinstance(block, Cases) for card in block.cases}
    cells = (cell for block in blocks if isinstance(block, Table) for row in block.rows for cell in row)
    lists = (cases for cell in cells if isinstance(cell, Figure) for cases in cell.behind.values())
    missing = {runs[-1].line: runs for cases in lists for runs in cases.shown if runs[-1].line not in carded}
    return [*blocks, Cases(title, [_card(missing[line]) for line in sorted(missing)], len(missing))]


def _card(runs: Sequence[Record]) -> CaseCard:
    """One input, with the answer of each run."""
    # A row that could not be read has lost its inputs, which the other run may have.
    asked = next((record for record in reversed(runs) if record.judged), runs[-1])
    inputs = [
        ("conversation", _clip_start(asked.conversation)),
        ("question", asked.question),
        ("context", "\n\n".join(asked.documents)),
    ]
    inputs += [
        (name, as_text(value)) for name, value in [("reference", asked.fields.get("reference")), *asked.tags.items()]
    ]
    inputs += [
        (name, " → ".join(unit(record.fields[field]) for record in runs))
        for name, field, unit in (("latency", "latency_ms", "{:,.0f} ms".format), ("cost", "cost_usd", dollars))
        if all(record.fields.get(field) is not None for record in runs)
    ]
    labels = ("old", "new") if len(runs) == 2 else ("",)
    answers = [answer for label, record in zip(labels, runs, strict=True) for answer in _answers(label, record)]
    return CaseCard(runs[-1].line, clip(runs[-1].title), [(name, clip(text)) for name, text in inputs if text], answers)


def _answers(label: str, record: Record) -> Iterator[Answer]:
    """The worst choice, then each other one that has a problem or is masked."""
    judged = record.answered
    if judged is None:
        yield Answer(label, Badge("not scored", "error"), clip(record.output), [Remark(None, record.error or "")])
        return
    texts = record.choices
    noted = dict(judged.problems) | {name: judged.checks[name] for name in judged.excepted}
    problems = sorted(noted.items(), key=lambda problem: problem[0] not in judged.decided_by)
    if record.is_prompt:
        label, texts = ", ".join(filter(None, (label, "the prompt"))), [record.question]
    elif not any(texts) and len(problems) > 1 and len({result["message"] for _, result in problems}) == 1:
        # Every assertion says the same of a body that cannot be read.
        problems = [("every assertion", {**problems[0][1], "mode": "enforce", "severity": "critical"})]
    masked = [choice for choice, text in enumerate(judged.masked or ()) if text != texts[choice]]
    for choice in dict.fromkeys([judged.worst_choice, *(result["choice"] for _, result in problems), *masked]):
        own = [(name, result) for name, result in problems if result["choice"] == choice]
        remarks = [Remark(_standing(*problem, judged), clip(" ".join(_explain(*problem)))) for problem in own]
        worst = choice == judged.worst_choice
        decides = worst or choice in masked or any(name in judged.decided_by for name, _ in own)
        yield Answer(
            ", ".join(filter(None, (label, f"choice {choice + 1} of {len(texts)}" if len(texts) > 1 else ""))),
            Badge(judged.verdict, judged.verdict) if decides else Badge("did not decide", "skipped"),
            clip(texts[choice] if any(texts) else as_text(record.fields.get("response"))),
            [*_about_the_verdict(judged), *remarks] if worst else remarks,
            clip(judged.masked[choice] if judged.masked else (worst and judged.decision["replacement"]) or ""),
            "provider" if record.is_prompt and judged.masked else "client",
        )


def _standing(name: str, result: Result, judged: Judged) -> Badge | None:
    if name in judged.decided_by:
        return Badge("withheld it" if withholds(judged.verdict) else "masked it", "fail")
    if exempt := "excepted" if name in judged.excepted else exemption(result):
        return Badge(exempt, "skipped")
    return Badge("did not decide", "skipped") if judged.decided_by or judged.verdict == "allow" else None


def _about_the_verdict(judged: Judged) -> Iterator[Remark]:
    """The reasons that are no single assertion's."""
    if not judged.decision["policies"]:
        yield Remark(Badge("unchecked", "error"), NO_POLICY)
    elif judged.verdict != "allow" and not judged.decided_by:
        yield Remark(Badge("reason", "fail"), ", ".join(judged.decision["reason_codes"]))


def _explain(name: str, result: Result) -> Iterator[str]:
    detail = result["detail"]
    place = " (in the prompt)" if detail.get("part") == "prompt" else ""
    yield f"{name}{' (error)' if result['outcome'] == 'error' else place}: {result['message']}"
    if exception := result.get("exception"):
        yield f"— waived by {exception}"
    quotes = (detail.get("text"), detail.get("reason"), detail.get("doubt", {}).get("reason"))
    for said in filter(None, (*quotes, *detail.get("unsupported", ()))):
        yield f"— “{as_text(said)}”"


def pins_table(manifest: Manifest | None, files: Mapping[str, Sequence[Pin]]) -> Table:
    rows: list[list[Cell]] = []
    if manifest:
        files = {
            "data": [manifest.data],
            "policy": manifest.specs,
            "prompt": [manifest.prompt] if manifest.prompt else [],
            **files,
        }
        rows += [["batch", manifest.date, f"passmuster {manifest.passmuster}"]]
        rows += [["model", "answers", model] for model in manifest.answer_models]
        rows += [["model", name, ", ".join(models)] for name, models in manifest.check_models.items()]
    rows += [[role, pin.name, f"sha256:{pin.sha256[:16]}"] for role, pins in files.items() for pin in pins]
    return Table(("Pinned", "Name", "Identity"), rows)
