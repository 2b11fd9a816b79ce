#!lua
-- Add a guest's results to a player, apart from those that the note says were added before.
-- Returns 'added', or why not.
-- include prelude.lua
-- include tally.lua
-- include guest.lua

local player, note = unpack(KEYS)
local counts, runs, pages = unpack(cjson.decode(ARGV[1]))
if not player_exists(player) then return 'unauthorized' end
local noted = redis.call('GET', note)
-- Two players who merged into each other at once would both be deleted.
if not noted and redis.call('HGET', player, 'merging_into') then return 'refused' end

local user = user_key(player)
local added = noted and cjson.decode(noted) or {}
local changes = { 'longest_losing_run', math.max(runs[2], count_of(player, 'longest_losing_run')) }
local function set(field, value)
  changes[#changes + 1] = field
  changes[#changes + 1] = value
end
if count_of(player, 'random_played') == 0 then set('losing_run', runs[1]) end
for index, field in ipairs(ADDED) do
  local before = added[index] or 0
  added[index] = math.max(before, counts[index])
  set(field, count_of(player, field) + added[index] - before)
end

redis.call('HSET', player, unpack(changes))
for _, page in ipairs(pages) do
  local number, marks = unpack(page)
  for at, mark in marks:gmatch('()([LS])') do
    mark_day(player, number * DAYS_A_PAGE + at - 1, mark == 'S')
  end
end
keep_player(player, user, math.ceil(redis.call('PTTL', player) / 1000))
redis.call('SET', note, cjson.encode(added), 'EX', PLAYER_SECONDS)
return 'added'
