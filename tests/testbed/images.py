"""Builds real images: with Docker where an engine runs, else with buildah."""

import json
import os
import shutil
import ssl
import subprocess
from pathlib import Path

from testbed.processes import run
from testbed.tools import ROOT, TOOLS, installed, tool

BASE = "localhost/base"


def builder():
    has_engine = "DOCKER_HOST" in os.environ or Path("/var/run/docker.sock").exists()
    return Docker() if has_engine else Buildah()


def apt_install(*packages):
    if subprocess.run(["dpkg", "--status", *packages], capture_output=True).returncode:
        run("apt-get", "update")
        run("apt-get", "install", "--yes", "--no-install-recommends", *packages)


def debian(*packages):
    """The files of a Debian system with these packages, less what Debian's slim images leave out."""

    def install(prefix):
        apt_install("debootstrap")
        run("debootstrap", "--variant=minbase", f"--include={','.join(packages)}", "bookworm", prefix)
        run("chroot", prefix, "apt-get", "clean")
        for folder in ("usr/share/doc", "usr/share/locale", "usr/share/man", "var/lib/apt/lists"):
            shutil.rmtree(prefix / folder)

    return installed("debian", packages, install)


class Docker:
    def build(self, image, *options, context=ROOT):
        subprocess.run(["docker", "build", f"--tag={image}", *options, context], check=True)

    def entrypoint(self, image, *arguments, options=()):
        """The command that runs the image's entrypoint. `options` are --env and --volume flags."""
        return ["docker", "run", "--rm", "--read-only", "--tmpfs=/tmp", "--network=host", *options, image, *arguments]

    def user(self, image):
        return run("docker", "inspect", "--format={{.Config.User}}", image).strip()

    def size(self, image):
        return int(run("docker", "inspect", "--format={{.Size}}", image))


class Buildah:
    """Needs root on Debian or Ubuntu. It reaches no image registry, so it bootstraps its own base image."""

    def __init__(self):
        apt_install("netavark")
        program, folder = tool("buildah"), TOOLS.resolve() / "images"
        self._policy = f"--signature-policy={program.parents[1] / 'etc/containers/policy.json'}"
        self._limits = ["--ulimit=nofile=4096:4096", "--ulimit=nproc=4096:4096"]
        # In a mount namespace of its own, so that it leaves nothing mounted.
        storage = ["--storage-driver=overlay", f"--root={folder}/root", f"--runroot={folder}/run"]
        self._buildah = ["unshare", "--mount", program, *storage]
        if BASE not in run(*self._buildah, "images", "--format={{.Name}}").split():
            self._make_base()

    def build(self, image, *options, context=ROOT):
        fixed = ["--layers", "--isolation=chroot", "--pull=never", self._policy, *self._limits]
        command = [*self._buildah, "build", *fixed, f"--build-arg=BASE={BASE}", f"--tag={image}", *options, context]
        subprocess.run(command, check=True)

    def entrypoint(self, image, *arguments, options=()):
        container = run(*self._buildah, "from", self._policy, *self._limits, image).strip()
        # `buildah run` leaves the entrypoint out.
        entrypoint = self._inspect(image, "{{range .OCIv1.Config.Entrypoint}}{{.}} {{end}}").split()
        return [*self._buildah, "run", "--isolation=chroot", *options, container, "--", *entrypoint, *arguments]

    def user(self, image):
        return self._inspect(image, "{{.OCIv1.Config.User}}")

    def size(self, image):
        """Of its layers, which are stored uncompressed."""
        return sum(layer["size"] for layer in json.loads(self._inspect(image, "{{.Manifest}}"))["layers"])

    def id(self, image):
        return self._inspect(image, "{{.FromImageID}}")

    def save(self, image, folder):
        """In the OCI layout."""
        run(*self._buildah, "push", self._policy, image, f"oci:{folder}:{image}")

    def _inspect(self, image, template):
        return run(*self._buildah, "inspect", "--type=image", f"--format={template}", image).strip()

    def _make_base(self):
        """Debian with Python, which trusts what this machine trusts and downloads as it does."""
        trusted = "/etc/ssl/certs/ca-certificates.crt"
        settings = dict.fromkeys(("SSL_CERT_FILE", "PIP_CERT"), trusted)
        settings |= {key: value for key, value in os.environ.items() if key.startswith("HF_HUB_")}
        base = run(*self._buildah, "from", "scratch").strip()
        run(*self._buildah, "add", base, debian("python3", "python3-venv", "ca-certificates").resolve(), "/")
        run(*self._buildah, "add", base, ssl.get_default_verify_paths().cafile, trusted)
        run(*self._buildah, "config", *(f"--env={key}={value}" for key, value in settings.items()), base)
        run(*self._buildah, "commit", "--rm", self._policy, base, BASE)
