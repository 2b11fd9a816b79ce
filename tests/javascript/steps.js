// Steps that the tests of offline play share.

import { Device, World } from "./world.js";

export const DAY_MS = 86_400_000;

/** A device that has made one visit, to a service that draws its own seeds. */
export async function visited({ user, world = new World(1, null) } = {}) {
  const device = new Device(world);
  const client = await device.client({ user });
  const play = await world.run(client.newGame({ mode: "winnable" }));
  await world.pass(1000);
  const record = () => world.model.players.get(user ?? client.token);
  return { world, device, client, play, record };
}

export function finish(play) {
  while (play.game.status === "playing") play.turn({ guess: 7 });
  return play;
}

/** Wins that many dailies, one on each day, and ends on the last of those days. */
export async function winDailies(world, client, count) {
  for (let day = 0; day < count; day++) {
    if (day > 0) world.sleep(DAY_MS);
    finish(await world.run(client.daily()));
    if (!world.isOffline) await world.run(client.flush());
  }
}

export async function reconnect(world, client) {
  world.isOffline = false;
  await world.run(client.flush());
}

export async function catchUp(world, client) {
  await world.run(client.refresh());
  await world.run(client.flush());
}

export const onTimeDates = (record) => Object.values(record.dailies).filter(Boolean).length;
