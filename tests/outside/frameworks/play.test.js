import { openClient } from "clock-solitaire-client";
import { lostOnMove20 } from "./local.js";

test("a local play needs no service", () => {
  expect(lostOnMove20.upcoming).toHaveLength(20);
});

test("the package loads and plays under Jest", async () => {
  const client = await openClient({ url: process.env.SERVICE_URL });
  const play = await client.newGame({ seed: "clock" });
  play.turn();
  expect(play.game.last_move.card).toBe("TH");
  expect(await client.close()).toBe(true);
});
