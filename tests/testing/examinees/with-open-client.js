// The JavaScript client, playing until its game has gone.

import { openClient } from "../../../clients/javascript/src/client.js";

const client = await openClient({ url: process.env.CLOCK_URL });
const play = await client.daily();
for (let tap = 0; !play.gone; tap++) {
  if (tap === 1) play.undo();
  else play.turn();
  await client.flush();
}
await client.close();
