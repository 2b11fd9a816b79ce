"""The routes that serve pictures of cards and of tables."""

from functools import cache

from flask import Blueprint, Response, abort

from ..api.http.problems import ProblemError
from ..pictures import cards
from ..pictures.render_queue import BusyError, RenderQueue
from ..pictures.table import Table
from .caching import A_DAY, FOR_EVER, send

blueprint = Blueprint("pictures", __name__, url_prefix="/pictures")

_TOO_MANY = "Too many pictures are waiting to be drawn. Wait for Retry-After seconds."
_render_queue = cache(RenderQueue)  # created on first use, after gevent's patching


@blueprint.get("/tables/<code>.png")
def table_picture(code: str) -> Response:
    table = Table.from_code(code)
    if table is None:
        abort(404)
    try:
        png = _render_queue().picture_of(table)
    except BusyError:
        raise ProblemError("rate_limited", _TOO_MANY) from None
    return send(png, "image/png", FOR_EVER)


@blueprint.get("/cards/<name>.<any(svg, png):kind>")
def card_picture(name: str, kind: str) -> Response:
    card = cards.BY_FILE_NAME.get(name)
    if card is None:
        abort(404)
    if kind == "png":
        return send(cards.as_png(card), "image/png", A_DAY)
    return send(cards.as_svg(card), "image/svg+xml", A_DAY)


@blueprint.get("/cards.svg")
def card_sheet() -> Response:
    return send(cards.sheet(), "image/svg+xml", A_DAY)
