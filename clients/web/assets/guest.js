// Offers a signed-in user the record that a guest has left in this frame.

import { openClient } from "../../javascript/src/client.js";
import { client } from "./device.js";
import { counted } from "./dom.js";
import { explain, notify } from "./notice.js";
import { resume } from "./table.js";

export async function offerMerge() {
  const guest = await openClient({ url: client.url });
  const { record, undelivered } = guest;
  const finished = record ? record.random.played + record.winnable.played + record.daily.played : 0;
  const hasPlayed = guest.token && (finished || undelivered || guest.saved()?.game.can_undo);
  await guest.close();
  if (!hasPlayed) return;
  const days = record?.daily.current_streak || record?.daily.at_stake?.streak;
  const what = days ? `a streak of ${counted(days, "day")}` : "games";
  notify("merge", {
    text: `A guest on this device has ${what}. Was that you?`,
    label: "Add to mine",
    action: merge,
  });
}

async function merge() {
  notify("merge", { text: "Adding…" });
  try {
    const isMerged = await client.mergeGuest();
    notify("merge", { text: isMerged ? "That record is now yours." : "That record has gone." });
    const play = isMerged && client.saved();
    if (play) resume(play.id);
  } catch (error) {
    notify("merge", {
      text: `Nothing was added. ${explain(error)}`,
      label: "Try again",
      action: merge,
    });
  }
}
