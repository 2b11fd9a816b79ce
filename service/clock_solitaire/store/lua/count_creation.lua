#!lua
-- Count a creation. The first creation opens the window. Returns the count and the ms left.

local used = redis.call('INCR', KEYS[1])
if used == 1 then redis.call('EXPIRE', KEYS[1], ARGV[1]) end
return { used, redis.call('PTTL', KEYS[1]) }
