// Joins the controls and keys to the table, and keeps the page up to date.

import { offerReload, showRecord } from "./advice.js";
import { loadCards } from "./clock.js";
import { changed, choose, client, setting, today, userId, watch } from "./device.js";
import { byId } from "./dom.js";
import { notify, troubled } from "./notice.js";
import { draw, drawTimes } from "./screen.js";
import { standing } from "./streak.js";
import * as table from "./table.js";

const CATCH_UP_MS = 3000;
const RANK_KEYS = "1234567890jqk";
const PRESSABLE = "button, input, summary";

/** @type {Element | null | undefined} A control that has the focus only because it was clicked. */
let clicked;

// It is not needed to play, so it loads once the game is there.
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
  "show-record": showRecord,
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

/** Another device may have played, or deleted the record, while this page was out of sight. */
function onReturn() {
  if (document.hidden) return;
  table.current()?.refresh();
  client.refresh();
}

function catchUp() {
  if (troubled() || client.today?.date !== today()?.date) client.refresh();
  changed(); // a deadline may have passed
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

/** A game that has gone is often the first sign that the record has been deleted. */
function checkRecordOnceAGameIsGone() {
  let wasGone = false;
  watch(() => {
    const isGone = Boolean(table.onTable()?.gone);
    if (isGone && !wasGone && (client.token || client.record)) client.refresh();
    wasGone = isGone;
  });
}

/** Asks the browser to keep the storage. Firefox prompts the player, so this waits for a record. */
function persistOnceThereIsARecord() {
  let hasAsked = parent !== window;
  watch(() => {
    if (hasAsked || !(standing().streak || table.current()?.game.message)) return;
    hasAsked = true;
    navigator.storage?.persist?.().catch(() => {});
  });
}

function loadTheRestOncePlayable() {
  let isLoaded = false;
  watch(() => {
    if (isLoaded || !client.today) return;
    isLoaded = true;
    Promise.allSettled([import("./record.js"), sharing()])
      .then(() => import("./offline.js"))
      .then((it) => it.installWorker())
      .catch(() => {}); // the page also works with no service worker, as it must without TLS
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
  checkRecordOnceAGameIsGone();
  persistOnceThereIsARecord();
  loadTheRestOncePlayable();
  loadCards();
  if (userId) import("./guest.js").then((it) => it.offerMerge(), offerReload);
  document.documentElement.toggleAttribute("data-started"); // boot.js need watch no longer
  draw();
}

if (!document.documentElement.hasAttribute("data-too-old")) table.begun.then(start, reportError);
