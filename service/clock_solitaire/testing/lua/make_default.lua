#!lua flags=allow-oom
-- Put a scenario first in the list of default scenarios.

local defaults = KEYS[1]
local scenario_id, most_kept, seconds = unpack(ARGV)
redis.call('LREM', defaults, 0, scenario_id)
redis.call('LPUSH', defaults, scenario_id)
redis.call('LTRIM', defaults, 0, most_kept - 1)
redis.call('EXPIRE', defaults, seconds)
