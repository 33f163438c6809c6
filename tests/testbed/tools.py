"""Real programs for tests and benchmarks, each installed into `.tools/` the first time it is asked for.

`python -m testbed.tools NAME...` installs programs ahead of time and prints their paths.
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import rattler
from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"

# Each conda-forge package gets a prefix of its own, so that a test installs only what it runs.
CONDA_PACKAGES = {
    "kubernetes-server 1.34.*": [
        "kube-apiserver",
        "kube-controller-manager",
        "kube-scheduler",
        "kube-proxy",
        "kubelet",
    ],
    "kubernetes-client 1.34.*": ["kubectl"],
    "kubernetes-helm 4.*": ["helm"],
    "etcd 3.4.*": ["etcd"],
    "kustomize 5.*": ["kustomize"],
    "prometheus 2.*": ["prometheus"],
    "grpcurl 1.9.*": ["grpcurl"],
    "buf 1.*": ["buf"],
    "opa 1.17.*": ["opa"],
    "nodejs 26.*": ["node", "npm"],
    "llama.cpp >=9222": ["llama-server"],
    "buildah 1.43.*": ["buildah"],
    "lua 5.*": ["lua"],
    "postgresql 17.*": ["postgres", "initdb"],
    "actionlint 1.7.*": ["actionlint"],
    "syft 1.*": ["syft"],
    "cosign 3.*": ["cosign"],
    "go-nocgo 1.*": ["go"],
}
_PACKAGE_OF = {program: package for package, programs in CONDA_PACKAGES.items() for program in programs}


def tool(program: str) -> Path:
    """The path of a program from conda-forge, such as `tool("helm")`."""
    package = _PACKAGE_OF[program]

    async def install(prefix: Path) -> None:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [package], virtual_packages=machine)
        await rattler.install(records, prefix, show_progress=False)

    return installed("conda", [package], lambda prefix: asyncio.run(install(prefix))) / "bin" / program


def python_environment(*requirements: str) -> Path:
    """A virtual environment that holds just these PyPI requirements. Its programs are in `bin/`."""

    def install(prefix: Path) -> None:
        uv = TOOLS / "uv" / "bin" / "uv"
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, prefix], check=True)
        subprocess.run([uv, "pip", "install", "--quiet", "--python", prefix, *requirements], check=True)

    return installed("pypi", requirements, install)


def npm_project(*packages: str) -> Path:
    """A folder whose `node_modules/` holds these npm packages. Run them with `tool("node")`."""

    def install(prefix: Path) -> None:
        npm = tool("npm")
        path = f"{npm.parent}{os.pathsep}{os.environ['PATH']}"
        command = [npm, "install", "--prefix", prefix, "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run([*command, *packages], env=os.environ | {"PATH": path}, stdout=sys.stderr, check=True)

    return installed("npm", packages, install)


def installed(registry: str, specs: Sequence[str], install: Callable[[Path], None]) -> Path:
    """Runs `install` once for these specs, however many processes ask at the same time."""
    name = re.split(r"[^\w.-]", specs[0].lstrip("@"))[0]
    prefix = TOOLS / registry / name
    stamp, wanted = prefix / ".installed", "\n".join(specs)
    with FileLock(prefix.with_name(f"{name}.lock")):
        if not stamp.exists() or stamp.read_text() != wanted:
            shutil.rmtree(prefix, ignore_errors=True)
            prefix.mkdir()
            install(prefix)
            stamp.write_text(wanted)
    return prefix


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(tool(argument))
