// The dialog that shows the player's record.

import { drawCalendar, forgetMonth } from "./calendar.js";
import { drawCodes, resetCodes } from "./codes.js";
import { bestTime, changed, client, streakDays, userId, watch } from "./device.js";
import {
  byId,
  counted,
  gameName,
  html,
  keepingFocus,
  mainButton,
  stopwatch,
  write,
} from "./dom.js";
import { describeGuest, findGuest, mergeGuest } from "./guest.js";
import { troubled, wasMerged } from "./notice-events.js";
import { classicTally, wonDates } from "./results.js";
import { playDaily, resume } from "./table.js";

/** @import {Player, Summary} from "../../javascript/src/api.js" */

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("record"));
/** @type {{client?: unknown, token?: string, games: Summary[]}} */
let listed = { games: [] };
let drawn = "";

/** @param {string} [field] The id of a field to bring into view. */
export async function openRecord(field) {
  const reveal = () => field && byId(field).scrollIntoView({ block: "center" });
  resetCodes();
  forgetMonth();
  offerGuest();
  drawn = "";
  dialog.showModal();
  const loading = load();
  draw();
  if (field) byId(field).focus();
  reveal();
  await loading;
  if (document.activeElement?.id === field) reveal(); // the list of games has pushed it down
}

/** A user can add a guest's record here at any time, whatever they answered to the notice. */
async function offerGuest() {
  byId("guest").hidden = true;
  const guest = await findGuest();
  if (!guest) return;
  write("guest-text", describeGuest(guest));
  byId("add-guest").onclick = () => leaveFor(() => mergeGuest(guest));
  byId("guest").hidden = false;
}

const isListed = () => listed.client === client && listed.token === client.token;

async function load() {
  if (!isListed()) listed = { client, token: client.token, games: [] };
  const loading = listed;
  client.refresh();
  loading.games = await client.games().catch(() => loading.games); // `connection` says why
  changed();
}

function draw() {
  drawCodes(); // even while the dialog is closed, so that no old code stays in the page
  if (!dialog.open) return;
  const { record, undelivered, date, streak } = client;
  write("record-status", describeStatus());
  write("waiting", undelivered ? `${counted(undelivered, "result")} waiting to be sent.` : "");
  byId("record-body").hidden = !record || wasMerged();
  if (!isListed()) load();

  // Buttons are made anew only when they must be, so that none goes from under a finger.
  const { onTime, finished } = wonDates();
  const begun = latestGames().filter(
    (game) =>
      game.status === "playing" && game.move_count > 0 && !finished.includes(game.date ?? ""),
  );
  const marks = {
    finished: onTime,
    "at-stake": streak.atStake.map((stake) => stake.date).filter((each) => each !== date),
    "finished late": finished,
    begun: begun.flatMap((game) => game.date ?? []),
  };
  const facts = JSON.stringify([record, date, streak, begun, marks, bestTime(), classicTally()]);
  if (!record || facts === drawn) return;
  drawn = facts;
  write("streak", streakDays());
  write("best-streak", streak.best);
  drawFigures(record);
  drawBegun(begun);
  drawCalendar({ today: date, marks, play: (date) => leaveFor(() => playDaily(date)) });
}

function describeStatus() {
  if (troubled()) return `${troubled()} This may be out of date.`;
  if (client.record || wasMerged()) return "";
  if (client.token || userId) return "Loading…";
  return "There is no record yet. It begins with your next game.";
}

/**
 * The device's copy of a game stands if it is newer.
 * @returns {Summary[]}
 */
function latestGames() {
  return listed.games.map((game) => {
    const here = client.saved(game.id)?.game;
    if (!here) return game;
    const isNewer = here.waiting > 0 || here.updated_at >= game.updated_at;
    return isNewer ? here : game;
  });
}

/** @param {Player} player */
function drawFigures({ guesses }) {
  const best = bestTime();
  write("best-time", best ? stopwatch(best) : "–");
  write("guessed", guesses.made ? `${guesses.correct} of ${guesses.made}` : "–");
  const { played, won } = classicTally();
  const expectedWins = played / 13;
  write("classic-played", `Your luck in ${counted(played, "classic game")}`);
  write("won-bar", won);
  write("expected-bar", expectedWins.toFixed(1));
  const longest = Math.max(won, expectedWins, 1);
  byId("won-bar").style.setProperty("--share", String(won / longest));
  byId("expected-bar").style.setProperty("--share", String(expectedWins / longest));
}

/** @param {Summary[]} games */
function drawBegun(games) {
  const rows = games.map((game) => {
    const name = gameName(game, client.now());
    const button = html("button", "", `${name} · ${counted(game.move_count, "move")}`);
    button.onclick = () => leaveFor(() => resume(game.id));
    return html("li", "", button);
  });
  byId("unfinished-games").replaceChildren(...rows);
  byId("unfinished").hidden = rows.length === 0;
}

/** @param {() => unknown} action */
function leaveFor(action) {
  dialog.close();
  mainButton().focus({ preventScroll: true }); // so that Space turns a card
  action();
}

watch(() => keepingFocus(draw));
