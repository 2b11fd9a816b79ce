"""The Python client, when something other than the service answers."""

import asyncio
import socket
import ssl
import threading
import time
from base64 import b64encode
from contextlib import suppress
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


@pytest.fixture
def in_tokyo():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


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
        (formatdate(1_800_000_030), 30, 30.2),  # "-0000" is no zone
        (formatdate(0, usegmt=True), 0.05, 0.2),
    ],
    ids=range(8),
)
@pytest.mark.usefixtures("in_tokyo")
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


def test_a_socks_proxy_that_is_not_for_the_service_does_no_harm(gateway, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    gateway.answer = 204, {}, b""
    assert ClockClient(gateway.url).delete_game("id") is None


@pytest.fixture
def proxy(gateway, monkeypatch):
    gateway.answer = 204, {}, b""
    monkeypatch.setenv("http_proxy", gateway.url)
    monkeypatch.setenv("no_proxy", "intranet.invalid")
    return gateway


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_loopback_is_reached_without_the_proxy(served, proxy, host):
    url = f"http://{host}:{served.port}"
    assert ClockClient(url).new_game()["status"] == "playing"
    assert asyncio.run(AsyncClockClient(url).new_game())["status"] == "playing"
    assert proxy.received == []


def test_another_host_is_reached_through_the_proxy(proxy):
    ClockClient("http://clock.invalid").delete_game("id")
    asyncio.run(AsyncClockClient("http://clock.invalid").delete_game("id"))
    assert [headers["Host"] for headers in proxy.received] == ["clock.invalid"] * 2


@pytest.mark.parametrize(("name", "value"), [("SSL_CERT_FILE", "missing"), ("ALL_PROXY", "x://a")])
def test_a_connection_that_cannot_be_set_up_is_a_clock_error(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ClockError) as raised:
        ClockClient("https://clock.invalid").daily()
    assert raised.value.code == "bad_setup"


@pytest.mark.parametrize("is_async", [False, True])
def test_a_reply_that_drips_does_not_outlast_the_timeout(is_async):
    def drip():
        with listener.accept()[0] as connection, suppress(OSError):
            connection.sendall(b"HTTP/1.1 204 No Content\r\nX: ")
            for _ in range(30):
                connection.sendall(b"x")
                time.sleep(0.1)
            connection.sendall(b"\r\n\r\n")

    def call(url):
        if is_async:
            return asyncio.run(AsyncClockClient(url, timeout=0.5, attempts=1).delete_game("id"))
        return ClockClient(url, timeout=0.5, attempts=1).delete_game("id")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        with pytest.raises(ClockError, match="No answer"):
            call(f"http://127.0.0.1:{listener.getsockname()[1]}")


def test_no_game_id_reaches_the_debug_log(served, caplog):
    caplog.set_level("DEBUG")
    game = ClockClient(served.url).new_game()
    assert "/v1/games/[hidden]" in caplog.text
    assert game["id"] not in caplog.text
