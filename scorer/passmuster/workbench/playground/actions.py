"""All that the page can ask for. It names no file and no address: those come from the command line."""

import io
import json
import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from pydantic import Base64Bytes, BaseModel, Field

from passmuster import limits
from passmuster.checks.catalogue import LISTED
from passmuster.checks.variables import PLACEHOLDER
from passmuster.engine.compile import Environment, compile_policy
from passmuster.errors import CheckError, InputError
from passmuster.exchange.verdicts import withholds
from passmuster.formats.messages import EXTENSION_KEYS
from passmuster.outside.declarations import Declarations
from passmuster.policy.assertion import Assertion
from passmuster.policy.cases import Case
from passmuster.score_request import Exchange
from passmuster.workbench.data.rows import ANSWER_COLUMNS, PROMPT_COLUMNS, question_part, read_rows
from passmuster.workbench.playground import saved_tests
from passmuster.workbench.playground.policy_file import AssertionRow, PolicyFile, Rewrite
from passmuster.workbench.playground.trial import Trial
from passmuster.workbench.runs.generate import fill, for_admission, generate, request_for
from passmuster.workbench.runs.summary import VERDICTS
from passmuster.workbench.shown import answers_of

TABLE_ROWS = 1000
_NOT_SENT = ("model", "stream", "stream_options", *EXTENSION_KEYS)

Json = dict[str, Any]


class _Draft(BaseModel):
    opened: str
    """Names the file as this page opened it."""
    rows: list[AssertionRow] = Field(max_length=limits.ASSERTIONS)


class _Check(_Draft):
    inputs: list[Json] = Field(max_length=TABLE_ROWS)
    models: bool = False
    prompt: str = ""


class _Save(_Draft):
    despite_tests: bool = False


class _NewTest(BaseModel):
    opened: str
    test: Case


class _Ask(_Draft):
    provider: str
    prompt: str
    input: Json
    continues: bool = False
    """Whether the input's conversation is sent, before the prompt."""


class _Table(BaseModel):
    name: str
    content: Base64Bytes
    variables: list[str]


