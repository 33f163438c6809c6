"""Writing results. A file appears only when it is whole, and never in the place of an input."""

import codecs
import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

from passmuster.errors import InputError
from passmuster.workbench.data.tables import defuse, shape
from passmuster.workbench.runs.results import FORMAT, Judged, Record, Result, encode, exemption

Write = Callable[[Record], object]

_TEXT_FIELDS = ("question", "reference", "namespace", "model", "latency_ms", "cost_usd", "stage")
_JSON_FIELDS = ("labels", "precomputed", "request", "response")
_MOST_CHECKS_WITH_COLUMNS = 250
"""An import can make a policy for each row, and a column for each would square the size of the file."""


def refuse_to_replace(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    taken = [path for path in inputs if path]
    for output in filter(None, outputs):
        for other in taken:
            if output.resolve() == other.resolve() or (output.exists() and other.exists() and output.samefile(other)):
                raise InputError(f"writing {output} would replace {other}, which this run needs; choose another name")
        taken.append(output)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The file that was there stays until the new one is complete."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb", buffering=1 << 20) as stream:
                yield stream
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def jsonl_writer(stream: BinaryIO) -> Write:
    def write(record: Record) -> None:
        row = {"format": FORMAT, "line": record.line, **record.fields, "output": record.output, "error": record.error}
        decision = record.judged.json if record.judged else b'{"verdict":null}'
        # Two objects joined as text, so that a shared decision is encoded once.
        stream.write(b"%b,%b\n" % (encode(row)[:-1], decision[1:]))

    return write


def csv_text(rows: Iterable[Iterable[str]]) -> bytes:
    """A whole table for a spreadsheet, which needs the byte order mark to read it as UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(defuse, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def csv_writer(stream: BinaryIO, checks: Sequence[str], variables: Iterable[str]) -> Write:
    """Readable columns come first. `decision` has the whole decision, for the commands that read the file."""
    checks = checks if len(checks) <= _MOST_CHECKS_WITH_COLUMNS else ()
    own_column = list({shape(name): name for name in variables if name == name.strip()}.values())
    header = [
        *("line", "id", "verdict", "reason_codes", "messages", "error", "output", *_TEXT_FIELDS, "context"),
        *(f"vars.{name}" for name in own_column),
        *(f"{part}.{name}" for name in _distinct(checks) for part in ("outcome", "score")),
        *("vars", *_JSON_FIELDS, "decision", "format"),
    ]
    stream.write(codecs.BOM_UTF8 + (",".join(map(_cell, header)) + "\r\n").encode())

    @lru_cache(maxsize=8)
    def judged_cells(judged: Judged | None) -> tuple[str, str, str]:
        if judged is None:
            return ",,", "," * (2 * len(checks) - 1), ""
        messages = "\n".join(_message(name, result) for name, result in judged.problems)
        verdict = (judged.verdict, " ".join(judged.decision["reason_codes"]), messages)
        scores = (judged.checks.get(name, {}).get(part) for name in checks for part in ("outcome", "score"))
        return ",".join(map(_cell, verdict)), ",".join(map(_cell, scores)), _cell(judged.json.decode())

    def write(record: Record) -> None:
        get, others = record.fields.get, dict(record.fields.get("vars", ()))
        verdict, scores, decision = judged_cells(record.judged)
        cells = [str(record.line), _cell(get("id")), verdict, _cell(record.error), _cell(record.output)]
        cells += [_cell(get(name)) for name in _TEXT_FIELDS]
        context = get("context")
        cells.append(_cell([context] if isinstance(context, dict) else context))
        cells += [_cell(others.pop(name) if isinstance(others.get(name), str) else None) for name in own_column]
        cells += [scores] if checks else []
        cells += [_cell(others or None), *[_cell(get(name)) for name in _JSON_FIELDS], decision, FORMAT]
        stream.write((",".join(cells) + "\r\n").encode())

    return write


def _message(name: str, result: Result) -> str:
    exempt = exemption(result)
    return f"{name}{f' ({exempt})' if exempt else ''}: {result['message']}"


def _distinct(names: Sequence[str]) -> list[str]:
    """Columns must differ by more than case and punctuation, or the file could not be read back."""
    shapes = [shape(name) for name in names]
    return [name if shapes.index(shapes[n]) == n else f"{name} ({n + 1})" for n, name in enumerate(names)]


def _cell(value: Any) -> str:
    """Quoted here, as `csv.writer` copies a character at a time and would take longer than the checks do."""
    if value is None:
        return ""
    if isinstance(value, (int, float)):
        return str(value)
    text = defuse(value) if isinstance(value, str) else defuse(encode(value).decode())
    return '"' + text.replace('"', '""') + '"'
