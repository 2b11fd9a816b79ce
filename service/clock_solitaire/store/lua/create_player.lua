#!lua
-- include prelude.lua
-- include tally.lua

redis.call('HSET', KEYS[1], 'format', PLAYER_FORMAT)
redis.call('EXPIRE', KEYS[1], PLAYER_SECONDS)
