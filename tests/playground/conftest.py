import shutil
import threading
from contextlib import ExitStack

import pytest

from passmuster.workbench.playground.actions import Playground
from passmuster.workbench.playground.server import PlaygroundServer
from testbed.browser import launch
from testbed.tools import ROOT


@pytest.fixture(scope="module")
def browser():
    with launch() as browser:
        yield browser


@pytest.fixture
def policy(tmp_path):
    """A copy of the example's policy file, with the rest of the example beside it."""
    return shutil.copytree(ROOT / "examples" / "playground", tmp_path / "example") / "policy-config.yaml"


@pytest.fixture
def serve():
    """Starts a playground in this process, and returns its server."""
    with ExitStack() as stack:

        def start(policy, providers=None, encoding="utf-8-sig", name=None, further=(), drafts=None, port=0):
            server = stack.enter_context(
                PlaygroundServer(Playground(policy, name, providers, encoding, further, drafts), port)
            )
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start
