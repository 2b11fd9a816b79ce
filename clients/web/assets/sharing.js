// Sharing a game: through the system's share sheet, or else as text to copy.

import { byId, copy, write } from "./dom.js";
import { explain, notify, troubled } from "./notice.js";
import { send } from "./outbox.js";
import { Play } from "./play.js";
import { api } from "./player.js";
import { linkTo } from "./screen.js";
import { current } from "./table.js";

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("sharing"));

export async function share() {
  const id = current()?.game.id;
  if (!id) return;
  await send(id); // so that the service tells of the game as it is here
  if (Play.load(id)?.waiting) {
    return notify({ text: "You can share once your moves have caught up.", holds: troubled });
  }
  try {
    const shared = await api.share(id);
    const query = shared.replay?.replace(/^[^?]*/, "");
    const link = query ? location.origin + location.pathname + query : "";
    const text = [shared.text, link].filter(Boolean).join("\n");
    const picture = new URL(shared.picture, new URL(api.url, location.href)).href;
    if (!(await throughSheet(text))) offer(text, { src: picture, alt: shared.alt });
  } catch (error) {
    notify({ text: explain(error), holds: troubled });
  }
}

export async function copyLink() {
  const game = current()?.game;
  if (!game) return;
  if (!(await copy(linkTo(game)))) return offer(linkTo(game));
  write("copy-link", "Copied");
  setTimeout(() => write("copy-link", "Copy link"), 2000);
}

/** False if there is no sheet, or the browser will not open it. @param {string} text */
async function throughSheet(text) {
  try {
    await navigator.share({ text });
    return true;
  } catch (error) {
    return error instanceof DOMException && error.name === "AbortError"; // the player closed it
  }
}

/** @type {(text: string, picture?: {src: string, alt: string}) => void} */
function offer(text, picture) {
  Object.assign(byId("shared-picture"), picture, { hidden: !picture });
  Object.assign(byId("shared-text"), { value: text, rows: text.split("\n").length + 2 });
  write("shared-status", "");
  byId("copy-shared").onclick = async () => {
    byId("shared-text").select();
    write("shared-status", (await copy(text)) ? "Copied." : "Copy the selected text.");
  };
  dialog.showModal();
}
