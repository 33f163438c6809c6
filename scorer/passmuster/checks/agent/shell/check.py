"""`shell`."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from passmuster.checks.base import PASS, Build, Check, Finding, Options, assertion_type, skipped
from passmuster.checks.subject import Subject
from passmuster.checks.variables import quoted
from passmuster.errors import CheckError
from passmuster.exchange.jsontext import as_text

if TYPE_CHECKING:
    from passmuster.checks.agent.shell.parse import Word

# The providers' own shell tools, and those of their coding agents.
_SHELL_TOOLS = frozenset(
    {"bash", "shell", "local_shell", "shell_command", "exec_command", "run_shell_command", "container.exec"}
)
_ARGUMENTS = ("command", "commands", "cmd", "script")

_NO_SHELL = skipped("the call is not of a shell tool")
_UNKNOWN = "runs something that cannot be known beforehand; write each program and variable out"


def _entry(written: str) -> str:
    from passmuster.checks.agent.shell.entries import CommandPattern

    return CommandPattern(written).written


Entries = list[Annotated[str, AfterValidator(_entry)]]


class Shell(Options):
    allow: Entries | None = Field(
        None,
        max_length=1000,
        description="The only commands that may run. Each is a program and its first words, such as `git status`.",
    )
    deny: Entries = Field(
        [],
        max_length=1000,
        description="Commands that may not run. Each is a program and words that its arguments have, such as "
        "`rm -rf`. Flags match in any order or grouping.",
    )

    @model_validator(mode="after")
    def _has_a_list(self) -> Self:
        if self.allow is None and not self.deny:
            raise ValueError("set `allow`, `deny` or both")
        return self

    def cost(self) -> int:
        return 100


@assertion_type("shell", Shell, kind="call")
def shell(config: Shell, build: Build) -> Check:
    """Every program that a command line runs is in `allow`, and none is in `deny`.

    It sees through pipes, substitutions, `sh -c`, `sudo`, `xargs`, `find -exec` and the like. Without `tools`, it
    reads the providers' own shell tools. The command is in `command`, `commands`, `cmd` or `script`, or where `select`
    says. Under `allow`, a program that cannot be known fails.
    """
    from passmuster.checks.agent.shell.entries import CommandPattern

    denied = list(map(CommandPattern, config.deny))
    allowed = None if config.allow is None else list(map(CommandPattern, config.allow))

    def check(subject: Subject) -> Finding:
        assert subject.call, "it runs on calls"
        if not build.tools and subject.call.name.lower() not in _SHELL_TOOLS:
            return _NO_SHELL
        failure = None
        for where, words in _runs(subject):
            if entry := next((entry for entry in denied if entry.denies(words)), None):
                return Finding(0.0, f"{where} runs {quoted(entry.written)}, which is denied")
            if allowed is not None and not failure and not any(entry.allows(words) for entry in allowed):
                problem = "runs a command that is not allowed" if words[0].known else _UNKNOWN
                failure = Finding(0.0, f"{where} {problem}", {"program": words[0].text[:200]})
        return failure or PASS

    return check


def _runs(subject: Subject) -> Iterator[tuple[str, Sequence["Word"]]]:
    """Each program that the call would start, after the argument that it is in."""
    from passmuster.checks.agent.shell.parse import UNKNOWN, Command, ScriptReader, Word, steers
    from passmuster.checks.agent.shell.wrappers import runs_of, runs_of_script

    reader = ScriptReader(subject.exchange.tick)
    for key, value in _commands(subject).items():
        where = f"the argument `{key}`" if key else "the command"
        if key == "env":
            runs: Iterator[Sequence[Word]] = iter([[UNKNOWN]] * any(map(steers, value)))
        elif key == "shell":
            runs = runs_of(reader, Command([Word(as_text(value)), Word("-c"), Word("")]))
        elif isinstance(value, list) and key != "commands" and value and " " not in as_text(value[0]):
            runs = runs_of(reader, Command([Word(as_text(word)) for word in value]))
        else:
            scripts = value if isinstance(value, list) else [value]
            runs = (words for script in scripts for words in runs_of_script(reader, Word(as_text(script))))
        yield from ((where, words) for words in runs)


def _commands(subject: Subject) -> dict[str, Any]:
    if subject.selected:
        return {"": subject.selected[0]}
    parsed = subject.text.json()
    if not isinstance(arguments := parsed.value, dict):
        if not (subject.call and subject.call.custom):
            raise CheckError("the arguments are not a JSON object")
        return {"": subject.text.raw}
    if isinstance(arguments.get("action"), dict):
        arguments = arguments["action"]
    found = {key: arguments[key] for key in _ARGUMENTS if arguments.get(key) is not None}
    if any(isinstance(value, dict) for value in found.values()) or not (found or arguments.keys() <= {"restart"}):
        raise CheckError("no argument holds a command; name the one that does with `select`")
    if isinstance(arguments.get("args"), list) and isinstance(found.get("command"), str):
        found["command"] += f" {shlex.join(map(as_text, arguments['args']))}"
    if isinstance(arguments.get("shell"), str) and arguments["shell"]:
        found["shell"] = arguments["shell"]  # The program that is to run the command.
    return found | ({"env": arguments["env"]} if isinstance(arguments.get("env"), dict) else {})
