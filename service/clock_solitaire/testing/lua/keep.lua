#!lua flags=allow-oom
-- Put off the expiry of a scenario and its journal. Returns 0 if there is no such scenario.

local scenario, journal = unpack(KEYS)
local seconds = ARGV[1]
redis.call('EXPIRE', journal, seconds)
return redis.call('EXPIRE', scenario, seconds)
