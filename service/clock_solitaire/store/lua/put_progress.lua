#!lua flags=allow-oom
-- Take a device's copy of a game, if it is ahead of the stored copy. This runs even while Redis is
-- full, so that games in progress go on. Returns a verdict and, if there is a game, its record.
-- include prelude.lua
-- include tally.lua
-- include playing.lua

local game_key = KEYS[1]
local move_count = tonumber(ARGV[1])
local furthest = tonumber(ARGV[2])
local version = tonumber(ARGV[3])
local elapsed = tonumber(ARGV[4])
local guesses = ARGV[5]
local now = tonumber(ARGV[6])
local ttl = tonumber(ARGV[7])

local function is_ahead_of(game)
  if furthest ~= game.furthest then return furthest > game.furthest end
  if version ~= game.version then return version > game.version end
  return move_count > game.move_count
end

local record, game = find_game(game_key)
if not record then return { 'game_not_found' } end
if furthest > game.length then return { 'past_the_end' } end
if not is_ahead_of(game) then return { 'unchanged', record } end

add_guesses(game, guesses, 1, furthest)
local verdict, new_record = save_progress(game_key, game, {
  version = math.max(version, game.version + 1),
  move_count = move_count,
  furthest = furthest,
  elapsed = math.max(elapsed, game.elapsed),
}, now, ttl)
return { verdict, new_record }
