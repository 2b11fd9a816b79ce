// Steps that the tests of offline play share.

import { Device, World } from "./world.js";

/** A device that has made one visit, to a service that draws its own seeds. */
export async function visited() {
  const world = new World(1, null);
  const device = new Device(world);
  const { client } = await world.run(device.open());
  const play = await world.run(client.newGame({ mode: "winnable" }));
  await world.pass(1000);
  const record = () => world.model.players.get(client.token);
  return { world, device, client, play, record };
}

export function finish(play) {
  while (play.game.status === "playing") play.turn({ guess: 7 });
  return play;
}

export async function reconnect(world, client) {
  world.isOffline = false;
  await world.run(client.flush());
}
