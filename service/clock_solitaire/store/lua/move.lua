#!lua flags=allow-oom
-- Turn or undo: slide the move count between 0 and the game's length. It is allowed while
-- Redis is full, so that games in progress go on. Returns a verdict, and often the record.
-- include prelude.lua
-- include tally.lua

local MAX_PAUSE_MS = 60000
local MAX_ELAPSED_MS = 2 ^ 31 - 1
local MAX_RECEIPTS = 64

local game_key, receipts = unpack(KEYS) -- no receipts without an idempotency key
local step = tonumber(ARGV[1])
local guesses = ARGV[2]
local now = tonumber(ARGV[3])
local ttl = tonumber(ARGV[4])
local expected_version = tonumber(ARGV[5]) -- may be blank
local took = tonumber(ARGV[6]) -- may be blank
local attempt = ARGV[7]
local request = ARGV[8]

local record = redis.call('GET', game_key)
if not record then return { 'game_not_found' } end
local game = read_game(record)

-- A receipt is the request's digest, then the progress that it was answered with.
local receipt = receipts and redis.call('HGET', receipts, attempt)
if receipt then
  if #receipt ~= #request + struct.size(PROGRESS) then unreadable() end
  if receipt:sub(1, #request) ~= request then return { 'idempotency_key_reused' } end
  -- A write, so that a WAIT after this covers the first attempt too.
  redis.call('EXPIRE', receipts, math.min(ttl, RECEIPT_SECONDS))
  return { 'again', seal(receipt:sub(#request + 1) .. game.setup .. game.guesses) }
end

if expected_version and expected_version ~= game.version then
  return { 'version_mismatch', record }
end
local move_count = math.max(0, math.min(game.move_count + step, game.length))
if move_count == game.move_count then return { step > 0 and 'game_over' or 'nothing_to_undo' } end

for move = game.furthest + 1, move_count do -- a card that was undone is no secret
  local guess = guesses:byte(move - game.move_count) or 0
  if guess > 0 then
    game.guesses = game.guesses .. ('\0'):rep(move - 1 - #game.guesses) .. string.char(guess)
  end
end
local finished = move_count == game.length and game.furthest < game.length

local player = game.player_id and key(PLAYER, game.player_id)
if player and exists(player, game_key) and player_exists(player) then
  local user = user_key(player)
  local daily = daily_key(game)
  local has_daily = daily and exists(daily, game_key)
  if finished then count_game(player, game) end
  if has_daily then redis.call('EXPIRE', daily, ttl) end
  keep_player(player, user)
end

if took then
  took = math.min(took, MAX_PAUSE_MS * math.abs(move_count - game.move_count))
elseif game.version > 0 then
  took = math.max(0, math.min(now - game.updated, MAX_PAUSE_MS))
else
  took = 0
end
local progress = struct.pack(PROGRESS, game.version + 1, move_count,
  math.max(game.furthest, move_count), math.min(game.elapsed + took, MAX_ELAPSED_MS), now, ttl)
record = seal(progress .. game.setup .. game.guesses)
redis.call('SET', game_key, record, 'EX', ttl)

if receipts then
  if redis.call('HLEN', receipts) >= MAX_RECEIPTS then
    -- Progress begins with the version, so the lowest is the oldest. A cut one is padded.
    local all = redis.call('HGETALL', receipts)
    local oldest
    local lowest = math.huge
    for i = 1, #all, 2 do
      local version = struct.unpack('>I4', all[i + 1] .. ('\0'):rep(8), #request + 1)
      if version < lowest then
        oldest = all[i]
        lowest = version
      end
    end
    redis.call('HDEL', receipts, oldest)
  end
  redis.call('HSET', receipts, attempt, request .. progress)
  redis.call('EXPIRE', receipts, math.min(ttl, RECEIPT_SECONDS))
end
return { finished and 'finished' or 'moved', record }
