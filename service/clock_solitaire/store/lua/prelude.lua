-- Game records, as records.py lays them out.
-- Redis cannot roll back, so a script does all that may fail before its first write.
-- include names.lua

local PROGRESS = '>I4BBI4I8I4'
local HEADER_SIZE = 5
local RECEIPT_SECONDS = 24 * 60 * 60

local function unreadable()
  error(redis.error_reply('UNREADABLE record'))
end

-- Whether a key exists that the caller could not declare, because its name is in a record.
-- While a Cluster slot is moving, that key may be on the other node, and would seem to be gone.
-- Asking about it together with a present key makes Redis refuse the script, so the caller retries.
local function exists(undeclared, present)
  return redis.call('EXISTS', present, undeclared) == 2
end

local function with_checksum(body)
  return struct.pack('>BI4', 1, tonumber(redis.sha1hex(body):sub(1, 8), 16)) .. body
end

local function read_game(record)
  if record ~= with_checksum(record:sub(HEADER_SIZE + 1)) then unreadable() end
  local game = {}
  local setup_at, tail_at, player_size, seed_size
  game.version, game.move_count, game.furthest, game.elapsed, game.updated, game.ttl, setup_at =
    struct.unpack(PROGRESS, record, HEADER_SIZE + 1)
  game.length, game.tally, game.created, game.day, game.cards, player_size, seed_size, tail_at =
    struct.unpack('>xBBI4I2c52BI2', record, setup_at)
  local guesses_at = tail_at + player_size + seed_size
  game.player_id = player_size > 0 and record:sub(tail_at, tail_at + player_size - 1)
  game.seed = record:sub(tail_at + player_size, guesses_at - 1)
  game.setup = record:sub(setup_at, guesses_at - 1)
  game.guesses = record:sub(guesses_at)
  return game
end

-- Returns a game's record and its fields, or nothing if the game or its player is gone.
local function find_game(game_key)
  local record = redis.call('GET', game_key)
  if not record then return end
  local game = read_game(record)
  if game.player_id and not exists(key(PLAYER, game.player_id), game_key) then return end
  return record, game
end
