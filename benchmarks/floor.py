"""The speed limit: a bare Flask route, one INCR and a constant body, served as the service is."""

import socket
import sys
from functools import cache

from flask import Flask, Response
from redis import Redis

from clock_solitaire.server.gunicorn import Gunicorn


@cache
def body_of(size: int) -> bytes:
    return b" " * size


def build_floor(redis_url: str) -> Flask:
    app = Flask(__name__)
    redis = Redis.from_url(redis_url, protocol=2)

    @app.route("/<int:size>", methods=["GET", "POST", "PUT"])
    def floor(size: int) -> Response:
        redis.incr("floor")
        return Response(body_of(size), content_type="application/json")

    return app


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
    Gunicorn(lambda: build_floor(sys.argv[1]), listener, workers=int(sys.argv[2])).run()
