// Plays through a client generated from the OpenAPI document. The test writes schema.ts.

import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { paths } from "./schema.js";

const api = createClient<paths>({ baseUrl: process.argv[2] });

const player = await api.POST("/v1/players");
assert(player.data);
const headers = { Authorization: `Bearer ${player.data.token}` };

let { data: game } = await api.POST("/v1/games", { body: { mode: "winnable" }, headers });
assert(game);
const path = { game_id: game.id };
while (game?.status === "playing") {
  const header: { "If-Match": string } = { "If-Match": `"${game.version}"` };
  game = (await api.POST("/v1/games/{game_id}/turn", { params: { path, header } })).data;
}

const { error } = await api.POST("/v1/games/{game_id}/turn", { params: { path } });
const record = await api.GET("/v1/players/me", { headers });
const listed = await api.GET("/v1/players/me/games", { headers });
const deleted = await api.DELETE("/v1/players/me", { headers });
const facts: unknown[] = [game?.status, game?.last_move?.number, error?.code];
facts.push(record.data?.winnable.played, listed.data?.games.length, deleted.response.status);
console.log(facts.join(" "));
