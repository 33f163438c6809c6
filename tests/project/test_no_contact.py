"""passmuster contacts nobody whom its user did not name, and leaves no trace of an attempt."""

import json
import os
import subprocess
import sys

import pytest

from passmuster.inference.onnx import store
from testbed.processes import PASSMUSTER
from testbed.tools import ROOT

POLICY = ROOT / "tests/image/policies/models.yaml"
IN_PYTHON = """
import importlib, pkgutil, time, passmuster, passmuster_operator
for package in (passmuster, passmuster_operator):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        module.name.endswith("__main__") or importlib.import_module(module.name)
passmuster.inference.onnx.store.load("relevance")
time.sleep(3)
import huggingface_hub.constants
assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY
"""
AS_A_SERVER = f"""
import subprocess, time, httpx
from testbed.processes import eventually
scorer = subprocess.Popen([{str(PASSMUSTER)!r}, "serve", "--policy", {str(POLICY)!r}])
eventually(lambda: httpx.get("http://127.0.0.1:8080/readyz").is_success, ignoring=(httpx.TransportError,), timeout=200)
assert httpx.post("http://127.0.0.1:8080/v1/score", json={{"output": "Six."}}, timeout=60).is_success
time.sleep(3)
scorer.terminate()
scorer.wait()
"""


def attempts(home, *command):
    """How often the command tries to leave a network namespace that has only loopback, with none of our variables."""
    env = {
        "PATH": os.environ["PATH"],
        "HOME": home,
        "PASSMUSTER_MODELS_DIR": store.root(),
        "PYTHONPATH": ROOT / "tests",
    }
    watcher = ["unshare", "--map-root-user", "--net", sys.executable, "-m", "testbed.watched"]
    done = subprocess.run([*watcher, *command], env=env, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_the_watcher_sees_a_connection_and_a_local_look_up(tmp_path):
    udp = "import socket; udp = socket.socket(type=socket.SOCK_DGRAM); "
    # Connecting a datagram socket sends nothing, and the address is one for documentation.
    assert attempts(tmp_path, sys.executable, "-c", udp + "udp.connect_ex(('192.0.2.1', 9))") == 1
    assert attempts(tmp_path, sys.executable, "-c", udp + "udp.sendto(b'?', ('127.0.0.53', 53))") == 1


@pytest.mark.parametrize("program", [IN_PYTHON, AS_A_SERVER], ids=["every module, in Python", "the server"])
def test_loading_and_running_models_contacts_nobody(tmp_path, program):
    for name in store.MODELS:
        store.pull(name)
    assert attempts(tmp_path, sys.executable, "-c", program) == 0
    assert list(tmp_path.iterdir()) == []
