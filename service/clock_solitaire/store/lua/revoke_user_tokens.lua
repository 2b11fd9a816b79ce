#!lua flags=allow-oom
-- Revoke every token of the user in KEYS.
-- include prelude.lua
-- include tally.lua

local player_id = redis.call('GET', KEYS[1])
local player = player_id and key(PLAYER, player_id)
if player and exists(player, KEYS[1]) and player_exists(player) then
  redis.call('HSET', player, 'token_generation', count_of(player, 'token_generation') + 1)
end
