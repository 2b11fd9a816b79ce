-- Delete a player and the listed games. The rest stop answering, and expire.
local function delete_player(player)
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
end