class Playground:
    """Each action takes the body of a request and gives that of the reply, or raises InputError."""

    def __init__(
        self, path: Path, name: str | None, providers: Path | None, encoding: str, further: Sequence[Path] = ()
    ) -> None:
        PolicyFile(path, name, further)  # A file that cannot be opened stops the command, not the page.
        self._path, self._name, self._further = path, name, further
        # With none, the providers and sinks that a policy names are taken on trust until one is called.
        self._declarations = Declarations.from_path(providers) if providers else None
        self._environment = Environment(self._declarations, load_models=False)
        self._opened: LRUCache[str, PolicyFile] = LRUCache(64)
        self._lock = threading.RLock()
        self._trial = lru_cache(maxsize=8)(lambda file, rows: Trial(file, json.loads(rows), self._declarations))
        self.actions: Mapping[str, Callable[[Json], Json]] = {
            "open": lambda _: self._open() | self._catalogue(),
            "check": lambda body: self._check(_Check.model_validate(body)),
            "ask": lambda body: self._ask(_Ask.model_validate(body)),
            "read-table": lambda body: _read_table(_Table.model_validate(body), encoding),
            "preview": lambda body: self._preview(_Draft.model_validate(body)),
            "save-policy": lambda body: self._save_policy(_Save.model_validate(body)),
            "save-test": lambda body: self._save_test(_NewTest.model_validate(body)),
        }

    def _catalogue(self) -> Json:
        types = {
            name: {"doc": one.doc, "layer": one.layer, "kind": one.kind, "scope": one.scope}
            | {"masks": one.finds_spans, "config": one.config.model_json_schema()}
            for name, one in LISTED.items()
        }
        providers = list(self._declarations.providers) if self._declarations else []
        choices = {"providers": providers, "verdicts": VERDICTS[::-1]}
        return {"types": types, "assertion": Assertion.model_json_schema()} | choices

    def _open(self) -> Json:
        file, key = PolicyFile(self._path, self._name, self._further), secrets.token_hex(8)
        with self._lock:
            self._opened[key] = file
        about = {"path": str(file.path), "exists": file.exists, "name": file.name}
        # As text, for the page to read without rounding a number.
        assertions = json.dumps(file.assertions())
        return about | {"opened": key, "assertions": assertions, "shares_folder": file.shares_folder}

    def _file(self, opened: str) -> PolicyFile:
        with self._lock:
            file = self._opened.get(opened)
        if file is None:
            raise InputError("this page is out of date; reload it")
        return file

    def _resolve(self, draft: _Draft) -> tuple[PolicyFile, list[Json]]:
        file = self._file(draft.opened)
        return file, [file.resolved(row) for row in draft.rows]

    def _trial_of(self, draft: _Draft) -> Trial:
        file, assertions = self._resolve(draft)
        return self._trial(file, json.dumps(assertions))

    def _check(self, check: _Check) -> Json:
        trial = self._trial_of(check)
        reply = trial.describe()
        reply["variables"] = list(dict.fromkeys([*PLACEHOLDER.findall(check.prompt), *reply["variables"]]))
        return reply | {"judged": [trial.judge(fields, models=check.models) for fields in check.inputs]}

    def _ask(self, ask: _Ask) -> Json:
        try:
            request, provider = _request(ask), (self._declarations or Declarations()).provider(ask.provider)
            admitted = self._trial_of(ask).admit(for_admission(ask.input, request, provider))
            if admitted and withholds(admitted.verdict):
                why = (f"{result.name}: {result.message}" for result in admitted.results if result.outcome != "pass")
                raise InputError(f"The policy refuses this prompt, so it was not sent. {'; '.join(why)}")
            masked = admitted and admitted.request
            fields = generate(provider, masked or request) | {"request": masked or request}
        except (ValueError, CheckError) as error:
            raise InputError(str(error)) from None
        return {"fields": fields, "text": "\n\n".join(answers_of(Exchange(fields))), "masked": bool(masked)}

    def _preview(self, draft: _Draft) -> Json:
        return {"text": self._resolve(draft)[0].with_rows(draft.rows).text}

    def _save_policy(self, draft: _Save) -> Json:
        file, assertions = self._resolve(draft)
        policy = file.policy(assertions)
        compile_policy(policy, self._environment)
        failing = saved_tests.failures(policy, policy.spec.tests, self._environment)
        if failing and not draft.despite_tests:
            return {"saved": False, "failing_tests": failing}
        return self._write(file, file.with_rows(draft.rows)) | {"saved": True, "failing_tests": failing}

    def _write(self, file: PolicyFile, rewrite: Rewrite) -> Json:
        with self._lock:
            backup = file.save(rewrite)
            return self._open() | {"backup": backup and str(backup), "lost_comments": rewrite.lost_comments}

    def _save_test(self, new: _NewTest) -> Json:
        file, case = self._file(new.opened), new.test
        policy = file.policy(file.as_saved())
        failing = {"failing_tests": saved_tests.failures(policy, [case], self._environment)}
        if not file.shares_folder:
            path = saved_tests.write_test(self._path.parent, case)
            file.tests_in_files.append(case)
            self._trial.cache_clear()
            return failing | {"where": str(path)}
        if any(test.name == case.name for test in policy.spec.tests):
            raise InputError("the policy has a test of that name already; give this one another")
        return self._write(file, file.with_test(case)) | failing | {"where": f"the tests of the policy in {file.path}"}


def _request(ask: _Ask) -> Json:
    prompt = request_for(fill(ask.prompt, ask.input))["messages"] if ask.prompt.strip() else []
    given = (ask.continues and Exchange(question_part(ask.input) | {"output": ""}).request) or {"messages": []}
    if not isinstance(earlier := given.get("messages"), list):
        raise InputError("only a request with `messages` can be sent to a provider")
    if not (earlier or prompt):
        raise InputError("write a prompt or a conversation first")
    return {key: value for key, value in given.items() if key not in _NOT_SENT} | {"messages": earlier + prompt}


def _read_table(table: _Table, encoding: str) -> Json:
    expected = (*ANSWER_COLUMNS, *PROMPT_COLUMNS, *table.variables)
    rows = read_rows(io.BytesIO(table.content), table.name, table.variables, expected=expected, encoding=encoding)
    first = [{"line": row.line, "fields": row.fields, "error": row.error} for row in islice(rows, TABLE_ROWS + 1)]
    if len(first) > TABLE_ROWS:
        raise InputError(f"{table.name} has more than the limit of {TABLE_ROWS:,} rows; use `passmuster batch`")
    return {"rows": json.dumps(first)}
