-- Deleting a player, and the guests who were added to one.

-- The ids of the guests who were added to a player, in order.
local function guests_of(player)
  local guest_ids = {}
  local fields = redis.call('HGETALL', player)
  for i = 1, #fields, 2 do guest_ids[#guest_ids + 1] = fields[i]:match('^guest:(%w+)$') end
  table.sort(guest_ids)
  return guest_ids
end

-- Delete a player and the listed games, and leave a note of the time. The player's other games stop
-- answering, and the note outlasts them, so that a restored player cannot bring them back.
local function delete_player(player_id, note, now)
  local player = key(PLAYER, player_id)
  local to_delete = keys_of(player_id)
  local function add(name)
    if name and exists(name, player) then to_delete[#to_delete + 1] = name end
  end
  add(note)
  for _, guest_id in ipairs(guests_of(player)) do add(key(ADDED, player_id, guest_id)) end
  for slot = 0, LISTED_GAMES - 1 do
    local game_id = redis.call('HGET', player, 'game:' .. slot)
    if game_id and exists(key(GAME, game_id), player) then
      add(key(GAME, game_id))
      add(key(RECEIPTS, game_id))
      -- A damaged game must not keep its player from being forgotten.
      local readable, game = pcall(read_game, redis.pcall('GET', key(GAME, game_id)))
      add(readable and daily_key(game))
    end
  end
  local seconds = math.max(PLAYER_SECONDS, math.ceil(redis.call('PTTL', player) / 1000))
  for _, name in ipairs(to_delete) do redis.call('DEL', name) end
  redis.call('SET', note, now, 'EX', seconds)
end
