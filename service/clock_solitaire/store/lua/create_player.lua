#!lua
-- Make an empty player. Returns 'created', 'found', or 'refused' after a deletion or a merge.
-- include prelude.lua
-- include tally.lua

local player, seeds, deleted, merged = unpack(KEYS)
if redis.call('EXISTS', deleted, merged) > 0 then return 'refused' end
if player_exists(player) then return 'found' end

redis.call('HSET', player, 'format', PLAYER_FORMAT)
redis.call('EXPIRE', player, PLAYER_SECONDS)
redis.call('DEL', seeds) -- they may have outlived an evicted player
return 'created'
