#!lua flags=no-writes
-- Returns those of the seeds, given oldest first, that have not counted. False for no such player.
-- include prelude.lua
-- include tally.lua
-- include seeds.lua

if not player_exists(KEYS[1]) then return false end
local seeds = read_seeds(ARGV[1])

-- Once the string is full, a seed may have been forgotten, unless an older one is remembered.
local may_be_forgotten = #seeds >= SEEDS_SIZE
local missing = {}
for _, seed in ipairs({ unpack(ARGV, 2) }) do
  if has_digest(seeds, digest_of(seed)) then
    may_be_forgotten = false
  elseif not may_be_forgotten then
    missing[#missing + 1] = seed
  end
end
return missing
