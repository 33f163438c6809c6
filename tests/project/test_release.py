"""What can be checked of a release without making one."""

import re
import sys
import tomllib

from testbed.processes import run
from testbed.tools import ROOT, tool

WORKFLOWS = sorted(ROOT.glob(".github/workflows/*.yaml"))


def test_the_workflows_are_valid_and_their_make_targets_exist():
    assert run(tool("actionlint"), *WORKFLOWS) == ""
    targets = re.findall(r"run: make (\S+)", "".join(path.read_text() for path in WORKFLOWS))
    assert "helm" in run("make", "--dry-run", "-C", ROOT, "REGISTRY=registry.example.com", *targets)


def test_on_arm64_the_image_compiles_only_the_library_that_its_dockerfile_names():
    exported = run(
        ROOT / ".tools/uv/bin/uv", "export", "--project", ROOT, "--frozen", "--no-default-groups", "--no-hashes"
    )
    needed = set(re.findall(r"(?m)^([\w-]+)==", exported))
    fits = re.compile(r"-none-any\.whl|-(cp311-cp311|cp3\d+-abi3|py3-none)-.*manylinux.*aarch64")
    packages = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    assert needed - {each["name"] for each in packages if fits.search(str(each.get("wheels")))} == {"pycld2"}


def test_the_scorers_package_does_not_name_the_operators_even_in_a_string():
    """import-linter sees only import statements."""
    assert [path for path in ROOT.glob("scorer/**/*.py") if "passmuster_operator" in path.read_text("utf-8")] == []


def test_without_what_the_slim_image_lacks_a_model_policy_is_admitted_and_a_scorer_names_the_other_image():
    left_out = re.search(r"mv (.*) /for-models", (ROOT / "Dockerfile").read_text())[1].replace("*", "").split()
    program = f"""
import sys
sys.modules |= dict.fromkeys({[*left_out, "onnxruntime"]})
import pathlib, passmuster, yaml
from passmuster.outside.declarations import Declarations
from passmuster_operator.admission.fitness import Admission
path = pathlib.Path({str(ROOT / "tests/image/policies/models.yaml")!r})
policy = yaml.safe_load(path.read_text())
policy["metadata"] |= {{"namespace": "default", "generation": 1}}
print(Admission("passmuster", Declarations()).review({{"uid": "1", "object": policy}})["allowed"])
try:
    passmuster.Scorer.from_path(path)
except passmuster.PolicyError as error:
    print(error)
"""
    allowed, _, error = run(sys.executable, "-c", program).partition("\n")
    assert allowed == "True"
    assert "set image.models=true" in error
