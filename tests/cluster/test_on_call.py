"""Every command of docs/on-call.md, in its order, through one incident. Only the id and the namespace differ."""

import os
import re

import yaml

from testbed import manual
from testbed.policies import resource
from testbed.processes import PASSMUSTER, eventually, run
from testbed.tools import tool
from testbed.traffic import Caller, verdicts


def test_the_page_leads_through_an_incident(cluster, namespace, tmp_path):
    blocks = iter(manual.blocks("docs/on-call.md", "sh"))
    env = {
        "KUBECONFIG": str(cluster.kubeconfig),
        "KUBECACHEDIR": str(cluster.folder / "kubectl"),
        "PATH": f"{tool('kubectl').parent}:{PASSMUSTER.parent}:{os.environ['PATH']}",
    }

    def shell(script):
        return run("sh", "-ec", f"cd {tmp_path}\n" + script.replace("-n support", f"-n {namespace}"), env=env)

    def follow_the_page():
        return shell(re.sub(r"(?m)^ID=.*\n", "", next(blocks)))

    def ship(*words, **plan):
        assertions = [{"type": "not-contains", "name": word, "config": {"value": word}} for word in words]
        policy = resource(*assertions, name="support-replies", namespace=namespace, **plan)
        (tmp_path / "policy.yaml").write_text(yaml.safe_dump(policy))
        shell("git add policy.yaml; git commit -m 'Edit the policy'; kubectl apply -f policy.yaml")
        return policy

    def blocked():
        answers = {word: verdicts(cluster, namespace=namespace, output=word) for word in ("red", "blue", "green")}
        return {word for word, answer in answers.items() if "block" in answer}

    shell("git init; git config user.name test; git config user.email test@example.com")
    for words in (["red"], ["red", "blue"]):
        policy = ship(*words, rollout={})
        shell("passmuster promote support-replies -n support --full")
        cluster.wait_for(policy)
    env["ID"] = Caller(cluster).score(namespace=namespace, output="blue").id
    eventually(lambda: any(env["ID"] in pod.process.log for pod in cluster.pods("scorer")))

    assert "blue (not-contains) failed" in follow_the_page()
    said = follow_the_page()
    assert "can go back to" in said and "RolloutComplete" in said

    follow_the_page()
    assert blocked() == set()
    follow_the_page()
    assert [one["spec"]["assertions"] for one in cluster.items("qualitypolicyexceptions", namespace)] == [["blue"]]

    follow_the_page()
    follow_the_page()
    assert blocked() == {"red"}

    policy = ship("red", "green", rollout={})
    follow_the_page()
    assert cluster.wait_for(policy, "Reconciling")["rollout"]["reason"] == "hold:paused"
    assert re.fullmatch(".* enforces on 10% of traffic\n.* is complete\n", follow_the_page())
    follow_the_page()
    cluster.wait_for(policy)
    assert (blocked(), list(blocks)) == ({"red", "green"}, [])
