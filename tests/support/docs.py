"""The examples in the docs."""

import json
import re

from . import NODE_TOOLS, ROOT, program
from .page import CHROMIUM
from .served import run, succeed


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (ROOT / page).read_text())


def run_examples(page, served, **options):
    """Run a page's `sh` blocks, in order and in one shell, and return what they print."""
    program("curl", install="apt-get install curl")
    script = "".join(blocks(page, "sh")).replace("localhost:8000", f"127.0.0.1:{served.port}")
    result = run("bash", "-euo", "pipefail", "-c", script, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_scripts(page, served, folder):
    """Run a page's `js` blocks, in order and as one module, and return what they print."""
    script = "".join(blocks(page, "js")).replace("http://localhost:8000", served.url)
    return succeed("node", "--input-type=module", "-e", script, cwd=folder)


def run_playwright_recipe(page, served, folder):
    """Run a page's `js` blocks as Playwright tests, and return the report."""
    (folder / "client.spec.mjs").write_text("".join(blocks(page, "js")))
    use = {"baseURL": served.url, "launchOptions": {"executablePath": CHROMIUM}}
    config = json.dumps({"use": use, "expect": {"timeout": 20_000}, "timeout": 90_000})
    (folder / "playwright.config.mjs").write_text(f"export default {config}")
    return succeed(NODE_TOOLS / "playwright", "test", cwd=folder)


def shown(page):
    """What a page says that its examples print."""
    return "".join(blocks(page, "text"))


def allow_modules(folder):
    """Make Node read the folder's .js files as ES modules, as the guides assume."""
    (folder / "package.json").write_text('{"type": "module"}')


def add_acl_user(page, server):
    """Give a Redis the user that a page describes, and return that user's URL."""
    [commands] = blocks(page, "redis")
    for command in commands.splitlines():
        server(*command.split())
    return f"redis://clock:secret@{server.address}"
