#!lua flags=allow-oom
-- Delete a game and its receipts. Returns nothing, or a refusal.
-- include prelude.lua

local expected_version = tonumber(ARGV[1])
local record, game = find_game(KEYS[1]) -- what this release cannot read, it leaves alone
if not record then return { 'game_not_found' } end
if expected_version and expected_version ~= game.version then
  return { 'version_mismatch', record }
end
redis.call('DEL', KEYS[1], KEYS[2])
