"""The web page and the JavaScript client, on a slow link and on none."""

import shutil
import subprocess
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from .rig import Rig

_LINK = {"latency": 300, "downloadThroughput": 200_000, "uploadThroughput": 200_000}
# The game is on the table, and the cards' pictures have come.
_PLAYABLE = """window.playable = new Promise((resolve) => new MutationObserver(() => {
  const ready = document.querySelector("#clock[aria-busy=false]") && window["card-back"];
  if (ready) resolve(performance.now());
}).observe(document, { subtree: true, childList: true, attributes: true }))"""
_NEW_GAME = """new Promise((resolve) => {
  const began = performance.now();
  document.getElementById("new").click();
  new MutationObserver(() => {
    if (document.querySelector("#clock[aria-busy=false]")) resolve(performance.now() - began);
  }).observe(document.getElementById("clock"), { attributes: true });
})"""
_CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")


def time_to_play(rounds: int) -> None:
    with Rig() as rig, sync_playwright() as playwright:
        url = rig.serve()
        browser = playwright.chromium.launch(executable_path=_CHROMIUM)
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


def time_to_deal_offline() -> None:
    with Rig() as rig, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=_CHROMIUM).new_page()
        page.goto(rig.serve(), wait_until="networkidle")
        page.context.set_offline(True)
        page.keyboard.press("t")
        page.get_by_text("The connection is lost").wait_for()
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        times = []
        for _ in range(25):
            page.wait_for_timeout(600)  # for the cards to come to rest
            times.append(page.evaluate(_NEW_GAME))
    spread = f"from {min(times):.0f} to {max(times):.0f}"
    print(f"\nA new game offline takes {median(times):.0f} ms ({spread}).", flush=True)


def cost_of_a_tap() -> None:
    with Rig() as rig:
        subprocess.run(["node", Path(__file__).with_name("taps.js"), rig.serve()], check=True)
