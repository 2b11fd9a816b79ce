// The dialog that shows the player's record, and carries it to another device.

import { hasCode } from "../../javascript/src/connection.js";
import { drawCalendar, forgetMonth } from "./calendar.js";
import { bestTime, changed, choose, client, today, watch } from "./device.js";
import { byId, copy, counted, gameName, html, keepingFocus, stopwatch, write } from "./dom.js";
import { explain, notify, troubled } from "./notice.js";
import { current, newGame, playDaily, resume } from "./table.js";

/** @import {Player, Summary} from "../../javascript/src/api.js" */

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("record"));
/** @type {{token?: string, games: Summary[]}} */
let listed = { games: [] };
let drawn = "";

export function openRecord() {
  byId("deleting").removeAttribute("open");
  byId("switching").hidden = true;
  for (const id of ["copy-status", "code-status", "delete-status"]) write(id, "");
  forgetMonth();
  drawn = "";
  dialog.showModal();
  draw();
  load();
}

async function load() {
  const { token } = client;
  client.refresh();
  const games = await client.games().catch(() => undefined); // `connection` says why
  if (games) listed = { token, games };
  changed();
}

function draw() {
  if (!dialog.open) return;
  const { token, record, undelivered } = client;
  const date = today()?.date;
  const waiting = token ? "Loading…" : "There is no record yet. It begins with your next game.";
  if (troubled()) write("record-status", `${troubled()} This may be out of date.`);
  else write("record-status", record ? "" : waiting);
  write("waiting", undelivered ? `${counted(undelivered, "result")} waiting to be sent.` : "");
  byId("record-body").hidden = !(record && date);
  byId("own-code").hidden = !token;
  byId("deleting").hidden = !token;
  if (byId("code").value !== token) byId("code").value = token ?? "";

  // Buttons are made anew only when they must be, so that none goes from under a finger.
  const games = latestGames();
  const begun = games.filter((game) => game.status === "playing" && game.move_count > 0);
  const won = games.filter((game) => game.date && game.status === "won");
  const facts = JSON.stringify([record, date, begun, won, bestTime(token)]);
  if (!record || !date || facts === drawn) return;
  drawn = facts;
  drawFigures(record);
  drawBegun(begun);
  drawCalendar({
    today: date,
    // The record lacks the dailies that are still waiting to be sent.
    streak_dates: [...record.daily.streak_dates, ...datesOf(won.filter((game) => game.on_time))],
    finished_dates: [...record.daily.finished_dates, ...datesOf(won)],
    begun: datesOf(begun),
    play: (date) => leaveFor(() => playDaily(date)),
  });
}

/** @type {(games: Summary[]) => string[]} */
const datesOf = (games) => games.flatMap((game) => game.date ?? []);

/** @returns {(Summary & {on_time?: boolean})[]} The device's copy of a game stands if it is newer. */
function latestGames() {
  return (listed.token === client.token ? listed.games : []).map((game) => {
    const here = client.saved(game.id)?.game;
    return here && (here.waiting || here.updated_at >= game.updated_at) ? here : game;
  });
}

/** @param {Player} player */
function drawFigures({ random, daily, guesses }) {
  const best = bestTime(client.token);
  write("streak", daily.current_streak);
  write("best-streak", daily.best_streak);
  write("best-time", best ? stopwatch(best) : "–");
  write("guessed", guesses.made ? `${guesses.correct}/${guesses.made}` : "–");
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

/** Say it under the button that was pressed, and bring that into view. @type {(id: string, text: string) => void} */
function answer(id, text) {
  write(id, text);
  byId(id).scrollIntoView({ block: "nearest" });
}

/** Codes are in lower case, whatever a keyboard or a paste has done to them. */
function typedCode() {
  return byId("other-code")
    .value.replace(/[^0-9a-z]/gi, "")
    .toLowerCase();
}

async function checkCode() {
  const code = typedCode();
  byId("switching").hidden = true;
  if (code === client.token) return answer("code-status", "That is this device’s own code.");
  answer("code-status", "Checking…");
  const refusal = await client.checkToken(code).then(() => "", sayWhy);
  if (code !== typedCode()) return; // it has been edited meanwhile
  answer("code-status", refusal);
  if (refusal) return;
  if (!client.token) return switchCode();
  byId("switching").hidden = false;
  byId("switching").scrollIntoView({ block: "nearest" });
}

async function switchCode() {
  keepingFocus(() => {
    byId("switching").hidden = true;
  });
  const refusal = await client.useToken(typedCode()).then(() => "", sayWhy);
  if (refusal) return answer("code-status", refusal);
  byId("other-code").value = "";
  answer("code-status", "This device now shares that record, and has a new game for it.");
  newGame();
  load();
}

/** @param {unknown} error */
function sayWhy(error) {
  return hasCode(error, "unauthorized") ? "No record has that code. Check it." : explain(error);
}

async function deleteRecord() {
  const { token } = client;
  answer("delete-status", "Deleting…");
  try {
    await client.deletePlayer();
  } catch (error) {
    return answer("delete-status", explain(error));
  }
  choose(`best:${token}`, undefined);
  dialog.close();
  const text = "Your record is deleted.";
  notify("record", { text, holds: () => !current(), label: "New game", action: newGame });
}

watch(() => keepingFocus(draw));
byId("copy-code").onclick = async () => {
  byId("code").select();
  answer("copy-status", (await copy(byId("code").value)) ? "Copied." : "Copy the selected code.");
};
// No form is used, since a sandboxed frame may forbid them.
byId("switch").onclick = checkCode;
byId("other-code").onkeydown = ({ key }) => {
  if (key === "Enter") checkCode();
};
byId("other-code").oninput = () => {
  byId("switching").hidden = true; // it was for another code
  write("code-status", "");
};
byId("confirm-switch").onclick = switchCode;
byId("delete-record").onclick = deleteRecord;
