"""How the assertions behind several results files were written. Where they differ, the last file's counts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from passmuster.checks.json import pointers
from passmuster.exchange.jsontext import as_text
from passmuster.text.readings import Text
from passmuster.workbench.runs.manifest import read_manifest

_MEANING = ("type", "config", "select", "scope", "threshold")


class Definitions:
    def __init__(self, results: Sequence[Path]) -> None:
        self.manifests = {file: read_manifest(file) for file in results}
        self.written: dict[str, dict[str, Any]] = {}
        for file in results:
            self.written |= self._own(file)

    def outdated_in(self, file: Path) -> set[str]:
        return {name for name, one in self._own(file).items() if meaning(one) != meaning(self.written[name])}

    def _own(self, file: Path) -> dict[str, dict[str, Any]]:
        return manifest.definitions if (manifest := self.manifests[file]) else {}


def meaning(assertion: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that decide what an assertion passes."""
    return {key: value for key, value in assertion.items() if key in _MEANING}


def selected(output: str, pointer: str | None) -> str | None:
    """What the judge read. None where the field is absent, which fails a stand-in just as it does the judge."""
    if pointer is None:
        return output
    parsed = Text(output).json()
    try:
        return None if parsed.problem else as_text(pointers.follow(parsed.value, pointers.split(pointer)))
    except LookupError:
        return None
