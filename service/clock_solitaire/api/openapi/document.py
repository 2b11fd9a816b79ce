"""The OpenAPI document, which flask-smorest builds from the routes as it registers them."""

from importlib.metadata import version
from typing import NamedTuple

import flask_smorest
from apispec import APISpec
from flask import Flask, Response, request

from ..http.parser import Blueprint
from ..http.replies import Json, respond
from .conventions import Conventions, MoreDocs

_INTRODUCTION = """\
52 cards lie face down in 13 piles: twelve hours and the centre. Each move turns the top card of \
the current pile and lays it at the pile of its rank, which becomes the current pile. Play starts \
at the centre and ends with the fourth king. To play, call `createGame`, then `turnCard` until \
`status` is no longer `playing`.

- **Bodies** are optional and at most 16 KiB, unless a route says otherwise. One must be a JSON \
object, marked `application/json`. \
`null` or `[]` means left out. Unknown fields and wrong types are refused.
- **Answers** leave out a field that has no value, and may gain fields. Times are UTC.
- **Retries** are safe with an `Idempotency-Key`. After a timeout, a 429 or a 5xx, send the same \
request with the same key.
- **Errors** are RFC 9457 problem documents with a stable `code`. Besides those listed, an unknown \
path gets 404 `not_found`, and a wrong method gets 405 `method_not_allowed` with `Allow`.
"""


class _Api(flask_smorest.Api):
    DEFAULT_ERROR_RESPONSE_NAME = None


class About(NamedTuple):
    title: str = "Clock Solitaire"
    introduction: str = _INTRODUCTION
    path: str = "/openapi.json"


def install(
    service: Flask,
    blueprints: list[Blueprint],
    more_docs: MoreDocs,
    about: About,
    config_prefix: str = "",
) -> APISpec:
    """Register the routes, and serve their description. A second document needs a prefix."""
    info = {"description": about.introduction, "license": {"name": "MIT", "identifier": "MIT"}}
    api = _Api(
        service,
        config_prefix=config_prefix,
        spec_kwargs={
            "title": about.title,
            "version": version("clock-solitaire"),
            "openapi_version": "3.1.0",
            "info": info,
            "servers": _servers("/"),
            "extra_plugins": [Conventions(more_docs)],
        },
    )
    api.spec.components.schemas.clear()  # of flask-smorest's own, for its errors and its pages
    for blueprint in blueprints:
        api.register_blueprint(blueprint)

    @service.get(about.path, endpoint=f"{config_prefix}document")
    def document() -> Response:
        return respond(api.spec.to_dict() | {"servers": _servers(request.script_root or "/")})

    return api.spec


def _servers(path: str) -> list[Json]:
    return [{"url": path, "description": "The service that served this document."}]
