#!lua
-- Mark a guest as merging into a player. Returns 'missing', 'refused', or the guest's results
-- and the ids of those who were added to the guest.
-- include prelude.lua
-- include tally.lua
-- include guest.lua

local guest = KEYS[1]
local guest_id, player_id = unpack(ARGV)
if not player_exists(guest) then return 'missing' end
if (redis.call('HGET', guest, 'merging_into') or player_id) ~= player_id then return 'refused' end
local results = results_of(guest_id)
redis.call('HSET', guest, 'merging_into', player_id)
return { results, guests_of(guest) }
