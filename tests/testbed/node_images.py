"""The images that the node runs. No registry is in reach, so each is built here."""

import re
import shutil
import tempfile
from pathlib import Path

from testbed import envoy
from testbed.images import BASE, Buildah
from testbed.processes import run
from testbed.releases import SECOND, unpack
from testbed.tools import ROOT, TOOLS, installed, python_environment

PAUSE = "localhost/pause:1"
PREVIOUS = "localhost/passmuster:0.2.0"
ENVOY = "localhost/envoy:1"
APPLICATION = "localhost/application:1"
SLIM = "localhost/passmuster:test-slim"


def previous_source() -> Path:
    return installed("sources", [SECOND], lambda prefix: unpack(SECOND, prefix))


def build_all() -> None:
    buildah = Buildah()
    for image, prepare in {PAUSE: _pause, ENVOY: _envoy, APPLICATION: _application, PREVIOUS: _previous}.items():
        installed("node-images", [_folder(image)], _saving(buildah, image, prepare))
    buildah.build(SLIM, "--target=slim")
    installed("node-images", [_folder(SLIM), buildah.id(SLIM)], _saving(buildah, SLIM))


def layout(image: str) -> Path:
    """Where `build_all` has left it."""
    return TOOLS / "node-images" / _folder(image)


def _folder(image):
    return re.sub(r"\W", "-", image)


def _saving(buildah, image, prepare=None):
    """`prepare` fills a folder with the image's context, and gives its Dockerfile."""

    def install(prefix):
        if prepare:
            with tempfile.TemporaryDirectory() as context:
                Path(context, "Dockerfile").write_text(prepare(Path(context)))
                buildah.build(image, context=context)
        buildah.save(image, prefix)

    return install


def _pause(context):
    run("gcc", "-static", "-o", context / "pause", ROOT / "tests/node/pause.c")
    return 'FROM scratch\nCOPY pause /\nUSER 65535\nENTRYPOINT ["/pause"]'


def _envoy(context):
    """With the program where Envoy's own image has it."""
    shutil.copy(next(envoy.program().parents[1].glob("lib/*/site-packages/envoy/_bin/envoy")), context)
    return f"FROM {BASE}\nCOPY envoy /usr/local/bin/"


def _application(context):
    shutil.copytree(next(python_environment("openai==3.77.0").glob("lib/*/site-packages")), context / "packages")
    return f"FROM {BASE}\nCOPY packages /packages\nRUN python3 -m compileall -q /packages\nENV PYTHONPATH=/packages"


def _previous(context):
    """By its own Dockerfile but with no models, which would take the node ten minutes more to import."""
    shutil.copytree(previous_source(), context, dirs_exist_ok=True)
    return (
        (context / "Dockerfile").read_text().replace("/opt/passmuster/bin/passmuster models pull", "mkdir /opt/models")
    )
