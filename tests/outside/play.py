"""Plays through a client generated from the OpenAPI document. The test generates it."""

import sys

from clock_solitaire_client import AuthenticatedClient, Client
from clock_solitaire_client.api.games import create_game, turn_card
from clock_solitaire_client.api.players import (
    create_player,
    delete_player,
    get_player,
    list_player_games,
)
from clock_solitaire_client.models import CreateGameRequest, CreateGameRequestMode

token = create_player.sync(client=Client(sys.argv[1])).token
client = AuthenticatedClient(sys.argv[1], token)

game = create_game.sync(client=client, body=CreateGameRequest(mode=CreateGameRequestMode.WINNABLE))
while game.status == "playing":
    game = turn_card.sync(game.id, client=client, if_match=f'"{game.version}"')

print(
    game.status,
    game.last_move.number,
    turn_card.sync(game.id, client=client).code,
    get_player.sync(client=client).winnable.played,
    len(list_player_games.sync(client=client).games),
    delete_player.sync_detailed(client=client).status_code.value,
)
