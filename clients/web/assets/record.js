// The player's record: the tally under the controls, and the dialog that shows it all.

import { ClockApi } from "./api.js";
import { showCalendar } from "./calendar.js";
import { byId, copy, html, write } from "./dom.js";
import { explain } from "./notice.js";
import { api, hasCode, inZone, setToken } from "./player.js";
import { onDevice } from "./saved.js";
import { counted, gameName, stopwatch } from "./words.js";

/**
 * @import {Player, Summary} from "./api.js"
 * @typedef {{playDaily: (date: string) => void, resume: (id: string) => void,
 *   deleted: () => void}} Actions
 */

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("record"));

export async function showTally() {
  const player = api.token ? await inZone(api.getPlayer) : undefined;
  const { played = 0, won = 0, expected_wins = 0 } = player?.random ?? {};
  const best = onDevice.get("best");
  const facts = [
    played && `Won ${won}/${played} classic (1 in 13: ${expected_wins.toFixed(1)})`,
    best && `Best time ${stopwatch(best)}`,
  ];
  write("tally", facts.filter(Boolean).join(" · "));
}

/** @param {Actions} actions */
export function openRecord(actions) {
  byId("copy-code").onclick = async () => {
    byId("code").select();
    write("code-status", (await copy(byId("code").value)) ? "Copied." : "Copy the selected code.");
  };
  byId("adopt").onsubmit = (event) => {
    event.preventDefault();
    adopt(byId("other-code").value.replace(/[^!-~]/g, ""), actions);
  };
  byId("delete-record").onclick = () => deleteRecord(actions);
  byId("deleting").removeAttribute("open");
  write("code-status", "");
  dialog.showModal();
  load(actions);
}

/** @param {Actions} actions */
async function load(actions) {
  const noRecord = "Your record begins with your next game.";
  byId("code").value = api.token ?? "";
  byId("record-body").hidden = true;
  write("record-status", api.token ? "Loading…" : noRecord);
  if (!api.token) return;
  try {
    const [player, daily, { games }] = await Promise.all([
      inZone(api.getPlayer),
      inZone(api.getDaily),
      api.listPlayerGames(),
    ]);
    showFigures(player);
    showUnfinished(games, actions);
    showCalendar(daily.date.slice(0, 7), {
      today: daily.date,
      finished: player.daily.finished_dates,
      play(date) {
        dialog.close();
        actions.playDaily(date);
      },
    });
    write("record-status", "");
    byId("record-body").hidden = false;
  } catch (error) {
    write("record-status", hasCode(error, "unauthorized") ? noRecord : explain(error));
  }
}

/** @param {Player} player */
function showFigures({ random, daily, guesses }) {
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

/** @type {(games: Summary[], actions: Actions) => void} */
function showUnfinished(games, actions) {
  const begun = games.filter((game) => game.status === "playing" && game.move_count > 0);
  const rows = begun.slice(0, 3).map((game) => {
    const button = html("button", "", `${gameName(game)} · ${counted(game.move_count, "move")}`);
    button.onclick = () => {
      dialog.close();
      actions.resume(game.id);
    };
    return html("li", "", button);
  });
  byId("unfinished-games").replaceChildren(...rows);
  byId("unfinished").hidden = rows.length === 0;
}

/** @type {(token: string, actions: Actions) => Promise<void>} */
async function adopt(token, actions) {
  try {
    // Tried on the side, so that a mistyped code does not cost this device its own.
    await Object.assign(new ClockApi(api.url), { token }).listPlayerGames();
    setToken(token);
    byId("other-code").value = "";
    write("code-status", "This device now shares that record.");
    await Promise.all([load(actions), showTally()]);
  } catch (error) {
    const unknown = hasCode(error, "unauthorized");
    write("code-status", unknown ? "No record has that code. Check it." : explain(error));
  }
}

/** @param {Actions} actions */
async function deleteRecord(actions) {
  try {
    await api.deletePlayer();
  } catch (error) {
    // A retry finds the record already gone.
    if (!hasCode(error, "unauthorized")) return write("code-status", explain(error));
  }
  setToken(undefined);
  onDevice.set("best", undefined);
  dialog.close();
  showTally();
  actions.deleted();
}
