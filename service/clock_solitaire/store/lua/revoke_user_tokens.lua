#!lua flags=allow-oom
-- Revoke the token in KEYS or, if the argument is 'all', every token of the user in KEYS.
-- include prelude.lua
-- include tally.lua

write_again(KEYS[1])
if ARGV[1] ~= 'all' then return redis.call('DEL', KEYS[1]) end

local player_id = redis.call('GET', KEYS[1])
local player = player_id and key(PLAYER, player_id)
if player and exists(player, KEYS[1]) and player_exists(player) then
  redis.call('HSET', player, 'token_generation', count_of(player, 'token_generation') + 1)
end
