"""The commands of the manual, run as they are written on the example files, with the real local models."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from passmuster.workbench.release.limits import ReleaseLimits
from testbed import manual
from testbed.tools import ROOT


def blocks(page, language):
    return manual.blocks(f"docs/{page}", language)


def commands(page):
    return [line.removeprefix("passmuster ") for block in blocks(page, "sh") for line in block.splitlines()]


def chat_model(call):
    if "response_format" not in call.body:
        notes = re.search("Notes: (.*)", call.prompt)[1]
        return json.dumps({"reply": notes or "I don't know.", "needs_agent": not notes})
    reply = call.prompt.splitlines()[1]
    rulings = {"no-promises": not re.search("guarantee|promise", reply), "next-step": reply.count(".") == 3}
    return json.dumps({"criteria": {name: {"quote": reply, "pass": passed} for name, passed in rulings.items()}})


@pytest.fixture
def examples(bench, provider):
    shutil.copytree(ROOT / "examples/workbench", ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("out", ".*"))
    providers = Path("providers.yaml")
    providers.write_text(providers.read_text().replace("http://127.0.0.1:8000/v1", provider.url))
    provider.script(chat_model)
    return bench


def test_the_workbench_page(examples):
    live, generated, calibration, _, comparison, _, advice = (
        examples.run(command).stdout for command in commands("workbench.md")
    )
    assert live.startswith("4 of 12 answers withheld")
    assert generated.startswith("0 of 12 answers withheld")
    assert calibration.count("12 good, 12 bad and 0 left out") == 2
    assert "shares-words." in calibration.partition("There is no gap for: ")[2].splitlines()[0]
    assert "1 newly withheld and 4 newly allowed" in comparison
    assert advice.startswith("1 of 2 judge criteria can be replaced")
    assert "type: not-contains-any" in advice
    assert len(list(Path("out").glob("*.html"))) == 4


def test_a_candidate_that_formats_better_but_misstates_a_number_is_held(examples):
    *batches, live, candidate, metrics, export, reviewed = commands("release-gates.md")
    for command in batches:
        examples.run(command)
    assert examples.run(live).stdout.startswith("stage:reviewed-bundle")
    held = examples.run(candidate, exits=1).stdout
    assert held.startswith(*blocks("release-gates.md", "text"))
    assert "within 60 days" in held
    assert json.loads(examples.run(metrics).stdout)["decision"] == "stage:reviewed-bundle"

    examples.run(export, exits=1)
    sample = Path("out/sample.csv")
    sample.write_text(re.sub("(?m)^,(?=.*60 days.*,claims,)", "fail,", sample.read_text("utf-8")), "utf-8")
    assert examples.json(reviewed, exits=1)["reviews"]["agreement"]["on_its_failures"]["rate"] == 1


def test_the_limits_in_the_manual_load():
    [limits] = blocks("release-gates.md", "yaml")
    assert ReleaseLimits.model_validate(yaml.safe_load(limits)).schema_failures == 0.01
