#!lua
-- Returns the id of the player who stands for an app's user, making one if there is none.
-- include prelude.lua
-- include tally.lua

local user, new_player = unpack(KEYS)
local user_id, new_player_id = unpack(ARGV)

local player_id = redis.call('GET', user)
if player_id and exists(key(PLAYER, player_id), user) then return player_id end

redis.call('HSET', new_player, 'format', PLAYER_FORMAT, 'user', user_id)
redis.call('EXPIRE', new_player, PLAYER_SECONDS)
redis.call('SET', user, new_player_id, 'EX', PLAYER_SECONDS)
return new_player_id
