#!lua flags=allow-oom
-- Delete a player. Returns false if there is no such player.
-- KEYS has the player whose id is given. If a user's id is given instead, it has that user.
-- include prelude.lua
-- include tally.lua
-- include deletion.lua

local player_id, user_id, now = unpack(ARGV)
if user_id ~= '' then player_id = redis.call('GET', KEYS[1]) end
local player = player_id and key(PLAYER, player_id)
local is_there = player and exists(player, KEYS[1]) and player_exists(player)
if user_id == '' then user_id = is_there and redis.call('HGET', player, 'user') end

-- A user with no player gets a note too, since a device may hold what a restore has lost.
local users_note = user_id and key(DELETED, user_id)
local deleted_before = users_note and redis.call('MGET', users_note, KEYS[1])[1]
if is_there then delete_player(player_id, key(DELETED, player_id), now) end
if users_note then
  -- Each deletion has a later time than the last, so that a device can tell them apart.
  local deleted_at = math.max(tonumber(now), tonumber(deleted_before or 0) + 1)
  redis.call('SET', users_note, deleted_at, 'EX', PLAYER_SECONDS)
end
return is_there
