#!lua flags=allow-oom
-- Turn or undo: change the move count, within 0 and the game's length. This runs even while
-- Redis is full, so that games in progress go on. Returns a verdict and often the record,
-- or 'too_many_keys' and the milliseconds until there is room for another receipt.
-- include prelude.lua
-- include tally.lua
-- include playing.lua

local MAX_PAUSE_MS = 60000
local MAX_ELAPSED_MS = 2 ^ 31 - 1
local MAX_RECEIPTS = 1000

local game_key, receipts = unpack(KEYS) -- no receipts without an idempotency key
local step = tonumber(ARGV[1])
local guesses = ARGV[2]
local now = tonumber(ARGV[3])
local ttl = tonumber(ARGV[4])
local expected_version = tonumber(ARGV[5]) -- may be blank
local took = tonumber(ARGV[6]) -- may be blank
local attempt = ARGV[7]
local request = ARGV[8]
local receipt_seconds = math.min(ttl, RECEIPT_SECONDS)

-- A receipt is the request's digest, then the progress that it was answered with.
local function ms_left(receipt)
  if #receipt ~= #request + struct.size(PROGRESS) then return 0 end -- it is damaged
  local _, _, _, _, answered_at = struct.unpack(PROGRESS, receipt, #request + 1)
  return math.min(answered_at - now, 0) + receipt_seconds * 1000
end

-- Removes the receipts that have expired. Returns the milliseconds until there is room for one more.
local function make_room_for_receipt()
  if redis.call('HLEN', receipts) < MAX_RECEIPTS then return 0 end
  local all = redis.call('HGETALL', receipts)
  local soonest = math.huge
  for i = 1, #all, 2 do
    local left = ms_left(all[i + 1])
    if left <= 0 then redis.call('HDEL', receipts, all[i]) end
    soonest = math.min(soonest, left)
  end
  return soonest
end

local record, game = find_game(game_key)
if not record then return { 'game_not_found' } end

local receipt = receipts and redis.call('HGET', receipts, attempt)
if receipt then
  if #receipt ~= #request + struct.size(PROGRESS) then unreadable() end
  if receipt:sub(1, #request) ~= request then return { 'idempotency_key_reused' } end
  return { 'again', with_checksum(receipt:sub(#request + 1) .. game.setup .. game.guesses) }
end

if expected_version and expected_version ~= game.version then
  return { 'version_mismatch', record }
end
local move_count = math.max(0, math.min(game.move_count + step, game.length))
if move_count == game.move_count then return { step > 0 and 'game_over' or 'nothing_to_undo' } end
local wait_ms = receipts and make_room_for_receipt() or 0
if wait_ms > 0 then return { 'too_many_keys', wait_ms } end

if took then
  took = math.min(took, MAX_PAUSE_MS * math.abs(move_count - game.move_count))
elseif game.version > 0 then
  took = math.max(0, math.min(now - game.updated, MAX_PAUSE_MS))
else
  took = 0
end
add_guesses(game, guesses, game.move_count + 1, move_count)
local verdict, new_record, progress = save_progress(game_key, game, {
  version = game.version + 1,
  move_count = move_count,
  furthest = math.max(game.furthest, move_count),
  elapsed = math.min(game.elapsed + took, MAX_ELAPSED_MS),
}, now, ttl)

if receipts then
  redis.call('HSET', receipts, attempt, request .. progress)
  redis.call('EXPIRE', receipts, receipt_seconds)
end
return { verdict, new_record }
