// Plays through a client generated from the OpenAPI document, and prints what it saw.

import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { paths } from "./schema.js";

const api = createClient<paths>({ baseUrl: process.argv[2] });
const say = (...facts: unknown[]) => console.log(facts.join(" "));

const { data: game } = await api.POST("/v1/games", { body: { mode: "winnable" } });
assert(game);
say((await api.POST("/v1/games")).data?.mode, game.mode);

const turn = (key: string) =>
  api.POST("/v1/games/{game_id}/turn", {
    params: { path: { game_id: game.id }, header: { "If-Match": '"0"', "Idempotency-Key": key } },
  });
say((await turn("tap")).data?.move_count, (await turn("tap")).data?.move_count);
const { error } = await turn("stale");
say(error?.code, error?.game?.version);

const headers = { "Clock-Key": "test_typescript", "Clock-User": "1" };
const query = { upcoming: true };
const { data: daily } = await api.POST("/v1/daily/games", { headers, params: { query } });
assert(daily?.upcoming);
const end = await api.POST("/v1/games/{game_id}/turn", {
  params: { path: { game_id: daily.id } },
  body: { count: daily.upcoming.length },
});
say(end.data?.status, (await api.GET("/v1/players/me", { headers })).data?.daily.current_streak);
