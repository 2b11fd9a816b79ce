// Notices that follow from how things stand, and not from one event. The most pressing is shown.

import { changed, choose, client, setting, streak, today } from "./device.js";
import { byId, counted, timeOfDay } from "./dom.js";
import { troubled } from "./notice.js";
import { current, isDealing, newGame, onTable, playDaily } from "./table.js";

/** @import {Notice} from "./notice.js" */

const STORAGE_TROUBLES = {
  unsaved: "This browser is not saving your game. It lasts only while this page is open.",
  damaged: "Something that this browser had saved was damaged, and is lost.",
};

/** @type {Set<() => Notice | undefined>} Each stays closed until it has stopped being true. */
const closed = new Set();

/** @returns {Notice | undefined} */
export function advice() {
  const all = [gone, overtaken, connection, storage, stake, safekeeping];
  for (const advise of all) if (!advise()) closed.delete(advise);
  const first = all.find((advise) => !closed.has(advise) && advise());
  const notice = first?.();
  if (!first || !notice) return undefined;
  const close = () => {
    closed.add(first);
    changed();
  };
  return { onClose: close, ...notice };
}

/** For when the player asks for something that a closed notice would explain. */
export function adviseAgain() {
  closed.clear();
  changed();
}

/** @returns {Notice | undefined} */
function gone() {
  if (!onTable()?.gone || isDealing()) return;
  return { text: "This game has expired or was deleted.", label: "New game", action: newGame };
}

function overtaken() {
  if (!current()?.overtaken) return;
  return { text: "This game had gone further on another device. You are now up to date." };
}

function connection() {
  if (!troubled()) return;
  return { text: `${troubled()} ${current() ? "Play on: your moves will catch up." : ""}` };
}

function storage() {
  const trouble = client.storageTrouble;
  return trouble ? { text: STORAGE_TROUBLES[trouble] } : undefined;
}

/** @returns {Notice | undefined} */
function stake() {
  const stake = client.record?.daily.at_stake;
  const date = today()?.date;
  if (client.undelivered > 0) return; // the record does not know of the latest dailies yet
  if (!stake || !date || stake.date === current()?.game.date || isDealing()) return;
  if (stake.deal_by && Date.parse(stake.deal_by) <= client.now()) return;
  const isToday = stake.date === date;
  const what = `${stake.deal_by ? "Play" : "Finish"} ${isToday ? "today’s" : "yesterday’s"} daily`;
  const when = stake.deal_by && !isToday ? ` by ${timeOfDay(stake.deal_by, client.now())}` : "";
  const text = `${what}${when} to keep your ${counted(stake.streak, "day")}.`;
  return { text, label: "Play it", action: () => playDaily(stake.date) };
}

/** Safari deletes a site's storage after a week with no visit. @returns {Notice | undefined} */
function safekeeping() {
  if (
    !streak() ||
    !client.token ||
    setting("advised") ||
    matchMedia("(display-mode: standalone)").matches
  )
    return;
  const onClose = () => choose("advised", true);
  const action = () => {
    onClose();
    byId("show-record").click();
  };
  const text = "To keep your streak safe, install this page or save your code.";
  return { text, label: "My code", action, onClose };
}
