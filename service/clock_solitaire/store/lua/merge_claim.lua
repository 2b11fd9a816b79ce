#!lua
-- Mark a guest as merging into a player. Returns the guest's results, 'missing' or 'refused'.
-- include prelude.lua
-- include tally.lua
-- include guest.lua

local guest = KEYS[1]
local player_id = ARGV[1]
if not player_exists(guest) then
  write_again(guest)
  return 'missing'
end
if (redis.call('HGET', guest, 'merging_into') or player_id) ~= player_id then return 'refused' end
local results = results_of(guest)
redis.call('HSET', guest, 'merging_into', player_id)
return results
