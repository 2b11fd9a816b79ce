"""The Python client, when something other than the service answers."""

import asyncio
import ssl
import threading
import time
from base64 import b64encode
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from clock_api import AsyncClockClient, ClockClient, ClockError
from tests.support import program
from tests.support.served import succeed


class Gateway(BaseHTTPRequestHandler):
    def answer(self):
        self.server.received.append(self.headers)
        status, headers, body = self.server.answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = answer  # noqa: N815
    do_DELETE = answer  # noqa: N815


@pytest.fixture
def gateway():
    with HTTPServer(("127.0.0.1", 0), Gateway) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.received = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_named_and_not_followed(gateway, status):
    gateway.answer = status, {"Location": f"{gateway.url}/elsewhere"}, b""
    with pytest.raises(ClockError, match=f"{status}.*/elsewhere") as raised:
        ClockClient(gateway.url, app_key="secret").delete_player(user=1)
    assert raised.value.code == "redirected"
    assert len(gateway.received) == 1


@pytest.mark.parametrize("status", [200, 401])
def test_a_gateways_json_is_not_taken_for_the_services(gateway, status):
    gateway.answer = status, {}, b'{"code": "unauthorized", "detail": 1}'
    with pytest.raises(ClockError) as raised:
        ClockClient(gateway.url, "token").delete_player()
    assert raised.value.code == "http_error"


def test_a_login_in_the_url_is_sent(gateway):
    gateway.answer = 204, {}, b""
    ClockClient(gateway.url.replace("//", "//bot:p%40ss@")).delete_game("id")
    assert gateway.received[0]["Authorization"] == f"Basic {b64encode(b'bot:p@ss').decode()}"


@pytest.mark.parametrize(
    ("retry_after", "least", "most"),
    [
        ("2", 2, 2.2),
        ("86400", 60, 60),
        ("9" * 400, 60, 60),
        ("-5", 0.05, 0.2),
        ("soon", 0.05, 0.2),
        (formatdate(1_800_000_030, usegmt=True), 30, 30.2),
        (formatdate(0, usegmt=True), 0.05, 0.2),
    ],
    ids=range(7),
)
def test_retry_after_is_obeyed_within_limits(gateway, monkeypatch, retry_after, least, most):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000)
    gateway.answer = 503, {"Retry-After": retry_after}, b""
    with pytest.raises(ClockError):
        ClockClient(gateway.url, attempts=2).daily()
    [wait] = waits
    assert least <= wait <= most


@pytest.fixture
def self_signed(tmp_path):
    """The URL of a server whose certificate is `tmp_path / "crt"`."""
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=a -addext subjectAltName=IP:127.0.0.1"
    openssl = program("openssl", "apt-get install openssl")
    succeed(openssl, *request.split(), "-keyout", "key", "-out", "crt", cwd=tmp_path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "crt", tmp_path / "key")
    with HTTPServer(("127.0.0.1", 0), Gateway) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.received = []
        server.answer = 204, {}, b""
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_bad_certificate_is_named_and_not_retried(self_signed):
    retries = []
    with pytest.raises(ClockError, match=r"certificate .* self.signed"):
        ClockClient(self_signed, on_retry=retries.append).daily()
    with pytest.raises(ClockError, match=r"certificate .* self.signed"):
        asyncio.run(AsyncClockClient(self_signed, on_retry=retries.append).daily())
    assert retries == []


def test_the_cure_for_a_bad_certificate_works(self_signed, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "crt"))
    assert ClockClient(self_signed).delete_game("id") is None
