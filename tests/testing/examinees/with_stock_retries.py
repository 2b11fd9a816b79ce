"""A client that leaves every retry to urllib3."""

import sys
import uuid

import urllib3

retries = urllib3.Retry(
    total=8,
    backoff_factor=0.2,
    allowed_methods=None,
    status_forcelist=[408, 429, 500, 502, 503, 504],
)
pool = urllib3.PoolManager(retries=retries, timeout=3)


def post(path):
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    return pool.request("POST", f"{sys.argv[1]}/v1{path}", headers=headers)


game = post("/games").json()
while post(f"/games/{game['id']}/turn").status == 200:
    pass
