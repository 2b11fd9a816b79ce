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
import { shifted } from "./library.js";
import { troubled } from "./notice-events.js";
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
  drawn = "";
  dialog.showModal();
  const loading = load();
  draw();
  if (field) byId(field).focus();
  reveal();
  await loading;
  if (document.activeElement?.id === field) reveal(); // the list of games has pushed it down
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
  const { token, record, undelivered, date, streak } = client;
  const waiting =
    token || userId ? "Loading…" : "There is no record yet. It begins with your next game.";
  if (troubled()) write("record-status", `${troubled()} This may be out of date.`);
  else write("record-status", record ? "" : waiting);
  write("waiting", undelivered ? `${counted(undelivered, "result")} waiting to be sent.` : "");
  byId("record-body").hidden = !record;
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
  const facts = JSON.stringify([record, date, streak, begun, marks, bestTime()]);
  if (!record || facts === drawn) return;
  drawn = facts;
  write("streak", streakDays());
  write("best-streak", streak.best);
  drawFigures(record);
  drawBegun(begun);
  drawCalendar({ today: date, marks, play: (date) => leaveFor(() => playDaily(date)) });
}

/** The record lists only the latest dates, and lacks those that are waiting. */
function wonDates() {
  const { streak_dates = [], finished_dates = [], current_streak = 0 } = client.record?.daily ?? {};
  const run = Array.from({ length: current_streak }, (_, days) => shifted(streak_dates[0], -days));
  const won = client.plays().flatMap(({ game }) => (game.date && game.furthest === 52 ? game : []));
  const wonOnTime = won.filter((game) => game.on_time).map((game) => String(game.date));
  return {
    onTime: [...streak_dates, ...run, ...wonOnTime],
    finished: [...finished_dates, ...won.map((game) => String(game.date))],
  };
}

/** @returns {Summary[]} The device's copy of a game stands if it is newer. */
function latestGames() {
  return listed.games.map((game) => {
    const here = client.saved(game.id)?.game;
    return here && (here.waiting || here.updated_at >= game.updated_at) ? here : game;
  });
}

/** @param {Player} player */
function drawFigures({ random, guesses }) {
  const best = bestTime();
  write("best-time", best ? stopwatch(best) : "–");
  write("guessed", guesses.made ? `${guesses.correct} of ${guesses.made}` : "–");
  write("classic-played", `Your luck in ${counted(random.played, "classic game")}`);
  write("won-bar", random.won);
  write("expected-bar", random.expected_wins.toFixed(1));
  const longest = Math.max(random.won, random.expected_wins, 1);
  byId("won-bar").style.setProperty("--share", String(random.won / longest));
  byId("expected-bar").style.setProperty("--share", String(random.expected_wins / longest));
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
