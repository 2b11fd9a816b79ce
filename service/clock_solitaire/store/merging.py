"""Adding an anonymous player's record to another player's, exactly once.

The anonymous player is called the guest. On a Cluster the two players may be on different nodes, so
a merge is three scripts, and each is safe to repeat:

1. Claim the guest for that player, and read the guest's results.
2. Add those results to the player, with a note of how much has been added.
3. Delete the guest, unless the guest's results have changed since step 1.

A claim ends only when its player is gone, since a second copy of the request may be relying on it.
"""

from .database import Database
from .errors import UnavailableError
from .names import ADDED, PLAYER, key
from .player_store import why_missing

_MOST_ROUNDS = 5


def merge(database: Database, guest_id: str, player_id: str, now: float) -> bool:
    """Returns False, having added nothing, if the guest is unknown or either is merging elsewhere.

    Raises BadTokenError for an unknown player, besides what Database raises.
    """
    guest = key(PLAYER, guest_id)
    player = key(PLAYER, player_id)
    note = key(ADDED, player_id, guest_id)
    if not database.fetch("EXISTS", [player]):
        raise why_missing(database, player_id)
    has_begun = _claimant(database, guest_id) == player_id
    is_leaving = _claimant(database, player_id) is not None
    if guest == player or (is_leaving and not has_begun):
        return False
    # Two players who merged into each other would both be deleted, so one of them must give way.
    gives_way = int(guest_id > player_id)
    for _ in range(_MOST_ROUNDS):
        claim = database.run("merge_claim", [guest], guest_id, player_id)
        if claim == b"refused":
            return False
        if claim == b"missing":
            return bool(database.fetch("EXISTS", [note]))
        results, earlier_guests = claim
        # A merge into the guest that stopped half way could not be finished once the guest is gone.
        for earlier_id in map(bytes.decode, earlier_guests):
            if _claimant(database, earlier_id) == guest_id:
                merge(database, earlier_id, guest_id, now)
        verdict = database.run("merge_add", [player, note], player_id, guest_id, results, gives_way)
        if verdict == b"unauthorized":
            raise why_missing(database, player_id)
        if verdict == b"refused":
            return False
        if database.run("merge_finish", [guest], guest_id, player_id, results, int(now)):
            return True
    raise UnavailableError("A guest kept finishing games during a merge")


def _claimant(database: Database, guest_id: str) -> str | None:
    """The player who has claimed this guest. The claim of a player who is gone is ended here."""
    guest = key(PLAYER, guest_id)
    claimed_by: bytes | None = database.fetch("HGET", [guest], "merging_into")
    if claimed_by is None:
        return None
    if database.fetch("EXISTS", [key(PLAYER, claimed_by.decode())]):
        return claimed_by.decode()
    database.run("merge_finish", [guest], guest_id, claimed_by)
    return None
