import { openClient } from "clock-solitaire-client";
import { lostOnMove20 } from "./local.js";
import { afterLogin } from "./login.js";

test("a user signs in", async () => {
  const url = process.env.SERVICE_URL;
  const headers = { "Clock-Key": "test_jest", "Clock-User": "42" };
  const getToken = async () =>
    (await (await fetch(`${url}/v1/players/me/tokens`, { method: "POST", headers })).json()).token;
  const client = await afterLogin(url, "42", getToken);
  expect((await client.daily()).game.mode).toBe("daily");
  await client.close();
});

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
