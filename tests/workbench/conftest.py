import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from passmuster.authored.documents import dump_yaml
from passmuster.cli.main import main
from testbed.policies import resource
from testbed.provider import MockProvider


class Bench:
    """The commands, run in an empty folder."""

    def run(self, command, exits=0):
        result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return result

    def json(self, command, exits=0):
        return json.loads(self.run(f"{command} --json", exits).stdout)

    def refused(self, command):
        return self.run(command, exits=2).stderr

    def policy(self, *assertions, **spec):
        Path("policy-config.yaml").write_text(dump_yaml([resource(*assertions, **spec)]))

    def write(self, name, rows):
        Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))

    def read(self, name):
        return [json.loads(line) for line in Path(name).read_bytes().splitlines()]

    def batch(self, rows, out="results.jsonl", flags="", exits=0):
        self.write("data.jsonl", rows)
        return self.json(f"batch data.jsonl -o {out} {flags}", exits)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Bench()


@pytest.fixture
def provider(bench, monkeypatch):
    """Declared as `chat`, at $1 for each token sent and $2 for each received."""
    with MockProvider() as mock:
        declared = mock.declare(".", "chat", input_price=1e6, output_price=2e6)
        monkeypatch.setenv("PASSMUSTER_PROVIDERS", str(declared))
        yield mock
