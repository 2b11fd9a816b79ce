#!lua flags=no-writes
-- Returns a player's fields, and their game for each day in ARGV as { id, record } or false.
-- KEYS has the player or, if the first argument says so, a user. False for no such player.
-- include prelude.lua
-- include tally.lua

local is_user = ARGV[1] == 'user'
local player_id = is_user and redis.call('GET', KEYS[1]) or ARGV[2]
local player = key(PLAYER, player_id)
if player_id == '' or not exists(player, KEYS[1]) then return false end

local games = {}
for _, day in ipairs({ unpack(ARGV, 3) }) do
  local game_id, record = daily_game(player_id, day)
  games[#games + 1] = game_id and { game_id, record } or false
end
return { redis.call('HGETALL', player), games }
