"""The app in this process, behind a client that checks each answer against the document."""

import uuid
from datetime import date

from flask.testing import FlaskClient
from prometheus_client.parser import text_string_to_metric_families

from clock_solitaire.app import build_app
from clock_solitaire.config import Settings
from clock_solitaire.store.apps import AppStore
from clock_solitaire.store.database import Database
from clock_solitaire.store.game_store import Attempt, creation_id
from clock_solitaire.store.names import CREATION, PLAYER, hashed_id, key

from . import contract

METRICS_TOKEN = "for-prometheus"
METRICS = {"Authorization": f"Bearer {METRICS_TOKEN}"}


class Api(FlaskClient):
    def open(self, *args, **kwargs):
        response = super().open(*args, **kwargs)
        contract.check(response)
        return response

    def deal(self, headers=None, **body):
        """Create a game, and return its path."""
        return self._created(self.post("/v1/games", json=body, headers=headers))

    def deal_daily(self, headers=None, **body):
        return self._created(self.post("/v1/daily/games", json=body, headers=headers))

    def turn(self, game, headers=None, **body):
        return self.post(f"{game}/turn", json=body, headers=headers)

    def undo(self, game, headers=None, **body):
        return self.post(f"{game}/undo", json=body, headers=headers)

    def progress(self, game, move_count, furthest=None, version=None, headers=None, **more):
        """By default, the copy of a device that has only turned cards."""
        furthest = move_count if furthest is None else furthest
        version = furthest if version is None else version
        copy = {"move_count": move_count, "furthest": furthest, "version": version, **more}
        return self.put(f"{game}/progress", json=copy, headers=headers)

    def missing(self, player, seeds):
        asked = self.post("/v1/players/me/missing", headers=player, json={"seeds": seeds})
        return asked.json["seeds"]

    def sign_up(self):
        """Create a player, and return the header that names them."""
        return {"Authorization": f"Bearer {self.post('/v1/players').json['token']}"}

    def sign_in(self, user, **body):
        """Create a token for an app's user, and return the header that carries it."""
        made = self.post("/v1/players/me/tokens", headers=user, json=body)
        return {"Authorization": f"Bearer {made.json['token']}"}

    def merge(self, guest, into):
        return self.post("/v1/players/me/merge", headers=into, json={"token": token_of(guest)})

    def record(self, player, **query):
        return self.get("/v1/players/me", headers=player, query_string=query).json

    def _created(self, response):
        assert response.status_code == 201, response.json
        return response.headers["Location"]


def api_for(redis_url, **settings):
    settings = {"test_mode": True, "metrics_token": METRICS_TOKEN, **settings}
    app = build_app(Settings(redis_url=redis_url, **settings))
    app.test_client_class = Api
    return app.test_client()


def keyed(key=None):
    return {"Idempotency-Key": key or str(uuid.uuid4())}


def user(name=None, app="bot"):
    """A test app's headers, for one of its users."""
    return {"Clock-Key": f"test_{app}", "Clock-User": name or str(uuid.uuid4())}


def add_app(redis_url, name, quota=None, prefix=""):
    """Give a real app another key, and return the header that carries it."""
    apps = AppStore(Database(redis_url, prefix=prefix))
    app_key = f"key-{uuid.uuid4()}"
    apps.add_key(name, app_key, date(2027, 1, 5))
    if quota is not None:
        apps.set_quota(name, quota)
    return {"Clock-Key": app_key}


def at(time):
    return {"Test-Now": time}


def problem(response):
    """The status and the code."""
    return response.status_code, response.json.get("code")


def reason(response):
    """Why a token got a 401."""
    assert problem(response) == (401, "unauthorized")
    return response.json["reason"]


def metric(exposition, name, **labels):
    """The sum of the series that have these labels, or None if there are none."""
    families = text_string_to_metric_families(exposition)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    values = [sample.value for sample in samples if labels.items() <= sample.labels.items()]
    return sum(values) if values else None


def creation_receipt_of(headers):
    """The name in Redis of the receipt for an anonymous request from the test client."""
    attempt = Attempt(headers["Idempotency-Key"], b"", address="127.0.0.1")
    return key(CREATION, creation_id(attempt, player_id=None))


def id_of(game):
    return game.rsplit("/", 1)[1]


def token_of(player):
    return player["Authorization"].split()[1]


def player_id_of(player):
    return hashed_id(token_of(player))


def key_of(player):
    return key(PLAYER, player_id_of(player))
