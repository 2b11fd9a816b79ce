"""Answers that a browser may keep: the page, its assets and the pictures."""

import gzip
from functools import lru_cache

from flask import Response, request

A_DAY = 24 * 60 * 60
FOR_EVER = 365 * A_DAY


def send(content: str | bytes, media_type: str, seconds: int = 0) -> Response:
    """After `seconds`, a browser asks whether its copy still holds. Text is compressed."""
    response = Response(content, mimetype=media_type, headers={"X-Content-Type-Options": "nosniff"})
    if isinstance(content, str):
        response.vary = "Accept-Encoding"
        if request.accept_encodings["gzip"]:
            response.content_encoding = "gzip"
            response.data = _compressed(content)
    if seconds:
        response.cache_control.public = True
        response.cache_control.max_age = seconds
        response.cache_control.immutable = seconds == FOR_EVER
    else:
        response.cache_control.no_cache = True
    response.add_etag()
    response.make_conditional(request, accept_ranges=True, complete_length=response.content_length)
    return response


@lru_cache(maxsize=128)
def _compressed(text: str) -> bytes:
    return gzip.compress(text.encode(), mtime=0)
