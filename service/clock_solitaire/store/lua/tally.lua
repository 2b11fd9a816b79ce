-- A player's record: one hash, as players.py reads it.

local PLAYER_FORMAT = '1'
local PLAYER_SECONDS = 400 * 24 * 60 * 60
local LISTED_GAMES = 50
local DAYS_A_PAGE = 64 -- a longer value would make Redis store the whole hash less tightly
local RANDOM, WINNABLE, LATE_DAILY, STREAK_DAILY = 1, 2, 3, 4 -- Tally, in records.py

local function player_exists(player)
  if redis.call('EXISTS', player) == 0 then return false end
  if redis.call('HGET', player, 'format') ~= PLAYER_FORMAT then unreadable() end
  return true
end

-- The name that leads an app's user to this player, if there is one. It lasts as the player does.
local function user_key(player)
  local user_id = redis.call('HGET', player, 'user')
  return user_id and exists(key(USER, user_id), player) and key(USER, user_id)
end

local function keep_player(player, user)
  redis.call('EXPIRE', player, PLAYER_SECONDS)
  if user then redis.call('EXPIRE', user, PLAYER_SECONDS) end
end

local function count_of(player, field)
  return tonumber(redis.call('HGET', player, field) or 0) or unreadable()
end

-- Holds the id of the player's game for that date, and expires with it.
local function daily_key(game)
  return game.tally >= LATE_DAILY and key(DAILY, game.player_id, game.day)
end

-- Add a game that has just ended for the first time.
local function count_game(player, game)
  local changes = {}
  local function set(field, value)
    changes[#changes + 1] = field
    changes[#changes + 1] = value
  end
  local function add(field, amount) set(field, count_of(player, field) + amount) end

  if game.tally == RANDOM then
    local won = game.length == 52
    local losing_run = won and 0 or count_of(player, 'losing_run') + 1
    add('random_played', 1)
    add('random_won', won and 1 or 0)
    set('losing_run', losing_run)
    set('longest_losing_run', math.max(losing_run, count_of(player, 'longest_losing_run')))
  elseif game.tally == WINNABLE then
    add('winnable_played', 1)
  elseif game.tally >= LATE_DAILY then
    local field = 'days:' .. math.floor(game.day / DAYS_A_PAGE)
    local at = game.day % DAYS_A_PAGE + 1
    local page = redis.call('HGET', player, field) or ('.'):rep(DAYS_A_PAGE)
    if page:sub(at, at) ~= '.' then return end -- a date counts once
    local mark = game.tally == STREAK_DAILY and 'S' or 'L'
    set(field, page:sub(1, at - 1) .. mark .. page:sub(at + 1))
  else
    return
  end

  local made = 0
  local correct = 0
  for move = 1, #game.guesses do
    local guess = game.guesses:byte(move)
    local home = math.floor(game.cards:byte(move) / 4) + 1
    if guess > 0 then made = made + 1 end
    if guess == home then correct = correct + 1 end
  end
  add('guesses_made', made)
  add('guesses_correct', correct)
  redis.call('HSET', player, unpack(changes))
end
