"""Each case is a policy (`assertions`, `spec`, or several `specs`), a score request and what to expect.

`has` and `lacks` list texts that the edited body or the feedback must and must not hold, and `calls` names the tool
calls that are delivered. In an `input`, `turns` and `calls` stand for a request and a response: see `testbed.turns`.
"""

import json
from pathlib import Path

import pytest
import yaml

from passmuster import PolicyError, Scorer
from testbed.policies import resource
from testbed.turns import expanded

CASES = [
    pytest.param(case, id=f"{file.stem}: {case['name']}")
    for file in sorted(Path(__file__).parent.glob("*.yaml"))
    for case in yaml.safe_load(file.read_text("utf-8"))
]


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path):
    specs = case.get("specs") or [{"assertions": case["assertions"], **case.get("spec", {})}]
    resources = [resource(name=f"p{index}", **spec) for index, spec in enumerate(specs)]
    (tmp_path / "policies.yaml").write_text(yaml.safe_dump_all(resources), "utf-8")
    expect = dict(case["expect"])

    if "invalid" in expect:
        with pytest.raises(PolicyError) as refusal:
            Scorer.from_path(tmp_path)
        assert expect["invalid"] in str(refusal.value).removeprefix(str(tmp_path))
        return

    fields = expanded(case["input"])
    decision = Scorer.from_path(tmp_path).score(**fields).to_dict()
    given = [decision.get(name) for name in ("response", "request", "replacement", "feedback")]
    given = json.dumps(given, ensure_ascii=False)
    assert [text for text in expect.pop("has", []) if text not in given] == []
    assert [text for text in expect.pop("lacks", []) if text in given] == []
    if "calls" in expect:
        message = (decision.get("response") or fields["response"])["choices"][0]["message"]
        decision["calls"] = [call["function"]["name"] for call in message.get("tool_calls") or []]
    outcomes = {result["name"]: result["outcome"] for result in decision["results"]}
    assert expect.pop("outcomes", {}).items() <= outcomes.items()
    assert {field: decision[field] for field in expect} == expect
    # A block for an error or an unreadable body would hide a check that does not work.
    assert "reason_code" in expect or decision["reason_code"].endswith(("ok", "below_threshold"))
