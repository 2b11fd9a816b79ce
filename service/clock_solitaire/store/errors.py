"""The ways in which a request for a game or a player can fail."""

from ..engine.game import Game


class RefusedError(Exception):
    """The request was understood and turned down, and nothing changed."""

    def __init__(self, code: str, game: Game | None = None) -> None:
        super().__init__(code)
        self.code = code  # as the API names it, such as "game_over"
        self.game = game  # as it stands, where the caller's copy is stale


class BadTokenError(RefusedError):
    """A token stands for no player."""

    def __init__(self, reason: str) -> None:
        super().__init__("unauthorized")
        self.reason = reason  # "unknown", "deleted", "merged" or "wrong_user"


class TooManyKeysError(RefusedError):
    """The game holds as many receipts as it may, so it cannot take a new idempotency key yet."""

    def __init__(self, seconds_to_wait: int) -> None:
        super().__init__("rate_limited")
        self.seconds_to_wait = seconds_to_wait


class UnavailableError(Exception):
    """Redis is unreachable, slow, full or read-only. A change may or may not have been made."""


class UnreadableError(Exception):
    """A record is damaged or comes from a newer release. It has been left as it is."""
