"""Replacing a policy's `include` by the assertions of its templates.

What comes out is a policy like any other, so its revision follows its templates, and a scorer needs none of them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

from pydantic import ValidationError

from passmuster import limits
from passmuster.authored.strict import Problem, problems_in
from passmuster.errors import PolicyError, TooLargeError
from passmuster.exchange.jsontext import check_depth
from passmuster.exchange.verdicts import Mode
from passmuster.policy.resources import Origin, Policy, Template
from passmuster.policy.spec import PolicySpec

FindTemplate = Callable[[str], Template]
"""Raises PolicyError for one that is missing or broken."""


def expand(policy: Policy, find: FindTemplate) -> Policy:
    """Raises PolicyError. The policy's own assertions come first, and so keep their positions."""
    if "include" not in policy.spec.model_fields_set:
        return policy
    document = policy.spec.to_document()
    del document["include"]
    assertions: list[dict[str, Any]] = document.get("assertions", [])
    origins: dict[int, Origin] = {}
    files, problems = list(policy.source.included), []
    for index, include in enumerate(policy.spec.include):
        try:
            template = find(include.template)
            filled = template.spec.fill(include.params)
        except PolicyError as error:
            problems.append(Problem(("include", index, "template"), "; ".join(str(error).splitlines())))
        except ValidationError as error:
            problems += [problem.under("include", index, "params") for problem in problems_in(error)]
        else:
            origins |= {len(assertions) + n: Origin(index, template.name, n) for n in range(len(filled))}
            assertions += [_capped(assertion, include.mode) for assertion in filled]
            files += template.source.included
    if len(assertions) > limits.ASSERTIONS:
        problems.append(Problem(("include",), f"it makes more than the limit of {limits.ASSERTIONS} assertions"))
    if problems:
        raise policy.error(*problems)
    policy = replace(policy, origins=origins, source=replace(policy.source, included=files))
    try:
        check_depth({"spec": {"assertions": assertions}})
        return replace(
            policy, spec=PolicySpec.model_validate(document | ({"assertions": assertions} if origins else {}))
        )
    except TooLargeError as error:
        raise policy.error(Problem(("include",), str(error))) from None
    except ValidationError as error:
        raise policy.error(*problems_in(error)) from None


def _capped(assertion: dict[str, Any], ceiling: Mode) -> dict[str, Any]:
    stricter = get_args(Mode)[: get_args(Mode).index(ceiling)]
    return assertion | {"mode": ceiling} if (assertion.get("mode") or "enforce") in stricter else assertion
