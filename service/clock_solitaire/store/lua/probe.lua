#!lua
-- The smallest write. It fails wherever creating a game would.

redis.call('SET', KEYS[1], 1, 'EX', 1)
