#!lua
-- Add a guest's results to a player, apart from those that the note says were added before.
-- Returns 'added', or why not.
-- include prelude.lua
-- include tally.lua
-- include guest.lua

local player, note = unpack(KEYS)
local player_id, guest_id = unpack(ARGV)
local counts, runs, pages, guests_seeds = unpack(cjson.decode(ARGV[3]))
local gives_way = ARGV[4] == '1'
if not player_exists(player) then return 'unauthorized' end
local noted = redis.call('GET', note)
if gives_way and not noted and redis.call('HGET', player, 'merging_into') then return 'refused' end

local players_keys = keys_of(player_id)
local seeds = read_seeds(player_id)
local united = { seeds }
for at = 1, #guests_seeds, DIGEST_SIZE do
  local digest = guests_seeds:sub(at, at + DIGEST_SIZE - 1)
  if not has_digest(seeds, digest) then united[#united + 1] = digest end
end

local added = noted and cjson.decode(noted) or {}
local changes = { 'longest_losing_run', math.max(runs[2], count_of(player, 'longest_losing_run')) }
local function set(field, value)
  changes[#changes + 1] = field
  changes[#changes + 1] = value
end
set('guest:' .. guest_id, 1)
if count_of(player, 'random_played') == 0 then set('losing_run', runs[1]) end
for index, field in ipairs(COUNTS) do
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
local seconds_left = math.ceil(redis.call('PTTL', player) / 1000)
keep_player(players_keys, seconds_left)
if #united > 1 then write_seeds(player_id, table.concat(united), seconds_left) end
redis.call('SET', note, cjson.encode(added), 'EX', PLAYER_SECONDS)
return 'added'
