#!lua flags=allow-oom
-- Set a scenario's fields. Returns 0 if it was meant to exist and does not.

local scenario, journal = unpack(KEYS)
local seconds = ARGV[1]
local is_new = ARGV[2] == '1'
if not is_new and redis.call('EXISTS', scenario) == 0 then return 0 end
redis.call('HSET', scenario, 'format', 1, unpack(ARGV, 3))
redis.call('EXPIRE', scenario, seconds)
redis.call('EXPIRE', journal, seconds)
return 1
