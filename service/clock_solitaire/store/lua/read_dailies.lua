#!lua flags=no-writes
-- Returns a player's fields, and their game for each day in ARGV as { id, record } or false.
-- KEYS has the player or, if the first argument says so, a user. False for no such player.
-- A user's fields are only the pages of those days, and of the runs around the last of them.
-- include prelude.lua
-- include tally.lua

local is_user = ARGV[1] == 'user'
local player_id = is_user and redis.call('GET', KEYS[1]) or ARGV[2]
local player = key(PLAYER, player_id)
if player_id == '' or not exists(player, KEYS[1]) then return false end

local days = { unpack(ARGV, 3) }

local function pages_around_days()
  local fields = { 'format', redis.call('HGET', player, 'format') or '' }
  -- Returns whether every day of the page, up to this one, is part of a streak.
  local function add_page(day)
    local field, page, at = page_of(player, day)
    fields[#fields + 1] = field
    fields[#fields + 1] = page
    return not page:sub(1, at):find('[^S]')
  end
  for _, day in ipairs(days) do add_page(day) end
  add_page(days[#days] + 2) -- further east, later dates are open already
  local day = days[#days] - 2
  while add_page(day) do day = day - day % DAYS_A_PAGE - 1 end
  return fields
end

local games = {}
for _, day in ipairs(days) do
  local game_id, record = daily_game(player_id, day)
  games[#games + 1] = game_id and { game_id, record } or false
end
return { is_user and pages_around_days() or redis.call('HGETALL', player), games }
