// Joins the controls and keys to the table, and keeps the page up to date.

import { loadCards } from "./clock.js";
import {
  choose,
  client,
  forgetPlayer,
  hasLogins,
  isFramed,
  lockOut,
  playersName,
  streakDays,
  userId,
  watch,
} from "./device.js";
import { byId, mainButton } from "./dom.js";
import { playNext } from "./ending.js";
import { listenToKeys } from "./keyboard.js";
import { notify, troubled } from "./notice-events.js";
import { offerReload, showRecord } from "./notice-priority.js";
import { isStillTapping, notePress } from "./pace.js";
import { draw, drawTimes } from "./screen.js";
import * as table from "./table.js";

const CATCH_UP_MS = 3000;
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 30;
/**
 * What the player is told, for each reason of a 401 that ends a guest's record.
 * @type {Record<string, string>}
 */
const LOST_RECORDS = {
  deleted: "Your record has been deleted. A new one begins with your next game.",
  unknown: "The service does not know your old code. Unsent games go to a new one.",
};

// It is not needed to play, so it loads once the game is there.
const sharing = () => import("./sharing.js");
const share = () => sharing().then((loaded) => loaded.share(), offerReload);

/**
 * What each control does, by its id.
 * @type {Record<string, (event: MouseEvent) => unknown>}
 */
const CONTROLS = {
  turn: pressTurn,
  undo: table.undo,
  hint: table.hint,
  new: () => deal(table.newGame),
  daily: () => deal(table.playDaily),
  next: () => (isStillTapping() ? notePress() : playNext()),
  replay: () => deal(table.dealAgain),
  classic: () => {
    choose("classic", byId("classic").checked);
    table.switchShuffle();
  },
  guessing: () => choose("guessing", byId("guessing").checked),
  buried: table.toggleBuried,
  "copy-link": () => sharing().then((loaded) => loaded.copyLink(), offerReload),
  share,
  "share-result": pressShareResult,
  "show-record": () => showRecord(),
  "show-help": () => document.querySelector("dialog")?.showModal(),
};

function pressTurn() {
  notePress();
  table.turn();
}

/**
 * This button takes a part of the place of "Turn card". Its key is never pressed by that habit.
 * @param {MouseEvent} event
 */
function pressShareResult(event) {
  const isByPointer = event.detail > 0;
  if (isByPointer && isStillTapping()) notePress();
  else share();
}

/** @param {() => unknown} start */
function deal(start) {
  mainButton().focus({ preventScroll: true }); // so that Space plays it, and does not deal again
  start();
}

/** Another device may have played, or deleted the record, while this page was out of sight. */
function onReturn() {
  if (document.hidden) return;
  table.current()?.refresh();
  client.refresh();
}

/** A new date may only mean that the device's clock was changed, so the service is asked. */
function catchUp() {
  const isNewDate = client.today && client.today.date !== client.date;
  if (troubled() || isNewDate) client.refresh();
}

/** The client has erased a guest who was deleted, or whose code the service does not know. */
function watchForLostRecord() {
  let name = playersName();
  /** @type {unknown} */
  let told;
  watch(() => {
    const { error } = client;
    const text = userId ? undefined : LOST_RECORDS[error?.reason ?? ""];
    if (!text || error === told) {
      if (client.token) name = playersName();
      return;
    }
    told = error;
    const holds = () => error === client.error || !table.current()?.game.can_undo;
    notify("record", { text, holds, ...table.NEW_GAME });
    forgetPlayer(name);
  });
}

/** The first tap of a double tap may bring another notice or a dialog, which the second must not hit. */
function ignoreDoubleTapsOnNotices() {
  /** @type {MouseEvent | undefined} */
  let first;
  /** @param {MouseEvent} tap */
  const onClick = (tap) => {
    if (first && isDoubleTap(first, tap)) {
      tap.stopPropagation();
      return;
    }
    const isByPointer = tap.detail > 0;
    const isOnNotice = tap.composedPath().includes(byId("notice"));
    first = isByPointer && isOnNotice ? tap : undefined;
  };
  addEventListener("click", onClick, { capture: true });
}

/** @type {(first: MouseEvent, second: MouseEvent) => boolean} */
function isDoubleTap(first, second) {
  const isNear = Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_TAP_PX;
  const isSoon = second.timeStamp - first.timeStamp < DOUBLE_TAP_MS;
  return isNear && isSoon;
}

/** @param {HTMLDialogElement} dialog */
function closeOnRequest(dialog) {
  dialog.querySelector("button")?.addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", ({ target, detail, x, y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const isOutside = x < left || x > right || y < top || y > bottom;
    if (target === dialog && detail === 1 && isOutside) dialog.close();
  });
}

/** Asks the browser to keep the storage. Firefox prompts the player, so this waits for a record. */
function persistOnceThereIsARecord() {
  let hasAsked = isFramed;
  watch(() => {
    if (hasAsked) return;
    const hasRecord = streakDays() > 0 || Boolean(table.current()?.game.message);
    if (!hasRecord) return;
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
      .then((loaded) => loaded.installWorker())
      .catch(() => {}); // the page also works with no service worker, as it must without TLS
  });
}

function start() {
  for (const [id, action] of Object.entries(CONTROLS)) byId(id).onclick = action;
  document.querySelectorAll("dialog").forEach(closeOnRequest);
  ignoreDoubleTapsOnNotices();
  listenToKeys();
  for (const event of ["online", "focus", "visibilitychange"]) addEventListener(event, onReturn);
  setInterval(drawTimes, 250);
  setInterval(catchUp, CATCH_UP_MS);
  watch(draw);
  watchForLostRecord();
  persistOnceThereIsARecord();
  loadTheRestOncePlayable();
  loadCards();
  if (hasLogins)
    import("./login.js").then(
      (loaded) => loaded.followLogins(),
      () => lockOut("Part of the page did not load"),
    );
  document.documentElement.toggleAttribute("data-started"); // boot.js need watch no longer
  draw();
}

if (!document.documentElement.hasAttribute("data-too-old")) table.begun.then(start, reportError);
