-- A player's record: one hash, as player_store.py reads it.

local PLAYER_FORMAT = '1'
local TOKEN_FORMAT = '1'
local PLAYER_SECONDS = 400 * 24 * 60 * 60
local LISTED_GAMES = 50
local DAYS_A_PAGE = 64 -- a longer value would make Redis store the whole hash less tightly
local NOTHING, RANDOM, WINNABLE, LATE_DAILY, STREAK_DAILY = 0, 1, 2, 3, 4 -- Tally, in records.py

local function player_exists(player)
  if redis.call('EXISTS', player) == 0 then return false end
  if redis.call('HGET', player, 'format') ~= PLAYER_FORMAT then unreadable() end
  return true
end

-- The key that maps an app's user to this player, if there is one. It expires with the player.
local function user_key(player)
  local user_id = redis.call('HGET', player, 'user')
  return user_id and exists(key(USER, user_id), player) and key(USER, user_id)
end

-- Whether this player's user has another player by now, as after an eviction.
local function is_stale_user_mapping(player, player_id)
  if not redis.call('HGET', player, 'user') then return false end
  local user = user_key(player)
  return not user or redis.call('GET', user) ~= player_id
end

-- A player's hash, and the keys that expire with it.
local function keys_of(player_id)
  local player = key(PLAYER, player_id)
  local seeds = key(SEEDS, player_id)
  local keys = { player }
  keys[#keys + 1] = user_key(player) or nil
  keys[#keys + 1] = exists(seeds, player) and seeds or nil
  return keys
end

-- A game answers only while its player exists, so the player must last as long as the game.
local function keep_player(keys, game_ttl)
  for _, each in ipairs(keys) do redis.call('EXPIRE', each, math.max(PLAYER_SECONDS, game_ttl)) end
end

local function count_of(player, field)
  return tonumber(redis.call('HGET', player, field) or 0) or unreadable()
end

-- The key that holds the id of a player's daily for the game's date. It expires with the game.
local function daily_key(game)
  return game.tally >= LATE_DAILY and key(DAILY, game.player_id, game.day)
end

-- The id and the record of a player's game for a day, if it is there.
local function daily_game(player_id, day)
  local player = key(PLAYER, player_id)
  local daily = key(DAILY, player_id, day)
  local game_id = exists(daily, player) and redis.call('GET', daily)
  if game_id and exists(key(GAME, game_id), player) then
    return game_id, redis.call('GET', key(GAME, game_id))
  end
end

-- Returns the field that holds a day's mark, the field's text, and the mark's index in the text.
local function page_of(player, day)
  local field = 'days:' .. math.floor(day / DAYS_A_PAGE)
  return field, redis.call('HGET', player, field) or ('.'):rep(DAYS_A_PAGE), day % DAYS_A_PAGE + 1
end

local function has_finished(player, day)
  local _, page, at = page_of(player, day)
  return page:sub(at, at) ~= '.'
end

-- Mark a day as finished. A late mark can become an on-time mark, and never the reverse.
local function mark_day(player, day, is_on_time)
  local field, page, at = page_of(player, day)
  if page:sub(at, at) == 'S' then return end
  local mark = is_on_time and 'S' or 'L'
  redis.call('HSET', player, field, page:sub(1, at - 1) .. mark .. page:sub(at + 1))
end
