"""A loopback proxy in front of Redis that can lose a reply."""

import select
import socket
import socketserver
import threading
from contextlib import suppress


class LossyProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, redis_port):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.redis_port, self.port = redis_port, self.server_address[1]
        self.lose_next = None  # "by hanging up" or "in silence"
        self.commands = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        proxy, client, sent_script = self.server, self.request, False
        with socket.create_connection(("127.0.0.1", proxy.redis_port)) as redis, suppress(OSError):
            while True:
                source = select.select([client, redis], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                if source is client:
                    proxy.commands.append(data.split(b"\r\n")[2].decode())
                    sent_script = proxy.commands[-1].startswith("EVAL")
                    redis.sendall(data)
                elif sent_script and proxy.lose_next and not data.startswith(b"-NOSCRIPT"):
                    how, proxy.lose_next = proxy.lose_next, None
                    if how == "by hanging up":
                        return
                else:
                    client.sendall(data)
