"""Adding an anonymous player's record to another player's, exactly once.

The anonymous player is called the guest. On a Cluster the two players may be on different nodes, so
a merge is three scripts, and each is safe to repeat:

1. Mark the guest as merging into that player, and read the guest's results.
2. Add those results to the player, with a note of how much has been added.
3. Delete the guest, unless the guest has finished another game since step 1.
"""

from .database import Database
from .errors import RefusedError, UnavailableError
from .names import MERGED, PLAYER, key

_MOST_ROUNDS = 5


def merge(database: Database, guest_id: str, player_id: str) -> bool:
    """Returns False, having changed nothing, if the guest is unknown or is merging elsewhere.

    Raises RefusedError for an unknown player, besides what Database raises.
    """
    guest = key(PLAYER, guest_id)
    player = key(PLAYER, player_id)
    note = key(MERGED, player_id, guest_id)
    if not database.fetch("EXISTS", [player]):
        raise RefusedError("unauthorized")
    if guest == player:
        return False
    for _ in range(_MOST_ROUNDS):
        results = database.run("merge_claim", [guest], player_id)
        if results == b"refused":
            return False
        if results == b"missing":
            return bool(database.fetch("EXISTS", [note]))
        verdict = database.run("merge_add", [player, note], results)
        if verdict != b"added":
            database.run("merge_finish", [guest], player_id)
            if verdict == b"unauthorized":
                raise RefusedError("unauthorized")
            return False
        if database.run("merge_finish", [guest], player_id, results):
            return True
    raise UnavailableError("A guest kept finishing games during a merge")
