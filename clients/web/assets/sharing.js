// Sharing a game: through the system's share sheet, or else as text to copy.

import { client } from "./device.js";
import { byId, copy, write } from "./dom.js";
import { onTimeUntil } from "./library.js";
import { explain, notify, wasMerged } from "./notice-events.js";
import { adviseAgain } from "./notice-priority.js";
import { answer, asItIsNow, current } from "./table.js";

/** @import {Play} from "../../javascript/src/public.js" */

const SAY_WAITING_MS = 300;
const PICTURE_MS = 2000;

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("sharing"));
/**
 * Says whether the share that is under way is still wanted.
 * @type {(() => boolean) | undefined}
 */
let underWay;

export async function share() {
  const play = current();
  if (!play) return adviseAgain();
  if (underWay?.() || dialog.open) return;
  const isOffline = client.connection === "lost" && !wasMerged();
  if (isOffline) return answer({ text: "Sharing needs a connection." });
  const isUnchanged = asItIsNow();
  let isWaiting = true;
  const isWanted = () => underWay === isWanted && isUnchanged();
  underWay = isWanted;
  setTimeout(sayWaiting, SAY_WAITING_MS, () => isWaiting && isWanted());
  try {
    const { text, files, shown } = await prepare(play);
    isWaiting = false;
    if (!isWanted()) return;
    notify("answer");
    if (!(await throughSheet(files.length ? { text, files } : { text }))) offer(text, shown);
  } catch (error) {
    if (isWanted()) answer({ text: `Nothing was shared. ${explain(error)}` });
  } finally {
    if (underWay === isWanted) underWay = undefined;
  }
}

/** @param {() => boolean} holds */
function sayWaiting(holds) {
  const cancel = () => {
    underWay = undefined;
    notify("answer");
  };
  if (holds())
    notify("answer", { text: "Waiting for the service to share…", holds, onClose: cancel });
}

export async function copyLink() {
  const play = current();
  const link = play && linkTo(play);
  if (!link) return;
  if (!(await copy(link))) return offer(link);
  write("copy-link", "Copied");
  setTimeout(() => write("copy-link", "Copy link"), 2000);
}

/** @param {Play} play */
async function prepare(play) {
  const { text, alt, picture } = await play.share();
  const link = linkTo(play);
  const shown = isASpoiler(play) ? undefined : { picture, alt };
  const files = shown ? await asFiles(picture) : [];
  return { text: link ? `${text}\n${link}` : text, files, shown };
}

/**
 * A link to this page that deals the same cards. A whole deck has none.
 * @param {Play} play
 */
function linkTo({ game, deal }) {
  if (!deal?.seed) return undefined;
  const fields = game.date ? { daily: game.date } : deal;
  const link = new URL(location.href);
  link.search = String(new URLSearchParams(/** @type {Record<string, string>} */ (fields)));
  link.hash = "";
  return link.href;
}

/**
 * Whether the play has the cards of a daily that is still open somewhere.
 * @param {Play} play
 */
function isASpoiler({ deal }) {
  const date = deal?.seed?.match(/^daily:(.*)/)?.[1];
  return date !== undefined && client.now() < onTimeUntil(date);
}

/**
 * Resolves to no files if the browser cannot share one, or the picture is slow to come.
 * @param {string} picture
 */
async function asFiles(picture) {
  if (!navigator.canShare) return [];
  const controller = new AbortController();
  setTimeout(() => controller.abort(), PICTURE_MS); // Safari 15 has no AbortSignal.timeout
  try {
    const reply = await fetch(picture, { signal: controller.signal });
    const files = [new File([await reply.blob()], "clock-solitaire.png", { type: "image/png" })];
    return reply.ok && navigator.canShare({ files }) ? files : [];
  } catch {
    return [];
  }
}

/**
 * Resolves to false if there is no share sheet, or the browser will not open it.
 * @param {ShareData} shared
 */
async function throughSheet(shared) {
  try {
    await navigator.share(shared);
    return true;
  } catch (error) {
    return error instanceof DOMException && error.name === "AbortError"; // the player closed it
  }
}

/** @type {(text: string, shown?: {picture: string, alt: string}) => void} */
function offer(text, shown) {
  // A new element, since the old one would go on showing its picture until the next had loaded.
  const image = document.createElement("img");
  Object.assign(image, { id: "shared-picture", width: 800, height: 800, hidden: !shown });
  if (shown) Object.assign(image, { src: shown.picture, alt: shown.alt });
  byId("shared-picture").replaceWith(image);
  Object.assign(byId("shared-text"), { value: text, rows: text.split("\n").length + 2 });
  write("shared-status", "");
  byId("copy-shared").onclick = async () => {
    byId("shared-text").select();
    write("shared-status", (await copy(text)) ? "Copied." : "Copy the selected text.");
  };
  dialog.showModal();
}
