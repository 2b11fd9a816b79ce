// Says why, if the game cannot start. It runs first, and in syntax that old browsers can read.

(function boot() {
  const STALLED_MS = 15000;

  /** @type {(cause: string, cure: string) => void} */
  function say(cause, cure) {
    if (document.readyState === "loading") {
      document.addEventListener("DOMContentLoaded", say.bind(null, cause, cure));
      return;
    }
    if (document.documentElement.hasAttribute("data-started")) return;
    element("headline").textContent = cause;
    element("notice-text").textContent = cure;
    element("notice-action").textContent = "Reload";
    element("notice-action").onclick = location.reload.bind(location);
    element("notice-close").hidden = true;
    element("notice").hidden = false;
  }

  /** @param {string} id */
  function element(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
  }

  /**
   * A script that fails to come sends a plain event to its element. This browser is new enough for
   * a whole script, so an error in one means that only a part of it came.
   * @param {Event} event
   */
  function onError(event) {
    if (event.target instanceof HTMLScriptElement || event instanceof ErrorEvent) sayCutOff();
  }

  function sayCutOff() {
    say("Part of the page did not load", "Reload once you are online.");
  }

  if (window.HTMLDialogElement && "at" in Array.prototype) {
    addEventListener("error", onError, true);
    setTimeout(sayCutOff, STALLED_MS);
  } else {
    document.documentElement.setAttribute("data-too-old", "");
    say("This browser is too old", "Use Safari 15.4, or a browser from 2022 or later.");
  }
})();
