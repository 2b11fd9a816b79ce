#!lua flags=allow-oom
-- Delete a guest whose results have been added. Returns false if the guest has played on since.
-- With no results, release the guest instead.
-- include prelude.lua
-- include tally.lua
-- include guest.lua

local guest = KEYS[1]
local guest_id, player_id, results, now = unpack(ARGV)
if not player_exists(guest) then return true end
if redis.call('HGET', guest, 'merging_into') ~= player_id then return false end
if not results then return redis.call('HDEL', guest, 'merging_into') end
if results_of(guest_id) ~= results then return false end
delete_player(guest_id, key(MERGED, guest_id), now)
return true
