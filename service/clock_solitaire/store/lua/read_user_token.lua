#!lua flags=no-writes
-- Returns a user token's player id, key digest, expiry time and user id, or why it has ended.
-- include prelude.lua
-- include tally.lua

local record = redis.call('GET', KEYS[1])
if not record then return 'unknown' end
local format, player_id, key_digest, expires_at, generation =
  record:match('^(%d+) (%w+) (%S+) (%d+) (%d+)$')
if format ~= TOKEN_FORMAT then unreadable() end

local player = key(PLAYER, player_id)
if not exists(player, KEYS[1]) then
  return exists(key(DELETED, player_id), KEYS[1]) and 'deleted' or 'unknown'
end
if is_stale_user_mapping(player, player_id) then return 'unknown' end
if count_of(player, 'token_generation') ~= tonumber(generation) then return 'unknown' end
return { player_id, key_digest, expires_at, redis.call('HGET', player, 'user') }
