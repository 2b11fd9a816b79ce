// Joins the controls and keys to the table, opens the first game, and keeps the page up to date.

import { loadCards } from "./clock.js";
import { byId } from "./dom.js";
import { notify, troubled } from "./notice.js";
import { follow, sendAll } from "./outbox.js";
import { Play } from "./play.js";
import { api, refreshRecord, today } from "./player.js";
import { inTab, onDevice, watch } from "./saved.js";
import { dealOf, draw, drawTimes, guessing } from "./screen.js";
import * as table from "./table.js";

const RANK_KEYS = "1234567890jqk";
const CATCH_UP_MS = 3000;

// These are not needed to play, so they load once the game is there.
const recordDialog = () => import("./record.js");
const sharing = () => import("./sharing.js");

/** A browser may never ask again for a script that it failed to get. */
function offerReload() {
  const text = "That part of the page did not load. Reload once you are online.";
  notify({ text, label: "Reload", action: () => location.reload() });
}

/** @type {[id: string, keys: string, action: () => unknown][]} */
const CONTROLS = [
  ["turn", "t ", () => table.turn()],
  ["undo", "u", table.undo],
  ["hint", "h", table.hint],
  ["new", "n", () => deal(table.newGame)],
  ["daily", "d", () => deal(table.playDaily)],
  ["play-today", "", () => deal(table.playDaily)],
  ["classic", "c", () => flip("classic").then(table.switchShuffle)],
  ["guessing", "g", () => flip("guessing")],
  ["buried", "b", table.toggleBuried],
  ["replay", "p", () => deal(dealAgain)],
  ["copy-link", "l", () => sharing().then((it) => it.copyLink(), offerReload)],
  ["share", "s", () => sharing().then((it) => it.share(), offerReload)],
  ["show-record", "r", () => recordDialog().then((it) => it.openRecord(), offerReload)],
  ["show-help", "?", () => document.querySelector("dialog")?.showModal()],
];

/** @param {() => unknown} start */
function deal(start) {
  byId("turn").focus({ preventScroll: true }); // so that Space plays it, and does not deal again
  start();
}

/** @param {string} id */
async function flip(id) {
  onDevice.set(id, byId(id).checked);
}

/** By its seed, since a player who asks for a daily again gets the one that they finished. */
function dealAgain() {
  const game = table.current()?.game;
  if (game) table.newGame(dealOf(game), "Replayed deal");
}

let tabbedTo = false; // whether the keyboard, and not a click, put the focus where it is

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key.toLowerCase();
  tabbedTo ||= key === "tab";
  const held = event.ctrlKey || event.metaKey || event.altKey;
  if (held || key.length > 1 || document.querySelector("dialog[open]")) return;
  if (key === " " && event.target instanceof HTMLElement && event.target !== document.body) {
    if (tabbedTo) return; // then Space presses that control
    byId("turn").focus({ preventScroll: true });
  }
  const control = CONTROLS.find(([, keys]) => keys.includes(key));
  const pile = RANK_KEYS.indexOf(key === "a" ? "1" : key) + 1;
  if (control || pile) event.preventDefault();
  if (event.repeat) return;
  if (control && !byId(control[0]).hidden) byId(control[0]).click();
  else if (pile && guessing()) table.turn(pile);
}

async function openFirstGame() {
  const link = Object.fromEntries(new URLSearchParams(location.search));
  const id = inTab.get("game") ?? onDevice.get("game");
  inTab.set("game", id);
  if (!link.daily && !link.seed) {
    const saved = table.current()?.game.id ?? (Play.load(id) ? undefined : id);
    return saved ? table.resume(saved) : table.newGame();
  }
  if (id) follow(id); // it stays on the table if the link leads nowhere
  const ends_on_move = Number(link.ends_on_move) || undefined;
  if (link.daily) await table.playDaily(link.daily);
  else await table.newGame({ seed: link.seed, mode: link.mode, ends_on_move }, "Shared deal");
  history.replaceState(null, "", location.pathname); // a reload resumes, and does not deal again
}

/** Another device may have played, or deleted the record, while this page was out of sight. */
function onReturn() {
  if (document.hidden) return;
  const play = table.current();
  if (play) follow(play.game.id);
  sendAll();
  refreshRecord();
}

let knewToday = false;

function catchUp() {
  sendAll();
  const midnightPassed = knewToday && !today();
  knewToday = Boolean(today());
  if (troubled() || midnightPassed) refreshRecord();
}

for (const [id, , action] of CONTROLS) byId(id).onclick = () => action();
addEventListener("keydown", onKey);
addEventListener("pointerdown", () => {
  tabbedTo = false;
});
for (const event of ["online", "focus", "visibilitychange"]) addEventListener(event, onReturn);
watch(draw);
watch(() => {
  knewToday ||= Boolean(today());
});
setInterval(drawTimes, 250);
setInterval(catchUp, CATCH_UP_MS);

if (onDevice.get("best") === 0) onDevice.set("best", undefined); // format 1 could save that
loadCards(api.url);
if (table.current() || onDevice.get("game")) refreshRecord();
sendAll(0);
await openFirstGame();
await Promise.allSettled([recordDialog(), sharing()]);
