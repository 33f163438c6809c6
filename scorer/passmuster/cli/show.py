"""Decisions, for a terminal."""

import json
from typing import Any

import click

from passmuster.engine.decision import Decision
from passmuster.engine.result import Result

_COLOURS = {
    "pass": "green",
    "allow": "green",
    "redact": "cyan",
    "skipped": "bright_black",
    "error": "yellow",
    "warning": "yellow",
}


def badge(word: str, width: int = 0) -> str:
    return click.style(word.ljust(width), fg=_COLOURS.get(word, "cyan" if word == "note" else "red"), bold=True)


def plain(text: str) -> str:
    """Text from a file or a model cannot move the cursor or recolour the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False))


def result_line(result: Result, with_policy: bool) -> str:
    name = f"{result.policy}/{result.name}" if with_policy else result.name
    standing = ", ".join(word for word in (result.mode, result.severity) if word not in ("enforce", "critical"))
    if result.exception:
        standing = f"waived by {result.exception}"
    words = [name + (f" ({standing})" if standing else "")]
    if result.score not in (None, 0, 1):
        words.append(f"score {result.score:.2f}")
    if result.message:
        words.append(result.message)
    if result.detail and result.outcome != "pass":
        words.append(f"{json.dumps(dict(result.detail), ensure_ascii=False):.300}")
    return f"{badge(result.outcome, 8)}{plain('  '.join(words))}"


def print_decision(decision: Decision) -> None:
    remarks = list(decision.reason_codes) + ["retry"] * decision.retry + ["degraded"] * decision.degraded
    click.echo(f"{badge(decision.verdict)}  {plain(', '.join(remarks))}")
    if decision.replacement:
        click.echo(f"  replacement: {plain(decision.replacement)}")
    if decision.retry and decision.feedback:
        click.echo(f"  feedback: {plain(' '.join(decision.feedback.splitlines()))}")
    for result in decision.results:
        click.echo(f"  {result_line(result, len(decision.policies) > 1)}")
