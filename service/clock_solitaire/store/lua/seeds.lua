-- The seeds that have counted for a player: one string of digests, oldest first.

local DIGEST_SIZE = 8
local SEEDS_SIZE = 2000 * DIGEST_SIZE

local function digest_of(seed)
  local hex = redis.sha1hex(seed)
  return struct.pack('>I4I4', tonumber(hex:sub(1, 8), 16), tonumber(hex:sub(9, 16), 16))
end

local function read_seeds(player_id)
  local seeds = key(SEEDS, player_id)
  return exists(seeds, key(PLAYER, player_id)) and redis.call('GET', seeds) or ''
end

local function has_digest(seeds, digest)
  return seeds:find(digest, 1, true) ~= nil
end

-- The oldest seeds make room for the newest.
local function write_seeds(player_id, seeds, game_ttl)
  local seconds = math.max(PLAYER_SECONDS, game_ttl)
  redis.call('SET', key(SEEDS, player_id), seeds:sub(-SEEDS_SIZE), 'EX', seconds)
end
