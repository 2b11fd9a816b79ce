#!lua flags=allow-oom
-- Delete a player and the listed games. The rest stop answering, and expire.
-- KEYS has the player or, if the argument says so, a user. Returns 0 if there is no such player.
-- include prelude.lua
-- include tally.lua

local player = KEYS[1]
local player_id = ARGV[1] == 'user' and redis.call('GET', KEYS[1])
if player_id then player = key(PLAYER, player_id) end
if not (exists(player, KEYS[1]) and player_exists(player)) then
  write_again(KEYS[1])
  return 0
end

local to_delete = { player, user_key(player) or nil }
for slot = 0, LISTED_GAMES - 1 do
  local game_id = redis.call('HGET', player, 'game:' .. slot)
  if game_id and exists(key(GAME, game_id), player) then
    to_delete[#to_delete + 1] = key(GAME, game_id)
    to_delete[#to_delete + 1] = key(RECEIPTS, game_id)
    -- A damaged game must not keep its player from being forgotten.
    local readable, game = pcall(read_game, redis.pcall('GET', key(GAME, game_id)))
    to_delete[#to_delete + 1] = readable and daily_key(game) or nil
  end
end
return redis.call('DEL', unpack(to_delete))
