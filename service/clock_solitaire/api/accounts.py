"""Routes for a site with logins: tokens for its users, and adding a guest's record to a user's."""

import datetime
from functools import partial

from flask import Response
from marshmallow import Schema
from marshmallow.fields import DateTime, String

from ..store import merging
from ..store.names import hashed_id
from ..store.user_tokens import Grant
from . import players
from .guards import credentials
from .guards.callers import (
    as_users_player,
    is_new_user,
    needs_player,
    needs_user,
    needs_user_or_their_token,
)
from .guards.rate_limit import rate_limited
from .http import fields
from .http.context import current_service, request
from .http.parser import Blueprint
from .http.problems import invalid_request
from .http.replies import Reply, always, no_content, respond, show_time
from .openapi import examples

_A_DAY = 24 * 60 * 60
_NO_SUCH_GUEST = "Send the token of another player, who is anonymous and has not been merged."

blueprint = Blueprint(
    "Accounts", __name__, url_prefix="/v1/players/me", description="For a site with logins."
)


class UserTokenRequest(Schema):
    expires_in = fields.whole_number(
        range(60, 30 * _A_DAY + 1), "Seconds for which the token lasts. One day if left out."
    )


class UserTokenSchema(Reply):
    token = always(String, "Send it as `Authorization: Bearer <token>`. It is never shown again.")
    expires_at = always(DateTime, "When the token ends.")


_TOKEN = {"token": f"user_{'5e1' + 5 * '0123abcd'}", "expires_at": show_time(examples.NOW + _A_DAY)}


@blueprint.post("/tokens")
@blueprint.arguments(UserTokenRequest(), as_kwargs=True, example={"expires_in": 3600})
@needs_user
@rate_limited
@blueprint.response(201, UserTokenSchema, description="The token.", example=_TOKEN)
def create_user_token(expires_in: int = _A_DAY) -> Response:
    """Create a user token

    Give the token to the user's browser or phone, where it works as a player's token does. It ends
    when it expires or is revoked, when its user is deleted, or when this app key is revoked.
    """
    assert request.app
    key_digest = request.app.key_digest
    expires_at = int(current_service.clock()) + expires_in

    def create(player_id: str) -> str:
        grant = Grant(player_id, key_digest, expires_at)
        return current_service.user_tokens.create(grant, expires_in, current_service.entropy(16))

    return respond({"token": as_users_player(create), "expires_at": show_time(expires_at)}, 201)


@blueprint.delete("/tokens")
@needs_user_or_their_token
@blueprint.response(204, description="The tokens have ended.")
def delete_user_tokens() -> Response:
    """Revoke user tokens

    With `Clock-Key` and `Clock-User`, this revokes all of that user's tokens. With a user token, it
    revokes only that token.
    """
    token = credentials.token()
    if token:
        current_service.user_tokens.revoke(token)
    else:
        current_service.user_tokens.revoke_all(request.user_id)
    return no_content()


class MergeRequest(Schema):
    token = fields.read_with(
        str.strip, "a player's token", required=True, description="The anonymous player's token."
    )


@blueprint.post("/merge")
@blueprint.arguments(MergeRequest(), as_kwargs=True, example=examples.NEW_PLAYER)
@blueprint.arguments(players.PlayerQuery(), location="query", as_kwargs=True)
@needs_player
@blueprint.response(200, players.PlayerSchema, description="The record.", example=players.EXAMPLE)
def merge_player(token: str, tz: datetime.tzinfo = fields.UTC) -> Response:
    """Merge an anonymous player

    Adds that player's record to the caller's, and deletes that player and their games. A repeat
    changes nothing and gets a 200, so a retry needs no idempotency key.
    """
    # A user token has no player under its hash, so it is refused as an unknown token is.
    guest_id = hashed_id(token)
    merge_into = partial(
        merging.merge, current_service.database, guest_id, now=current_service.clock()
    )
    if request.player_id:
        is_merged = merge_into(request.player_id)
    elif is_new_user() and not current_service.players.exists(guest_id):
        is_merged = False  # a refusal must not create the user's player
    else:
        is_merged = as_users_player(merge_into)
    if not is_merged:
        raise invalid_request([("token", _NO_SUCH_GUEST)])
    return respond(players.callers_record(tz))
