// The dialog that shows the player's record, and carries it to another device.

import { ClockApi } from "./api.js";
import { drawCalendar, forgetMonth } from "./calendar.js";
import { byId, copy, html, write } from "./dom.js";
import { explain, troubled } from "./notice.js";
import { Play } from "./play.js";
import { api, forgetPlayer, hasCode, record, refreshRecord, token } from "./player.js";
import { changed, onDevice, watch } from "./saved.js";
import { newGame, offerNewGame, playDaily, resume } from "./table.js";
import { counted, gameName, stopwatch } from "./words.js";

/** @import {Player, Summary} from "./api.js" */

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
  const asked = token();
  refreshRecord();
  // If this fails, so does that, which says why.
  const answer = asked ? await api.listPlayerGames().catch(() => undefined) : undefined;
  if (answer) listed = { token: asked, games: answer.games };
  changed();
}

function draw() {
  if (!dialog.open) return;
  const player = record();
  const daily = onDevice.get("today");
  const waiting = token() ? "Loading…" : "There is no record yet. It begins with your next game.";
  if (troubled()) write("record-status", `${troubled()} This may be out of date.`);
  else write("record-status", player ? "" : waiting);
  byId("record-body").hidden = !(player && daily);
  byId("own-code").hidden = !token();
  byId("deleting").hidden = !token();
  if (byId("code").value !== token()) byId("code").value = token() ?? "";

  // Buttons are made anew only when they must be, so that they keep the focus.
  const begun = begunGames();
  const facts = JSON.stringify([player, daily?.date, begun, onDevice.get("best")]);
  if (!player || !daily || facts === drawn) return;
  drawn = facts;
  drawFigures(player);
  drawBegun(begun);
  drawCalendar({
    today: daily.date,
    ...player.daily,
    begun: begun.flatMap((game) => game.date ?? []),
    play: (date) => leaveFor(() => playDaily(date)),
  });
}

/** As this device has them, where it is ahead of the service. */
function begunGames() {
  const games = (listed.token === token() ? listed.games : []).map((game) => {
    const play = Play.load(game.id);
    const ahead = play && (play.waiting || play.game.updated_at >= game.updated_at);
    return ahead ? { ...game, status: play.status, move_count: play.position } : game;
  });
  return games.filter((game) => game.status === "playing" && game.move_count > 0);
}

/** @param {Player} player */
function drawFigures({ random, daily, guesses }) {
  const best = onDevice.get("best");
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
    const button = html("button", "", `${gameName(game)} · ${counted(game.move_count, "move")}`);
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

/** @param {string} code */
async function checkCode(code) {
  byId("switching").hidden = true;
  if (code === token()) return answer("code-status", "That is this device’s own code.");
  answer("code-status", "Checking…");
  try {
    // Tried on the side, so that a mistyped code does not cost this device its own.
    const onSlow = () => answer("code-status", "The service is slow to answer. Still checking…");
    await Object.assign(new ClockApi(api.url), { token: code || "?", onSlow }).listPlayerGames();
  } catch (error) {
    const unknown = hasCode(error, "unauthorized");
    return answer("code-status", unknown ? "No record has that code. Check it." : explain(error));
  }
  if (!token()) return switchTo(code);
  write("code-status", "");
  byId("confirm-switch").onclick = () => switchTo(code);
  byId("switching").hidden = false;
  byId("switching").scrollIntoView({ block: "nearest" });
}

/** @param {string} code */
function switchTo(code) {
  byId("switching").hidden = true;
  byId("other-code").value = "";
  onDevice.set("token", code); // which takes the old code's game off the table
  answer("code-status", "This device now shares that record, and has a new game for it.");
  newGame();
  load();
}

async function deleteRecord() {
  const doomed = token();
  answer("delete-status", "Deleting…");
  try {
    await api.deletePlayer();
  } catch (error) {
    // A retry finds the record already gone.
    if (!hasCode(error, "unauthorized")) return answer("delete-status", explain(error));
  }
  for (const play of Play.all()) if (play.state.owner === doomed) play.forget();
  for (const name of ["best", "game"]) onDevice.set(name, undefined);
  forgetPlayer(doomed);
  leaveFor(() => offerNewGame("Your record is deleted."));
}

watch(draw);
byId("copy-code").onclick = async () => {
  byId("code").select();
  answer("copy-status", (await copy(byId("code").value)) ? "Copied." : "Copy the selected code.");
};
byId("adopt").onsubmit = (event) => {
  event.preventDefault();
  checkCode(byId("other-code").value.replace(/[^!-~]/g, ""));
};
byId("delete-record").onclick = deleteRecord;
