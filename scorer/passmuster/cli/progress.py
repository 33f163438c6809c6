"""A long run over the rows of a file: how far it has come, and stopping it."""

import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from passmuster.cli.show import plain
from passmuster.workbench.data.rows import about_passed_over


@contextmanager
def interruptible() -> Iterator[None]:
    """SIGTERM ends a run as Ctrl-C does: after the calls in flight, which are paid for either way."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        click.echo("Interrupted. Run the same command again; what was paid for is kept.", err=True)
        sys.exit(130)
    finally:
        signal.signal(signal.SIGTERM, previous)


def say_passed_over(passed_over: Counter[str]) -> None:
    if passed_over:
        click.echo(plain(about_passed_over(passed_over)), err=True)


class Progress:
    """Rows done, on standard error: one line that changes in a terminal, and a line now and then in a log."""

    def __init__(self, name: Path, stream: BinaryIO) -> None:
        self._name, self._stream, self._size = name, stream, name.stat().st_size
        self._erase = "\r\x1b[K" if sys.stderr.isatty() else ""
        self._rows = 0
        self._started = time.monotonic()
        self._due = self._started + 0.5

    def step(self, line: int, error: str | None) -> None:
        self._rows += 1
        if error:
            click.echo(self._erase + plain(f"{self._name}:{line}: {error}"), err=True)
        if (now := time.monotonic()) >= self._due:
            self._due = now + (0.2 if self._erase else 10)
            read = self._stream.tell() / self._size if self._size and not self._stream.closed else 1
            done = f"{self._rows:,} rows done in {now - self._started:,.0f} s; {read:.0%} of {self._name} read"
            click.echo(self._erase + plain(done), err=True, nl=not self._erase)

    def close(self) -> None:
        click.echo(self._erase, err=True, nl=False)
