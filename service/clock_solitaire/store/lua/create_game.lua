#!lua
-- Store a new game. Returns a refusal, or { effect, game id, record, replayed }.
-- KEYS declares the game, the player and the receipts: if each applies.
-- include prelude.lua
-- include tally.lua

local game_id, record, player_id, receipt_id, old_receipt_id, request, resume = unpack(ARGV)
local player = player_id ~= '' and key(PLAYER, player_id)
local receipt_key = receipt_id ~= '' and key(CREATION, receipt_id)

-- A stored game's record. It takes a new deal's time and tally if the new deal is the earlier.
local function with_earlier_deal(stored_record, new)
  local stored = read_game(stored_record)
  if stored.day ~= new.day or stored.created <= new.created then return stored_record end
  local progress = stored_record:sub(HEADER_SIZE + 1, HEADER_SIZE + struct.size(PROGRESS))
  return with_checksum(progress .. new.setup .. stored.guesses)
end

if player and not player_exists(player) then return { 'unauthorized' } end
if player and is_stale_user_mapping(player, player_id) then return { 'unauthorized' } end

-- Release 1.2 kept an anonymous caller's receipt under a name that leaves out the address.
if old_receipt_id ~= '' and redis.call('EXISTS', key(CREATION, old_receipt_id)) == 1 then
  receipt_key = key(CREATION, old_receipt_id)
end

local receipt = receipt_key and redis.call('GET', receipt_key)
if receipt then
  local whole, first_request, effect, first_id, first_record = pcall(cmsgpack.unpack, receipt)
  if not (whole and (effect == 'created' or effect == 'found')) then unreadable() end
  read_game(tostring(first_record))
  if first_request ~= request then return { 'idempotency_key_reused' } end
  return { effect, first_id, first_record, 1 }
end

if record == '' then return { 'daily_not_open' } end
local game = read_game(record)
local daily = daily_key(game)
local found_id, found
if daily and resume == '1' and not has_finished(player, game.day - 1) then
  found_id, found = daily_game(player_id, game.day - 1)
end
if daily and not found then found_id, found = daily_game(player_id, game.day) end
if player and not daily then found_id, found = game_id, redis.call('GET', key(GAME, game_id)) end
local effect = found and 'found' or 'created'

if found then
  game_id = found_id
  record = with_earlier_deal(found, game)
  if record ~= found then redis.call('SET', key(GAME, game_id), record, 'KEEPTTL') end
else
  if player then
    local number = count_of(player, 'games_created') + 1
    local players_keys = keys_of(player_id)
    redis.call('HSET', player, 'games_created', number, 'game:' .. number % LISTED_GAMES, game_id)
    keep_player(players_keys, game.ttl)
  end
  if daily then redis.call('SET', daily, game_id, 'EX', game.ttl) end
  redis.call('SET', key(GAME, game_id), record, 'EX', game.ttl)
end

if game.tally == STREAK_DAILY and has_finished(player, game.day) then
  mark_day(player, game.day, true)
end

if receipt_key then
  redis.call('SET', receipt_key, cmsgpack.pack(request, effect, game_id, record),
    'EX', math.min(game.ttl, RECEIPT_SECONDS))
end
return { effect, game_id, record, 0 }
