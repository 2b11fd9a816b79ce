#!lua flags=allow-oom
-- Delete a game and its receipts. Returns 0 if there is no such game.
-- include prelude.lua

local record = redis.call('GET', KEYS[1])
if not record then return 0 end
read_game(record) -- what this release cannot read, it leaves alone
return redis.call('DEL', KEYS[1], KEYS[2])
