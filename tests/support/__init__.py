"""What the tests share."""

import json
import shutil
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NODE_TOOLS = ROOT / "node_modules/.bin"
RELEASE = "83becfa"  # the commit of 3.0.0, which is the latest release
RELEASE_2 = "bfbc6a1"  # the commit of 2.0.0, whose client saved in a format that is migrated
DEALS = json.loads((ROOT / "openapi/deals.json").read_text())


def until(condition, seconds=20):
    """Poll until the condition gives something true, and return that."""
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "the condition never held"
        time.sleep(0.02)
    return result


def program(name, install):
    """Its path. Without it the test is skipped, or in CI fails."""
    return shutil.which(name) or pytest.skip(f"{name} is missing. To install it: {install}")
