// The entry of a React Native bundle, around the guide's `native.js`.

import { opening } from "./native.js";

opening.then(async (client) => {
  const play = await client.newGame();
  await play.turn();
  await client.flush();
  console.log(`Version ${play.game.version}`, client.storageTrouble);
  await client.close();
});
