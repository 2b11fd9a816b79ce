"""The Dockerfile, built and run with buildah, which needs no engine."""

import json
import os
import shutil
import signal
import ssl
import uuid

import pytest

from tests.support import ROOT, program
from tests.support.ports import free_port
from tests.support.served import Served, run, succeed

pytestmark = pytest.mark.needs_tools
BASE = "python:3.12-slim"


def stand_in_for_the_base(root):
    """Debian with conda-forge's Python, so that the test needs no image registry."""
    debootstrap = program("debootstrap", install="apt-get install debootstrap")
    micromamba = program("micromamba", install="see mamba.readthedocs.io")
    succeed(debootstrap, "--variant=minbase", "bookworm", root, timeout=900)
    python = root.with_name("python")
    create = ("create", "--quiet", "--yes", "--channel", "conda-forge", "--always-copy")
    places = ("--prefix", python, "--relocate-prefix", "/usr/local")
    succeed(micromamba, *create, *places, "python=3.12", "pip")
    succeed("cp", "-a", "--remove-destination", f"{python}/.", root / "usr/local")
    # pip must trust what this machine trusts, in case a proxy stands before the package index.
    shutil.copy(ssl.get_default_verify_paths().cafile, root / "etc/trusted.pem")
    (root / "etc/pip.conf").write_text("[global]\ncert = /etc/trusted.pem\n")


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    """The command, with a store of its own that holds the service's image as `clock`."""
    if os.geteuid() != 0:
        pytest.skip("debootstrap needs root.")
    folder = tmp_path_factory.mktemp("image")
    command = ["env", f"XDG_CONFIG_HOME={folder}", program("buildah", "apt-get install buildah")]
    command += ["--storage-driver", "vfs", "--root", folder / "store", "--runroot", folder / "run"]
    stand_in_for_the_base(folder / "base")
    succeed(*command, "from", "--name", "base", "scratch")
    succeed(*command, "add", "base", folder / "base", "/")
    succeed(*command, "config", "--env", "PATH=/usr/local/bin:/usr/bin:/bin", "base")
    succeed(*command, "commit", "--rm", "base", BASE)
    options = ("--isolation", "chroot", "--pull-never", "--format", "docker", "--tag", "clock")
    succeed(*command, "bud", *options, "--file", "service/Dockerfile", ".", cwd=ROOT, timeout=900)
    yield command
    shutil.rmtree(folder)


def test_the_image_plays_a_game_and_knows_its_health(buildah, store):
    container = str(uuid.uuid4())
    succeed(*buildah, "from", "--pull-never", "--name", container, "clock")
    image = json.loads(succeed(*buildah, "inspect", "--type", "image", "clock"))["Docker"]["config"]
    _, health_check = image["Healthcheck"]["Test"]
    variables = {
        "CLOCK_HOST": "127.0.0.1",  # it shares this machine's network
        "PORT": free_port(),
        "REDIS_URL": store.url,
        "http_proxy": f"http://127.0.0.1:{free_port()}",  # where nothing listens
    }
    flags = [f"--env={name}={value}" for name, value in variables.items()]
    inside = [*buildah, "run", "--isolation", "chroot", *flags, container, "--"]

    with Served(command=[*inside, *image["Cmd"]]) as served:
        end = served.post(f"{served.deal(mode='winnable')}/turn", json={"count": 52}).json()
        assert end["status"] == "won"
        assert served.get("/").ok
        assert served.get(served.get(f"/v1/games/{end['id']}/share").json()["picture"]).ok
        assert run(*inside, "sh", "-c", health_check).returncode == 0
        master = served.descendant("clock-solitaire")
        assert master.uids().real == 65534
        master.send_signal(signal.SIGTERM)
        assert served.process.wait(30) == 0
    assert run(*inside, "sh", "-c", health_check).returncode == 1


def test_the_compose_file_is_valid_and_keeps_redis_private():
    compose = program("docker-compose", install="apt-get install docker-compose")
    assert succeed(compose, "config", cwd=ROOT).count("ports:") == 1
