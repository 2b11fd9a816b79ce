// The dialog that shows the player's record.

import { drawCalendar, forgetMonth } from "./calendar.js";
import { drawCodes, resetCodes } from "./codes.js";
import { bestTime, changed, client, today, userId, watch } from "./device.js";
import { byId, counted, gameName, html, keepingFocus, stopwatch, write } from "./dom.js";
import { troubled } from "./notice.js";
import { standing } from "./streak.js";
import { playDaily, resume } from "./table.js";

/** @import {Player, Summary} from "../../javascript/src/api.js" */

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("record"));
/** @type {{token?: string, games: Summary[]}} */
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

async function load() {
  const { token } = client;
  if (listed.token !== token) listed = { token, games: [] };
  client.refresh();
  const games = await client.games().catch(() => undefined); // `connection` says why
  if (games && token === client.token) listed = { token, games };
  changed();
}

function draw() {
  drawCodes(); // even while the dialog is closed, so that no old code stays in the page
  if (!dialog.open) return;
  const { token, record, undelivered } = client;
  const date = today()?.date;
  const waiting =
    token || userId ? "Loading…" : "There is no record yet. It begins with your next game.";
  if (troubled()) write("record-status", `${troubled()} This may be out of date.`);
  else write("record-status", record ? "" : waiting);
  write("waiting", undelivered ? `${counted(undelivered, "result")} waiting to be sent.` : "");
  byId("record-body").hidden = !(record && date);
  if (listed.token !== token) load();

  // Buttons are made anew only when they must be, so that none goes from under a finger.
  const begun = latestGames().filter((game) => game.status === "playing" && game.move_count > 0);
  const { onTime, finished, stake, label, best } = standing();
  const marks = {
    finished: [...onTime],
    "at-stake": stake && stake.date !== date ? [stake.date] : [],
    "finished late": [...finished],
    begun: begun.flatMap((game) => game.date ?? []),
  };
  const facts = JSON.stringify([record, date, begun, marks, bestTime()]);
  if (!record || !date || facts === drawn) return;
  drawn = facts;
  write("streak", label);
  write("best-streak", best);
  drawFigures(record);
  drawBegun(begun);
  drawCalendar({ today: date, marks, play: (date) => leaveFor(() => playDaily(date)) });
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
  action();
}

watch(() => keepingFocus(draw));
