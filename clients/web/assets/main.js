// Joins the controls and keys to the table, and keeps the page up to date.

import { loadCards } from "./clock.js";
import { choose, client, setting, streak, today, userId, watch } from "./device.js";
import { byId } from "./dom.js";
import { notify, troubled } from "./notice.js";
import { draw, drawTimes } from "./screen.js";
import * as table from "./table.js";

const CATCH_UP_MS = 3000;
const RANK_KEYS = "1234567890jqk";
const PRESSABLE = "button, input, summary";

/** @type {Element | null | undefined} A control that has the focus only because it was clicked. */
let clicked;

// These are not needed to play, so they load once the game is there.
const recordDialog = () => import("./record.js");
const sharing = () => import("./sharing.js");

/** @type {Record<string, () => unknown>} What each control does, by its id. */
const CONTROLS = {
  turn: () => table.turn(),
  undo: table.undo,
  hint: table.hint,
  new: () => deal(table.newGame),
  daily: () => deal(table.playDaily),
  "play-today": () => deal(table.playDaily),
  replay: () => deal(table.dealAgain),
  classic: () => {
    choose("classic", byId("classic").checked);
    table.switchShuffle();
  },
  guessing: () => choose("guessing", byId("guessing").checked),
  buried: table.toggleBuried,
  "copy-link": () => sharing().then((it) => it.copyLink(), offerReload),
  share: () => sharing().then((it) => it.share(), offerReload),
  "show-record": () => recordDialog().then((it) => it.openRecord(), offerReload),
  "show-help": () => document.querySelector("dialog")?.showModal(),
};

/** @param {() => unknown} start */
function deal(start) {
  byId("turn").focus({ preventScroll: true }); // so that Space plays it, and does not deal again
  start();
}

/** Each key presses the control that names it in aria-keyshortcuts. */
function listenToKeys() {
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", ({ target }) => {
    if (!(target instanceof Element) || target.closest("dialog")) return;
    clicked = target.closest("label")?.control ?? target.closest(PRESSABLE) ?? clicked;
  });
  // The Tab key or a screen reader has moved the focus.
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target !== clicked && !target.closest("dialog"))
      clicked = null;
  });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key.toLowerCase();
  const held = event.ctrlKey || event.metaKey || event.altKey;
  if (held || key.length > 1 || document.querySelector("dialog[open]")) return;
  if (key === " " && event.target instanceof Element && event.target.matches(PRESSABLE)) {
    if (event.target !== clicked) return; // then Space presses that control
    byId("turn").focus({ preventScroll: true });
  }
  const name = CSS.escape(key === " " ? "Space" : key);
  const control = document.querySelector(`[aria-keyshortcuts~="${name}" i]`);
  const pile = RANK_KEYS.indexOf(key === "a" ? "1" : key) + 1;
  if (control || pile) event.preventDefault();
  if (event.repeat) return;
  if (control instanceof HTMLElement && !control.hidden) control.click();
  else if (pile && setting("guessing")) table.turn(pile);
}

/** A browser may never ask again for a script that it failed to get. */
function offerReload() {
  const text = "That part of the page did not load. Reload once you are online.";
  notify("script", { text, label: "Reload", action: () => location.reload() });
}

/** Another device may have played, or deleted the record, while this page was out of sight. */
function onReturn() {
  if (document.hidden) return;
  table.current()?.refresh();
  client.refresh();
}

function catchUp() {
  if (troubled() || client.today?.date !== today()?.date) client.refresh();
}

/** @param {string | undefined} token The token that the page opened with. */
function watchForDeletion(token) {
  const text = "Your record has been deleted. A new one begins with your next game.";
  const hasBegunAnew = () =>
    table.current()?.owner === client.token && table.current()?.game.can_undo;
  watch(() => {
    const hasGone = token && !client.token && client.today; // a sign-out erases `today` too
    token = client.token;
    if (hasGone) notify("record", { text, holds: () => !hasBegunAnew() });
  });
}

/** Asks the browser to keep the storage. Firefox prompts the player, so this waits for a record. */
function persistOnceThereIsARecord() {
  let hasAsked = parent !== window;
  watch(() => {
    if (hasAsked || !(streak() || table.current()?.game.message)) return;
    hasAsked = true;
    navigator.storage?.persist?.().catch(() => {});
  });
}

/** The page also works with no service worker, as it must where there is no TLS. */
function installWorker() {
  const script = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=service-worker]"))
    .href;
  if (parent !== window || script.includes("/test/scenarios/")) return;
  // The worker's scope ends in a slash, so a reload or a bookmark must have one.
  const home = script.replace(/[^/]*$/, "");
  history.replaceState(history.state, "", home + location.search);
  navigator.serviceWorker?.register(script).catch(() => {});
}

function loadTheRestOncePlayable() {
  let isLoaded = false;
  watch(() => {
    if (isLoaded || !client.today) return;
    isLoaded = true;
    Promise.allSettled([recordDialog(), sharing()]).then(installWorker);
  });
}

function start() {
  for (const [id, action] of Object.entries(CONTROLS)) byId(id).onclick = () => action();
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector("button")?.addEventListener("click", () => dialog.close());
  }
  listenToKeys();
  for (const event of ["online", "focus", "visibilitychange"]) addEventListener(event, onReturn);
  setInterval(drawTimes, 250);
  setInterval(catchUp, CATCH_UP_MS);
  watch(draw);
  watchForDeletion(client.token);
  persistOnceThereIsARecord();
  loadTheRestOncePlayable();
  loadCards();
  if (userId) import("./guest.js").then((it) => it.offerMerge(), offerReload);
  document.documentElement.toggleAttribute("data-started"); // boot.js need watch no longer
  draw();
}

if (!document.documentElement.hasAttribute("data-too-old")) table.begun.then(start, reportError);
