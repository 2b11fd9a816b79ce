#!lua
-- Store a user token's record. Returns false if the user no longer has this player.
-- include prelude.lua
-- include tally.lua

local token, player = unpack(KEYS)
local player_id, key_digest, expires_at, seconds = unpack(ARGV)
if not player_exists(player) or is_stale_user_mapping(player, player_id) then return false end

local generation = count_of(player, 'token_generation')
local record = table.concat({ TOKEN_FORMAT, player_id, key_digest, expires_at, generation }, ' ')
redis.call('SET', token, record, 'EX', seconds)
return true
