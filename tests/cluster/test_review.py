"""The chart's review page, under its own ServiceAccount and with the credentials that the operator issued."""

import json
import re
import ssl

import httpx

from testbed.review import case


def test_it_takes_cases_over_tls_and_opens_the_policy_of_the_cluster(cluster, namespace, forbid):
    forbid("red", name="replies")
    cluster.upgrade({"review": {"enabled": True}})
    pod = cluster.start("review", more_arguments=["--listen=0"])
    try:
        pod.wait_until_ready()
        trusting = ssl.create_default_context(cadata=cluster.secret("passmuster-scorer-tls")["ca.crt"].decode())
        token = cluster.secret("passmuster-review-token")["token"].decode()
        with httpx.Client(verify=trusting, timeout=60) as scorer:
            sent = {"content": json.dumps(case(namespace=namespace)), "url": f"https://{pod.address('sink')}/v1/cases"}
            sent["extensions"] = {"sni_hostname": "passmuster-review.passmuster.svc"}
            assert scorer.post(**sent).status_code == 401
            assert scorer.post(**sent, headers={"Authorization": f"Bearer {token}"}).status_code == 204
        link, origin = pod.process.wait_until(lambda: re.search(r"((http://\S+)/enter\S+)\n", pod.process.log)).groups()
        with httpx.Client(base_url=origin, headers={"Origin": origin}, follow_redirects=True, timeout=60) as browser:
            assert f"{namespace}/replies" in browser.get(link).text
            opened = browser.post("/api/open", json={"policy": f"{namespace}/replies"}).json()
        assert (opened["origin"], json.loads(opened["assertions"])[0]["config"]) == ("cluster", {"value": "red"})
    finally:
        assert pod.stop() == 0
        cluster.upgrade()
