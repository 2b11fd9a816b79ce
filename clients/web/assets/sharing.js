// Sharing a game: through the system's share sheet, or else as text to copy.

import { adviseAgain } from "./advice.js";
import { client, today } from "./device.js";
import { byId, copy, write } from "./dom.js";
import { explain, notify, troubled } from "./notice.js";
import { current } from "./table.js";

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("sharing"));

export async function share() {
  const date = current()?.game.date;
  const shared = await ask();
  if (!shared) return;
  const text = shared.link ? `${shared.text}\n${shared.link}` : shared.text;
  const isASpoiler = date !== undefined && date >= (today()?.date ?? "");
  const files = isASpoiler ? [] : await asFiles(shared.picture);
  if (!(await throughSheet(files.length ? { text, files } : { text }))) offer(text, shared);
}

export async function copyLink() {
  const link = (await ask())?.link;
  if (!link) return;
  if (!(await copy(link))) return offer(link);
  write("copy-link", "Copied");
  setTimeout(() => write("copy-link", "Copy link"), 2000);
}

/** The service's words and picture, and its link to the deal, made to lead to this page. */
async function ask() {
  const play = current();
  notify("share");
  if (!play) return adviseAgain();
  if (client.connection === "lost") {
    return notify("share", { text: "Sharing needs a connection.", holds: troubled });
  }
  try {
    const { text, alt, picture, replay } = await play.share();
    const link = replay && new URL(new URL(replay).search, location.href).href;
    return { text, alt, link, picture };
  } catch (error) {
    if (!play.gone) notify("share", { text: `Nothing was shared. ${explain(error)}` });
  }
}

/** None where the browser takes no file, or the picture cannot be had. @param {string} picture */
async function asFiles(picture) {
  if (!navigator.canShare) return [];
  try {
    const answer = await fetch(picture);
    const files = [new File([await answer.blob()], "clock-solitaire.png", { type: "image/png" })];
    return answer.ok && navigator.canShare({ files }) ? files : [];
  } catch {
    return [];
  }
}

/** False if there is no sheet, or the browser will not open it. @param {ShareData} shared */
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
