"""An earlier release, built from this repository's history with the libraries that it was locked to."""

import subprocess
import sys
from pathlib import Path

from testbed.tools import ROOT, TOOLS, installed

FIRST = "1ebbe07de919a08165d2b61e0463220f86f4ac09"
"""Release 0.1.0."""
SECOND = "26c663296fc763ced4475efe20c8d4a865bbb854"
"""Release 0.2.0."""


def release(commit: str) -> Path:
    """A folder with its source, and its program in `.venv/bin/`. A shallow clone does not have the commit."""

    def install(prefix: Path) -> None:
        unpack(commit, prefix)
        sync = [TOOLS / "uv" / "bin" / "uv", "sync", "--quiet", "--frozen", "--no-dev", "--python", sys.executable]
        subprocess.run(sync, cwd=prefix, check=True)

    return installed("releases", [commit], install)


def unpack(commit: str, folder: Path) -> None:
    source = subprocess.run(["git", "-C", ROOT, "archive", commit], stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-xC", folder], input=source, check=True)
