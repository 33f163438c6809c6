"""The reference page of the command line, from each command's own help."""

import inspect
from collections.abc import Iterator

import click

from passmuster.cli.main import main
from scripts.reference import NOTICE


def generated() -> dict[str, str]:
    top = click.Context(main, info_name="passmuster", **main.context_settings)
    _, _, intro = inspect.cleandoc(main.help or "").partition("\n\n")
    return {"docs/reference/commands.md": "\n".join([NOTICE, "# Commands", "", intro, *_sections(main, top)]) + "\n"}


def _sections(group: click.Group, parent: click.Context) -> Iterator[str]:
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        assert command
        context = click.Context(command, parent, info_name=name)
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
        yield from ("", f"## {context.command_path.removeprefix('passmuster ')}", "", f"`{usage}`")
        yield from ("", inspect.cleandoc(command.help or ""))
        options = [param for param in command.params if isinstance(param, click.Option)]
        if flags := [record for option in options if (record := option.get_help_record(context))]:
            yield from ("", "| Flag | Meaning |", "|---|---|")
            yield from (f"| `{_cell(flag)}` | {_cell(meaning).replace('<', '&lt;')} |" for flag, meaning in flags)
        if isinstance(command, click.Group):
            yield from _sections(command, context)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")
