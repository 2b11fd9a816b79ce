#!lua flags=no-writes
-- Returns a player's latest games, newest first, as { ids, records }. False for no such player.
-- include prelude.lua
-- include tally.lua

local player = KEYS[1]
if not player_exists(player) then return false end

local created = count_of(player, 'games_created')
local fields = {}
for number = created, math.max(1, created - LISTED_GAMES + 1), -1 do
  fields[#fields + 1] = 'game:' .. number % LISTED_GAMES
end
if #fields == 0 then return { {}, {} } end

local ids = redis.call('HMGET', player, unpack(fields))
local keys = {}
for place, id in ipairs(ids) do keys[place] = key(GAME, id or unreadable()) end
-- With a present key among them, Redis refuses the read while a Cluster slot is moving.
keys[#keys + 1] = player
local records = redis.call('MGET', unpack(keys))
records[#keys] = nil
return { ids, records }
