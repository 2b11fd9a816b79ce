"""What a release stored must open in every later one. Never edit a sample; add another."""

import json
from pathlib import Path

import pytest

from tests.support.api import at

pytestmark = pytest.mark.each_redis


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("formats").iterdir()), ids=lambda p: p.stem
)
def test_a_frozen_sample_opens_whole_and_plays_on(api, store, path):
    sample = json.loads(path.read_text())
    for key, stored in sample["redis"].items():
        if isinstance(stored, dict):
            fields = {bytes.fromhex(name): bytes.fromhex(value) for name, value in stored.items()}
            store.client.hset(key, mapping=fields)
        elif isinstance(stored, list):
            store.client.zadd(key, {bytes.fromhex(each): n for n, each in enumerate(stored, 1)})
        else:
            store.client.set(key, bytes.fromhex(stored))
    for step in sample["steps"]:
        headers = at(sample["now"]) | step["headers"]
        answer = api.open(step["path"], method=step["method"], headers=headers, json=step["body"])
        assert answer.status_code == step["status"]
        assert_holds(answer.json, step["answer"])


def assert_holds(answer, frozen):
    """Answers may gain fields, but may not lose or change one."""
    if isinstance(frozen, dict):
        for name, value in frozen.items():
            assert_holds(answer[name], value)
    elif isinstance(frozen, list):
        for pair in zip(answer, frozen, strict=True):
            assert_holds(*pair)
    else:
        assert answer == frozen
