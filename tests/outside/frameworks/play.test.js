import { openClient } from "clock-solitaire-client";

test("the package loads and plays under Jest", async () => {
  const client = await openClient({ url: process.env.SERVICE_URL });
  const play = await client.newGame({ seed: "clock" });
  play.turn();
  expect(play.game.last_move.card).toBe("TH");
  expect(await client.close()).toBe(true);
});
