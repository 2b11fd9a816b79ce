// Offers a signed-in user the record that a guest has left in this frame.

import { choose, client, forgetPlayer, open, playersName, setting, userId } from "./device.js";
import { explain, notify } from "./notice-events.js";
import { resume } from "./table.js";

/** @typedef {{name: string, streak: number}} Guest */

/** @returns {Promise<Guest | undefined>} */
export async function findGuest() {
  const user = client;
  if (!userId || !(await user.hasGuest())) return undefined;
  const guestsClient = await open();
  const guest = { name: playersName(guestsClient.token), streak: guestsClient.streak.current };
  await guestsClient.close();
  return user === client ? guest : undefined;
}

/** @param {Guest} guest */
export function describeGuest({ streak }) {
  return `A guest here has ${streak ? `a ${streak}-day streak` : "played"}. Was that you?`;
}

/** Asks each user once about each guest. */
export async function askAboutGuest() {
  const user = client;
  const guest = await findGuest();
  if (!guest) return;
  const declined = `declined:${playersName()}:${guest.name}`;
  notify("merge", {
    text: describeGuest(guest),
    label: "Add to mine",
    action: () => mergeGuest(guest),
    closeLabel: "No",
    holds: () => user === client && !setting(declined),
    onClose: () => choose(declined, true),
  });
}

/** @param {Guest} guest */
export async function mergeGuest(guest) {
  const user = client;
  const holds = () => user === client;
  notify("merge", { text: "Adding…", holds });
  try {
    const isMerged = await user.mergeGuest();
    if (!holds()) return;
    forgetPlayer(guest.name, isMerged);
    const text = isMerged ? "That record is now yours." : "That record has gone.";
    notify("merge", { text, holds });
    if (!isMerged) return;
    const play = user.plays().find(({ game }) => game.furthest > 0) ?? user.saved();
    if (play) resume(play.id);
  } catch (error) {
    const text = `Nothing was added. ${explain(error)}`;
    notify("merge", { text, holds, label: "Try again", action: () => mergeGuest(guest) });
  }
}
