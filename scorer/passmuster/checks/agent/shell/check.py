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
from passmuster.formats.fields import listed, mapping

if TYPE_CHECKING:
    from passmuster.checks.agent.shell.parse import Word

# The providers' own shell tools, and those of well-known coding agents.
_SHELL_TOOLS = frozenset(
    """bash shell local_shell shell_command exec_command run_shell_command container.exec terminal run_command
    execute_command execute_bash run_terminal_cmd run_terminal_command run_in_terminal""".split()  # noqa: SIM905
)
# The providers' tools whose `command` is an operation of their own, such as `view`.
_EDITORS = frozenset({"str_replace_based_edit_tool", "str_replace_editor", "text_editor", "memory"})
_COMMAND_ARGUMENTS = ("command", "commands", "cmd")
_ARGUMENTS = (*_COMMAND_ARGUMENTS, "script")

_NO_SHELL = skipped("the call is not of a shell tool")
_UNKNOWN = "runs something that cannot be known beforehand; use plain commands, with each word written out"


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

    It sees through pipes, substitutions, `sh -c`, `sudo`, `xargs`, `find -exec` and the like. The command is in
    `command`, `commands`, `cmd` or `script`, or where `select` says. Without `tools`, it reads the well-known shell
    tools, and any other with one of the first three. Under `allow`, a program or syntax that cannot be known fails.
    """
    from passmuster.checks.agent.shell.entries import CommandPattern

    denied = list(map(CommandPattern, config.deny))
    allowed = None if config.allow is None else list(map(CommandPattern, config.allow))

    def check(subject: Subject) -> Finding:
        assert subject.call, "it runs on calls"
        if not build.tools and not _takes_a_command(subject):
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


def _takes_a_command(subject: Subject) -> bool:
    assert subject.call, "it runs on calls"
    name, arguments = subject.call.name, subject.text.json().value
    if name.lower() in _SHELL_TOOLS:
        return True
    if name in _EDITORS or not isinstance(arguments, dict):
        return False
    # An argument whose schema lists its values is no command line.
    schemas = mapping(mapping(subject.exchange.conversation.tools.get(name)).get("properties"))
    return any(
        arguments.get(key) and arguments[key] not in listed(mapping(schemas.get(key)).get("enum"))
        for key in _COMMAND_ARGUMENTS
    )


def _runs(subject: Subject) -> Iterator[tuple[str, Sequence["Word"]]]:
    """Each program that the call would start, after the argument that it is in."""
    from passmuster.checks.agent.shell.parse import UNKNOWN, Command, ScriptReader, Word
    from passmuster.checks.agent.shell.understood import steers
    from passmuster.checks.agent.shell.wrappers import runs_of, runs_of_script

    reader = ScriptReader(subject.exchange.tick)
    for key, value in _commands(subject).items():
        where = f"the argument `{key}`" if key else "the command"
        if key == "env":
            is_plain = isinstance(value, dict) and not any(steers(f"{name}={value[name]}") for name in value)
            runs: Iterator[Sequence[Word]] = iter([] if is_plain else [[UNKNOWN]])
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
    if isinstance(arguments.get("action"), dict) and arguments.keys().isdisjoint(_ARGUMENTS):
        arguments = arguments["action"]
    found = {key: arguments[key] for key in _ARGUMENTS if arguments.get(key) is not None}
    if any(isinstance(value, dict) for value in found.values()) or not (found or arguments.keys() <= {"restart"}):
        raise CheckError("no argument holds a command; name the one that does with `select`")
    if args := arguments.get("args"):
        found = {key: _with_args(key, command, args) for key, command in found.items()}
    if isinstance(arguments.get("shell"), str) and arguments["shell"]:
        found["shell"] = arguments["shell"]  # The program that is to run the command.
    return found | ({"env": arguments["env"]} if arguments.get("env") else {})


def _with_args(key: str, command: Any, args: Any) -> Any:
    """A list holds words. A text is the rest of the command line."""
    if isinstance(command, str) and isinstance(args, str | list):
        return f"{command} {args if isinstance(args, str) else shlex.join(map(as_text, args))}"
    raise CheckError(f"it is not clear how `args` goes with `{key}`")
