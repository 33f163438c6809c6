"""`passmuster test`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from passmuster.application.scorer import Scorer
from passmuster.cli import options
from passmuster.cli.show import badge, plain, print_json, result_line
from passmuster.engine.compile import Environment, compile_policy
from passmuster.engine.compiled import CompiledPolicy
from passmuster.engine.engine import Engine
from passmuster.errors import InputError, PolicyError
from passmuster.outside.declarations import Declarations
from passmuster.policy.files import TESTS_FOLDER, Loaded, load
from passmuster.policy.resources import Policy, PolicyKey
from passmuster.verify.junit import junit_xml
from passmuster.verify.testing import Found, Tested, find_tests, run_test, switched_on


@click.command()
@options.paths
@options.providers
@options.as_json
@click.option("--junit", type=options.FILE, help="Also write JUnit XML to this file.")
@click.option("--run-code", is_flag=True, help="Run the bodies of python, javascript and webhook assertions.")
def command(paths: tuple[Path, ...], providers: Path | None, as_json: bool, junit: Path | None, run_code: bool) -> None:
    """Run each policy's `spec.tests`, and the files under tests/ beside it. Finding no test is a failure.

    PATHS are policy files or folders: by default policy-config.yaml, or else this folder.
    """
    loaded = load(paths)
    tests = list(find_tests(loaded.policies))
    environment = Environment(Declarations.from_path(providers) if providers else None, run_code=run_code)
    outcomes = []
    for tested in _run(tests, loaded, environment):
        outcomes.append(tested)
        if not as_json:
            _print(tested)

    failed = sum(bool(tested.problems) for tested in outcomes)
    if as_json:
        print_json({"passed": len(tests) - failed, "failed": failed, "tests": [t.to_dict() for t in outcomes]})
    else:
        click.echo(f"{len(tests) - failed} passed, {failed} failed")
    if junit:
        try:
            junit.parent.mkdir(parents=True, exist_ok=True)
            junit.write_bytes(junit_xml(outcomes))
        except OSError as error:
            raise InputError(f"{junit}: {error.strerror}") from None
    if not tests:
        click.echo(f"No test was found. Add `spec.tests`, or files under {TESTS_FOLDER}/ beside the policy.", err=True)
    sys.exit(failed > 0 or not tests)


def _run(tests: Sequence[Found], loaded: Loaded, environment: Environment) -> Iterator[Tested]:
    compiled = {policy.key: policy for policy in Engine.compile(loaded, environment).policies}
    enforcing: dict[PolicyKey, CompiledPolicy] = {}

    def as_enforcing(policy: Policy) -> CompiledPolicy:
        if policy.key not in enforcing:
            switched = switched_on(policy)
            enforcing[policy.key] = (
                compiled[policy.key] if switched is policy else compile_policy(switched, environment)
            )
        return enforcing[policy.key]

    def run(test: Found, policies: list[CompiledPolicy]) -> Tested:
        # A policy's own tests must come out as they do at admission, where no exception or namespace's label counts.
        if test.in_spec:
            return run_test(test, Scorer(Engine(policies)))
        return run_test(test, Scorer(Engine(policies, loaded.waivers, namespace_labels=loaded.namespace_labels)))

    for test in tests:
        tested = run(test, [compiled[policy.key] for policy in test.policies])
        if tested.problems and any(switched_on(policy) is not policy for policy in test.policies):
            with suppress(PolicyError):
                again = run(replace(test, name=f"{test.name} (once enforced)"), list(map(as_enforcing, test.policies)))
                tested = tested if again.problems else again
        yield tested


def _print(tested: Tested) -> None:
    click.echo(f"{badge('fail' if tested.problems else 'pass', 6)}{plain(tested.test.name)}")
    if not tested.problems:
        return
    for problem in tested.problems:
        click.echo(f"      {tested.test.where}: {plain(problem)}")
    for result in tested.decision.results:
        click.echo(f"      {result_line(result, len(tested.decision.policies) > 1)}")
