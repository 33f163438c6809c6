"""A report, in a terminal or as an HTML file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from passmuster.cli.show import plain, print_json
from passmuster.workbench.reports import page as blocks
from passmuster.workbench.reports.cards import Badge
from passmuster.workbench.runs.writers import replacing

_COLOURS = {"pass": "green", "allow": "green", "fail": "red", "block": "red", "skipped": "bright_black"}
_BARS = " ▁▂▃▄▅▆▇█"


def write_html(page: blocks.Page, path: Path) -> None:
    with replacing(path) as stream:
        stream.write(blocks.to_html(page).encode())


def deliver(page: blocks.Page, data: Any, *, as_json: bool, report: Path | None = None) -> None:
    if report:
        write_html(page, report)
    if as_json:
        print_json(data)
        return
    click.echo(_styled(page.headline, page.tone, bold=True))
    click.echo(plain(page.summary))
    printed: set[str] = set()
    for block in page.blocks:
        if isinstance(block, blocks.Cases):
            # A case that is in several lists is printed once.
            fresh = [case for case in block.cases if case.anchor not in printed][: block.in_terminal]
            printed.update(case.anchor for case in fresh)
            block = block._replace(cases=fresh)
        for line in _lines(block):
            click.echo(line)


def _styled(text: str, tone: str | None, bold: bool = False) -> str:
    return click.style(plain(text), fg=_COLOURS.get(tone, "yellow") if tone else None, bold=bold)


def _lines(block: blocks.Block) -> Iterator[str]:
    match block:
        case blocks.Heading(text):
            yield "\n" + _styled(text, None, bold=True)
        case blocks.Callout(text, tone):
            yield _styled(text, tone)
        case blocks.Code(text):
            yield from (f"    {plain(line)}" for line in text.splitlines())
        case blocks.Table(header, rows):
            yield from _table([header, *rows])
        case blocks.Plot():
            yield from _plot(block)
        case blocks.Cases(title, cases, total) if cases:
            yield "\n" + _styled(f"{title} ({len(cases)} of {total:,})", None, bold=True)
            for case in cases:
                yield plain(f"{case.title}  {case.question:.200}")
                yield from (plain(f"  {why}") for why in case.why)
                for answer in case.answers:
                    yield f"  {answer.label}  {_cell(answer.verdict)}  {plain(f'{answer!s:.300}')}"
                    for standing, text, _ in answer.remarks:
                        yield plain(f"       {f'[{standing.word}] ' if standing else ''}{text:.300}")


def _cell(cell: blocks.Cell) -> str:
    if isinstance(cell, blocks.LinkedFigure):
        return _cell(cell.value)
    if isinstance(cell, Badge):
        return _styled(cell.word, cell.tone)
    return plain(cell.text if isinstance(cell, blocks.PlottedChange) else str(cell))


def _table(rows: Sequence[Sequence[blocks.Cell]]) -> Iterator[str]:
    texts = [[_cell(cell) for cell in row] for row in rows]
    widths = [max(len(click.unstyle(text)) for text in column) for column in zip(*texts, strict=True)]
    for row in texts:
        padded = (text + " " * (width - len(click.unstyle(text))) for text, width in zip(row, widths, strict=True))
        yield "  ".join(padded).rstrip()


def _plot(plot: blocks.Plot) -> Iterator[str]:
    yield plain(plot.title)
    for series in (plot.above, plot.below):
        tallest = max(series.counts) or 1
        bars = "".join(2 * _BARS[-(-count * (len(_BARS) - 1) // tallest)] for count in series.counts)
        yield f"  {series.label:<6}|{bars}| n = {sum(series.counts):,}"
    width = 2 * len(plot.above.counts)
    yield f"{'':8}0{'0.5':^{width}}1"
    for label, score in plot.marks:
        yield f"{'':{9 + min(int(score * width), width - 1)}}^ {label} {score:g}"
