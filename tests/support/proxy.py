"""A loopback proxy in front of Redis that can lose, hold back or drip a reply."""

import select
import socket
import socketserver
import threading
import time
from contextlib import suppress


class LossyProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, redis_port):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.redis_port = redis_port
        self.port = self.server_address[1]
        self.lose_next = None  # "by hanging up", "in silence" or "drip by drip"
        self.holds_replies = False
        self.commands = []  # the first of each batch
        self.connections = 0
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections += 1
        self.sent_script = False
        self.drips = False
        address = ("127.0.0.1", self.server.redis_port)
        with socket.create_connection(address) as self.redis, suppress(OSError):
            while True:
                self.relay()

    def relay(self):
        sources = [self.request] if self.server.holds_replies else [self.request, self.redis]
        ready, _, _ = select.select(sources, [], [], 0.02)
        for source in ready:
            data = source.recv(65536)
            if not data:
                raise ConnectionAbortedError
            if source is self.request:
                self.pass_commands(data)
            else:
                self.pass_replies(data)

    def pass_commands(self, data):
        command = data.split(b"\r\n")[2].decode()
        self.server.commands.append(command)
        self.sent_script = command.startswith("EVAL")
        self.redis.sendall(data)

    def pass_replies(self, data):
        loss = None
        if self.sent_script and not data.startswith(b"-NOSCRIPT"):
            loss = self.server.lose_next
            self.server.lose_next = None
        if loss == "by hanging up":
            raise ConnectionAbortedError
        if loss == "drip by drip":
            self.drips = True
        if self.drips:
            for byte in data:
                self.request.sendall(bytes([byte]))
                time.sleep(0.4)  # which is within a socket's timeout
        elif not loss:
            self.request.sendall(data)
