// The JavaScript client, playing the daily. It deals the daily again once that has expired.

import { openClient } from "../../../clients/javascript/src/client.js";

const client = await openClient({ url: process.env.CLOCK_URL });
const play = await client.daily();
for (let tap = 0; play.game.status === "playing"; tap++) {
  if (tap === 1) play.undo();
  else play.turn();
  await client.flush();
}
await client.close();
