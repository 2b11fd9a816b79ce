"""Plays through a client generated from the OpenAPI document, and prints what it saw."""

import sys

from clock_solitaire_client import AuthenticatedClient, Client
from clock_solitaire_client.api.daily import create_daily_game
from clock_solitaire_client.api.games import create_game, turn_card
from clock_solitaire_client.api.players import create_player, delete_player, get_player
from clock_solitaire_client.models import CreateGameRequest, CreateGameRequestMode, TurnRequest

token = create_player.sync(client=Client(sys.argv[1])).token
client = AuthenticatedClient(sys.argv[1], token)

game = create_game.sync(client=client, body=CreateGameRequest(mode=CreateGameRequestMode.WINNABLE))
print(create_game.sync(client=client).mode, game.mode)

*taps, stale = (
    turn_card.sync(game.id, client=client, if_match='"0"', idempotency_key=key)
    for key in ("tap", "tap", "stale")
)
print(*(tap.move_count for tap in taps))
print(stale.code, stale.game.version)
assert delete_player.sync_detailed(client=client).status_code == 204

user = Client(sys.argv[1], headers={"Clock-Key": "test_generated-python", "Clock-User": "1"})
daily = create_daily_game.sync(client=user, upcoming=True)
end = turn_card.sync(daily.id, client=user, body=TurnRequest(count=len(daily.upcoming)))
print(end.status, get_player.sync(client=user).daily.current_streak)
