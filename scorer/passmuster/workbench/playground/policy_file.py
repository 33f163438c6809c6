"""The policy that the playground edits. Only its assertions and tests change, and only this file is written."""

import codecs
import json
import os
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from pydantic import BaseModel, Field

from passmuster.authored.documents import Document, dump_yaml, parse_documents, read_documents
from passmuster.authored.strict import KeyPath, suggest
from passmuster.checks.json import pointers
from passmuster.errors import InputError, PolicyError
from passmuster.policy.cases import Case
from passmuster.policy.expansion import expand
from passmuster.policy.files import items_in
from passmuster.policy.resources import API_VERSION, Policy
from passmuster.workbench.formats import slug
from passmuster.workbench.playground import saved_tests
from passmuster.workbench.playground.spelling import as_written
from passmuster.workbench.playground.surroundings import Surroundings
from passmuster.workbench.playground.yaml_edit.editor import edited
from passmuster.workbench.playground.yaml_edit.source import comments
from passmuster.workbench.playground.yaml_edit.values import Traced, plain, same


class AssertionRow(BaseModel):
    """An assertion on the page."""

    origin: int | None = Field(None, ge=0)
    """Its position in the file, unless it is new."""
    assertion: dict[str, Any] | None = None
    """None while it is as the file has it."""


class Rewrite(NamedTuple):
    text: str
    faithful: bool
    """The layout and the comments of the file could be kept."""
    lost_comments: Sequence[str] = ()
    """Those that stood inside what was deleted."""


