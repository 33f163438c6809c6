"""A report as plain values. Each command builds one, which is then shown in the terminal or written as HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Literal, NamedTuple

from passmuster.workbench.analysis.stats import Rate
from passmuster.workbench.runs.cases import CaseList

Tone = Literal["pass", "fail", "error", "skipped"]


class Badge(NamedTuple):
    word: str
    tone: str


class Span(NamedTuple):
    """A change with its interval, drawn against zero. `scale` is the largest size on the axis."""

    text: str
    value: float
    low: float
    high: float
    scale: float
    tone: Tone


class Figure(NamedTuple):
    """A figure that opens to name the cases behind it, in lists that may have a label."""

    value: str | Rate | Span
    behind: Mapping[str, CaseList]


Cell = str | Rate | Badge | Span | Figure


class Heading(NamedTuple):
    text: str


class Note(NamedTuple):
    text: str
    tone: Tone | None = None


class Code(NamedTuple):
    text: str


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


class Series(NamedTuple):
    label: str
    tone: str
    counts: Sequence[int]


class Plot(NamedTuple):
    """Two histograms of scores on one axis, with thresholds marked by name."""

    title: str
    above: Series
    below: Series
    marks: Sequence[tuple[str, float]] = ()


class Remark(NamedTuple):
    standing: Badge | None
    text: str


class Answer(NamedTuple):
    label: str
    verdict: Badge
    text: str
    remarks: Sequence[Remark]
    replacement: str = ""
    """What would be sent on in its place."""
    recipient: str = "client"


class CaseCard(NamedTuple):
    line: int
    title: str
    inputs: Sequence[tuple[str, str]]
    answers: Sequence[Answer]


class Cases(NamedTuple):
    title: str
    cases: Sequence[CaseCard]
    total: int
    in_terminal: int = 0
    rest: Sequence[str] = ()
    """The names of further cases, which have no card."""


Block = Heading | Note | Code | Table | Plot | Cases


@dataclass
class Page:
    title: str
    headline: str
    tone: Tone | None
    summary: str
    blocks: list[Block] = field(default_factory=list)


def stylesheet() -> str:
    return files(__package__).joinpath("base.css").read_text("utf-8")


def to_html(page: Page) -> str:
    """One file with no script, in which everything is escaped."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # A case may be in several lists. Links lead to its first card.
    cards = [card for block in page.blocks if isinstance(block, Cases) for card in block.cases]
    targets = {card.line: card for card in reversed(cards)}
    template = environment.get_template("page.html")
    return template.render(page=page, targets=targets, kind=lambda value: type(value).__name__)
