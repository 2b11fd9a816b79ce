#!lua flags=no-writes
-- Returns a game's record, or false.
-- include prelude.lua

local record = find_game(KEYS[1])
return record or false
