#!lua flags=no-writes
-- Returns a user token's player id, key digest and expiry time, or false if the token has ended.
-- include prelude.lua
-- include tally.lua

local record = redis.call('GET', KEYS[1])
if not record then return false end
local format, player_id, key_digest, expires_at, generation =
  record:match('^(%d+) (%w+) (%S+) (%d+) (%d+)$')
if format ~= TOKEN_FORMAT then unreadable() end

local player = key(PLAYER, player_id)
if not exists(player, KEYS[1]) or is_stale_user_mapping(player, player_id) then return false end
if count_of(player, 'token_generation') ~= tonumber(generation) then return false end
return { player_id, key_digest, expires_at }
