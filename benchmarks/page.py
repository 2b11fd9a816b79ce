"""How soon the web page can be played on a slow link."""

import shutil
from statistics import median

from playwright.sync_api import sync_playwright

from .rig import Rig

_LINK = {"latency": 300, "downloadThroughput": 200_000, "uploadThroughput": 200_000}
# The game is on the table, and the cards' pictures have come.
_PLAYABLE = """window.playable = new Promise((resolve) => new MutationObserver(() => {
  const ready = document.querySelector("#clock[aria-busy=false]") && window["card-back"];
  if (ready) resolve(performance.now());
}).observe(document, { subtree: true, childList: true, attributes: true }))"""


def time_to_play(rounds: int) -> None:
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with Rig() as rig, sync_playwright() as playwright:
        url = rig.serve()
        browser = playwright.chromium.launch(executable_path=program)
        visits: dict[str, list[float]] = {"First": [], "Second": []}
        for _ in range(rounds):
            with browser.new_context() as device:
                for times in visits.values():
                    page = device.new_page()
                    network = device.new_cdp_session(page)
                    network.send("Network.enable")
                    network.send("Network.emulateNetworkConditions", {"offline": False, **_LINK})
                    page.add_init_script(_PLAYABLE)
                    page.goto(url)
                    times.append(page.evaluate("playable") / 1000)
                    page.wait_for_load_state("networkidle")
                    page.close()
    print("\n| Visit | Playable after, s | Range |\n|---|--:|--:|")
    for name, times in visits.items():
        print(f"| {name} | {median(times):.2f} | {min(times):.2f} to {max(times):.2f} |")
