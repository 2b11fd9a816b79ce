"""`create_app()` under WSGI servers other than `serve`."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from tests.support import until
from tests.support.ports import free_port
from tests.support.served import answers, environment

pytestmark = pytest.mark.slow
GUNICORN = "gunicorn clock_solitaire:create_app() --no-control-socket --bind 127.0.0.1:{port}"
SERVERS = {
    "flask run": "flask --app clock_solitaire run --port {port}",
    "gthread": f"{GUNICORN} --threads 8",
    "gevent, preloaded": f"{GUNICORN} --worker-class gevent --preload",
}


@pytest.fixture(scope="module", params=SERVERS)
def server(request, store):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", *SERVERS[request.param].format(port=port).split()]
    variables = environment(REDIS_URL=store.url, CLOCK_RATE_LIMIT=0)
    with subprocess.Popen(command, env=variables, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: answers(f"{url}/readyz"))
            yield url, psutil.Process(process.pid)
        finally:
            process.terminate()


def deal(url):
    dealt = requests.post(f"{url}/v1/games", json={"mode": "winnable"}, timeout=20)
    return url + dealt.headers["Location"]


def test_pictures_that_are_asked_for_at_once_are_all_drawn(server):
    def picture_after(count):
        game = deal(url)
        requests.post(f"{game}/turn", json={"count": count}, timeout=20)
        path = requests.get(f"{game}/share", timeout=20).json()["picture"]
        return requests.get(url + path, timeout=20)

    url, _ = server
    with ThreadPoolExecutor(8) as pool:
        assert {answer.status_code for answer in pool.map(picture_after, range(1, 17))} == {200}


def test_descriptors_stay_level(server):
    def descriptors_after(games):
        for _ in range(games):
            turned = requests.post(f"{deal(url)}/turn", json={"count": 2}, timeout=20)
            assert turned.json()["move_count"] == 2
        return sum(each.num_fds() for each in [process, *process.children()])

    url, process = server
    before = descriptors_after(games=20)
    assert descriptors_after(games=500) <= before + 5  # a few connections may still be closing
