"""The README's walk to a policy in rollout. The testbed has no `port-forward`, so curl goes to the Service itself."""

import os

from testbed.manual import blocks
from testbed.processes import PASSMUSTER, run
from testbed.tools import ROOT, tool
from testbed.traffic import verdicts


def test_the_readme_leads_to_a_complete_rollout(cluster, tmp_path):
    [commands] = [block for block in blocks("README.md", "sh") if "send-answers.sh" in block]
    script = "\n".join(line for line in commands.splitlines() if "port-forward" not in line)
    script += "\n" + blocks("docs/kubernetes.md", "sh")[0]
    scorer = cluster.service_address("passmuster-scorer", "http")
    (tmp_path / ".curlrc").write_text(f"connect-to = localhost:8443:{scorer}\n")
    env = {
        "CURL_HOME": str(tmp_path),
        "KUBECONFIG": str(cluster.kubeconfig),
        "KUBECACHEDIR": str(cluster.folder / "kubectl"),
        "PATH": f"{tool('kubectl').parent}:{PASSMUSTER.parent}:{os.environ['PATH']}",
    }
    said = run("timeout", "240", "sh", "-ec", f"cd {ROOT}\n{script}", env=env)
    assert "The rollout is Progressing at " in said and "The rollout is Complete at 100%." in said
    assert set(verdicts(cluster, namespace="default", output="I guarantee it.")) == {"block"}
