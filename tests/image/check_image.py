"""The images, built for real. It takes minutes, so `make test` does not collect this file: see `make test-image`."""

import re
import shutil
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import httpx
import pytest

from testbed import images
from testbed.cluster import NAMESPACE, Cluster
from testbed.policies import resource
from testbed.processes import CommandError, Process, free_port, run

pytestmark = pytest.mark.timeout(3600)

SLIM, FULL = "localhost/passmuster:test-slim", "localhost/passmuster:test"
POLICIES = f"--volume={Path(__file__).with_name('policies')}:/policies:ro"


@pytest.fixture(scope="module")
def builder():
    builder = images.builder()
    builder.build(SLIM, "--target=slim")
    builder.build(FULL)
    return builder


@contextmanager
def scorer(builder, image, *arguments, options):
    """Gives a function that asks a ready scorer for a decision."""
    http = f"127.0.0.1:{free_port()}"
    command = builder.entrypoint(image, "serve", *arguments, "--grpc=0", f"--http={http}", options=options)
    with Process(*command) as process, httpx.Client(base_url=f"http://{http}", timeout=60) as client:
        process.wait_until(lambda: client.get("/readyz").is_success, ignoring=(httpx.TransportError,), timeout=180)
        yield lambda **request: client.post("/v1/score", json=request).json()


@pytest.mark.parametrize("image", [SLIM, FULL])
def test_the_entrypoint_is_the_command_line_and_the_user_is_not_root(builder, image):
    assert version("passmuster") in run(*builder.entrypoint(image, "--version"))
    assert builder.user(image) == "65532:65532"
    print(f"{image}: {builder.size(image) / 1e6:.0f} MB")


def test_the_slim_image_is_small_and_says_which_image_has_the_models(builder):
    assert builder.size(SLIM) <= 600e6
    with pytest.raises(CommandError, match="Use the image whose tag has no `-slim`"):
        run(*builder.entrypoint(SLIM, "check", "--policy=/policies", "Hello.", options=[POLICIES]))


def test_the_slim_image_has_what_each_command_imports(builder):
    for command in re.findall(r"(?m)^  ([a-z]+)  ", run(*builder.entrypoint(SLIM, "--help"))):
        assert f"passmuster {command}" in run(*builder.entrypoint(SLIM, command, "--help"))


def test_the_default_models_are_inside(builder):
    request = {"question": "When does the shop close?", "context": "The shop closes at six."}
    # The image turns downloads off, so the scorer gets ready only if it finds every model.
    with scorer(builder, FULL, "--policy=/policies", options=[POLICIES]) as score:
        assert {result["outcome"] for result in score(**request, output=request["context"])["results"]} == {"pass"}
        assert score(**request, output="Penguins hunt for fish in winter.")["verdict"] == "block"


def test_both_programs_find_their_cluster_as_a_pod_does(builder, tmp_path):
    def as_pod(component):
        account = tmp_path / component
        account.mkdir()
        shutil.copy(cluster.authority, account / "ca.crt")
        (account / "token").write_text(cluster.account_token(NAMESPACE, f"passmuster-{component}"))
        return [
            # /var/run is a link to /run, which buildah would follow out of the container.
            f"--volume={account}:/run/secrets/kubernetes.io/serviceaccount:ro",
            "--env=KUBERNETES_SERVICE_HOST=127.0.0.1",
            f"--env=KUBERNETES_SERVICE_PORT={cluster.port}",
        ]

    with Cluster(tmp_path) as cluster:
        # The webhook's Service leads to no container here, so the policy goes in unchecked.
        cluster.install({"webhook": {"failurePolicy": "Ignore"}})
        cluster.apply(
            resource({"type": "cel", "config": {"expression": "output.lowerAscii() == '{}'"}}, namespace="default")
        )
        here = f"--namespace={NAMESPACE}"
        command = builder.entrypoint(
            SLIM, "operator", here, f"--webhook=127.0.0.1:{free_port()}", options=as_pod("operator")
        )
        with Process(*command) as operator:
            operator.wait_until(
                lambda: cluster.get("qualitypolicies", "p", "default").get("status", {}).get("revision")
            )
        with scorer(builder, SLIM, "--kubernetes", here, options=as_pod("scorer")) as score:
            assert score(namespace="default", output="Not JSON.")["verdict"] == "block"
