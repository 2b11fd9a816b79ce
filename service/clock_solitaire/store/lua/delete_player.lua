#!lua flags=allow-oom
-- Delete a player.
-- KEYS has the player or, if the argument says so, a user. Returns 0 if there is no such player.
-- include prelude.lua
-- include tally.lua
-- include deletion.lua

local player = KEYS[1]
local player_id = ARGV[1] == 'user' and redis.call('GET', KEYS[1])
if player_id then player = key(PLAYER, player_id) end
if not (exists(player, KEYS[1]) and player_exists(player)) then
  write_again(KEYS[1])
  return 0
end

return delete_player(player)