class PolicyFile:
    """The file as it was when this was made. One that does not exist yet starts with no assertion."""

    def __init__(self, path: Path, name: str | None, further: Sequence[Path] = ()) -> None:
        self.path = path
        self._spec_path: KeyPath
        self.shares_folder = False
        self.tests_in_files: list[Case] = []
        """The tests under `tests/`, where they are about this policy alone."""
        self._on_disk = self._read()
        self._documents = read_documents(path) if self.exists else []
        self.surroundings = Surroundings(path, further)
        self._is_new = not self._documents
        if self._is_new:
            name = slug(name or path.resolve().parent.name, "policy")
            blank = {"apiVersion": API_VERSION, "kind": "QualityPolicy", "metadata": {"name": name}}
            self._documents = [Document(blank | {"spec": {"assertions": []}}, path)]
            self._index, self._spec_path, self.name, self._loaded = 0, ("spec",), name, []
        else:
            self._index, policy = _choose(self._documents, name, path)
            self._spec_path, self.name, self._loaded = policy.spec_path, str(policy.key), policy.spec.assertions
            self.shares_folder = self.surroundings.shares_folder(policy)
            self.tests_in_files = [] if self.shares_folder else saved_tests.tests_in_files(policy)
        self._spec = _at(self._documents[self._index].data, self._spec_path)
        self._written = self._spec.get("assertions") or []

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except OSError as error:
            if isinstance(error, FileNotFoundError) and self.path.parent.is_dir():
                return None
            raise InputError(f"{self.path}: {error.strerror}") from None

    @property
    def exists(self) -> bool:
        return self._on_disk is not None

    @property
    def includes(self) -> bool:
        """Whether templates add assertions."""
        return bool(self._spec.get("include"))

    def assertions(self) -> list[dict[str, Any]]:
        """For the page: keys in one spelling, and a schema that is a file's name still that name."""
        return [
            _with_schema(loaded.to_document(), _schema(written))
            for loaded, written in zip(self._loaded, self._written, strict=True)
        ]

    def resolved(self, row: AssertionRow) -> dict[str, Any]:
        """What to compile. Schema files were read when the policy was opened, so a page can name no other."""
        if row.origin is not None and row.origin >= len(self._written):
            raise InputError("the page is out of step with the policy; reload it")
        if row.assertion is None:
            return {} if row.origin is None else self._loaded[row.origin].to_document()
        for loaded, written in zip(self._loaded, self._written, strict=True):
            if _schema(written) and _schema(written) == _schema(row.assertion):
                return _with_schema(row.assertion, _schema(loaded.to_document()))
        return row.assertion

    def policy(self, assertions: Sequence[dict[str, Any]], **settings: Any) -> Policy:
        """The policy with these assertions, and all its other settings. Raises PolicyError."""
        # A document with no file has no folder to read schemas from.
        found = items_in(Document(self._data_with(assertions=list(assertions), **settings)))
        policy = next(one for one in found if isinstance(one, Policy) and one.spec_path == self._spec_path)
        return expand(policy, self.surroundings.template)

    def as_saved(self) -> list[dict[str, Any]]:
        return [loaded.to_document() for loaded in self._loaded]

    def with_rows(self, rows: Sequence[AssertionRow]) -> Rewrite:
        shown = self.assertions()

        def written(row: AssertionRow) -> Any:
            if row.origin is None:
                return as_written({}, {}, row.assertion)
            return as_written(self._written[row.origin], shown[row.origin], row.assertion or shown[row.origin])

        assertions = Traced(list(map(written, rows)), [row.origin for row in rows])
        return self._rewrite(self._data_with(**({"assertions": assertions} if rows or self._written else {})))

    def with_test(self, case: Case) -> Rewrite:
        """Raises PolicyError if the policy would grow too large."""
        tests = [*(self._spec.get("tests") or ()), case.to_document()]
        self.policy(self.as_saved(), tests=tests)
        return self._rewrite(self._data_with(tests=tests))

    def _rewrite(self, data: Any) -> Rewrite:
        wanted = [document.data for document in self._documents]
        old, wanted[self._index] = wanted[self._index], data
        as_json = self.path.suffix.lower() == ".json"
        with suppress(LookupError, ValueError, yaml.YAMLError, PolicyError):
            before = (self._on_disk or b"").decode("utf-8-sig").replace(self._line_break, "\n")
            # A file that holds no policy yet may still hold comments.
            text = (
                f"{before}\n{dump_yaml([plain(data)])}".lstrip("\n")
                if self._is_new
                else edited(before, self._index, old, data, as_json=as_json)
            )
            if same([document.data for document in parse_documents(text.encode(), self.path)], wanted):
                lost = Counter(() if as_json else comments(before)) - Counter(() if as_json else comments(text))
                return Rewrite(text, True, list(lost.elements()))
        text = json.dumps(data, indent=2, ensure_ascii=False) + "\n" if as_json else dump_yaml(plain(wanted))
        return Rewrite(text, not self._on_disk)

    @property
    def _line_break(self) -> str:
        """A file that mixes the two kinds is left as it is."""
        before = self._on_disk or b""
        return "\r\n" if 0 < before.count(b"\n") == before.count(b"\r\n") else "\n"

    def save(self, rewrite: Rewrite) -> Path | None:
        """Returns where the old file was kept, if its comments could not be."""
        if self._read() != self._on_disk:
            raise InputError(f"{self.path} has changed since it was opened; copy what you need from YAML, then reload")
        before, target = self._on_disk or b"", self.path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        encoding = "utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"
        try:
            draft.write_text(rewrite.text, encoding, newline=self._line_break)
            if self.exists:
                shutil.copymode(target, draft)
            backup = None if rewrite.faithful else _back_up(target)
            # In one step, as a scorer may be watching the file.
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        return backup

    def _data_with(self, **settings: Any) -> Any:
        data = plain(self._documents[self._index].data)
        _at(data, self._spec_path).update(settings)
        return data


def _back_up(file: Path) -> Path:
    """An earlier backup is never replaced."""
    names = (file.with_name(f"{file.name}{f'.{number}' * (number > 1)}.bak") for number in count(1))
    return Path(shutil.copy(file, next(name for name in names if not os.path.lexists(name))))


def _at(data: Any, path: KeyPath) -> Any:
    return pointers.follow(data, map(str, path))


def _schema(assertion: dict[str, Any]) -> Any:
    config = assertion.get("config")
    return config.get("schema") if isinstance(config, dict) else None


def _with_schema(assertion: dict[str, Any], schema: Any) -> dict[str, Any]:
    return assertion | {"config": assertion["config"] | {"schema": schema}} if schema else assertion


def _choose(documents: Sequence[Document], name: str | None, path: Path) -> tuple[int, Policy]:
    found = [(n, one) for n, document in enumerate(documents) for one in items_in(document) if isinstance(one, Policy)]
    if not found:
        raise PolicyError(f"{path}: no QualityPolicy, ClusterQualityPolicy or pack is there")
    chosen = [(index, policy) for index, policy in found if name in (None, policy.name, str(policy.key))]
    if len(chosen) != 1:
        advice = suggest("" if chosen else name or "", [str(policy.key) for _, policy in found])
        raise InputError(f"{path}: choose a policy with --name; {advice}")
    return chosen[0]
