-- What a turn, an undo and a device's progress all do to a game and to its player.
-- include seeds.lua

-- Add a game that has just ended for the first time.
local function count_game(game, ttl)
  local player = key(PLAYER, game.player_id)
  -- A test's fixed seed counts each time. The day of such a game is not 0, as records.py explains.
  local counts_by_seed = (game.tally == RANDOM or game.tally == WINNABLE) and game.day == 0
  local seeds = counts_by_seed and read_seeds(game.player_id)
  if seeds and has_digest(seeds, digest_of(game.seed)) then return end

  local changes = {}
  local function set(field, value)
    changes[#changes + 1] = field
    changes[#changes + 1] = value
  end
  local function add(field, amount) set(field, count_of(player, field) + amount) end

  if game.tally == RANDOM then
    local won = game.length == 52
    local losing_run = won and 0 or count_of(player, 'losing_run') + 1
    add('random_played', 1)
    add('random_won', won and 1 or 0)
    set('losing_run', losing_run)
    set('longest_losing_run', math.max(losing_run, count_of(player, 'longest_losing_run')))
  elseif game.tally == WINNABLE then
    add('winnable_played', 1)
  elseif game.tally == NOTHING then
    return
  elseif has_finished(player, game.day) then -- a date counts once
    return mark_day(player, game.day, game.tally == STREAK_DAILY)
  end

  local made = 0
  local correct = 0
  for move = 1, #game.guesses do
    local guess = game.guesses:byte(move)
    local home = math.floor(game.cards:byte(move) / 4) + 1
    if guess > 0 then made = made + 1 end
    if guess == home then correct = correct + 1 end
  end
  add('guesses_made', made)
  add('guesses_correct', correct)
  redis.call('HSET', player, unpack(changes))
  if seeds then write_seeds(game.player_id, seeds .. digest_of(game.seed), ttl) end
  if game.tally >= LATE_DAILY then mark_day(player, game.day, game.tally == STREAK_DAILY) end
end

-- `guesses` has a pile, or 0, for each move from `first`. A card that was seen before is no secret.
local function add_guesses(game, guesses, first, last)
  for move = game.furthest + 1, last do
    local guess = guesses:byte(move - first + 1) or 0
    if guess > 0 then
      game.guesses = game.guesses .. ('\0'):rep(move - 1 - #game.guesses) .. string.char(guess)
    end
  end
end

-- Store a game's new progress. Returns 'finished' or 'moved', the record, and the packed progress.
local function save_progress(game_key, game, new, now, ttl)
  local has_finished_now = new.furthest == game.length and game.furthest < game.length
  if game.player_id and player_exists(key(PLAYER, game.player_id)) then
    local players_keys = keys_of(game.player_id)
    local daily = daily_key(game)
    local has_daily = daily and exists(daily, game_key)
    if has_finished_now then count_game(game, ttl) end
    if has_daily then redis.call('EXPIRE', daily, ttl) end
    keep_player(players_keys, ttl)
  end
  local progress =
    struct.pack(PROGRESS, new.version, new.move_count, new.furthest, new.elapsed, now, ttl)
  local record = with_checksum(progress .. game.setup .. game.guesses)
  redis.call('SET', game_key, record, 'EX', ttl)
  return has_finished_now and 'finished' or 'moved', record, progress
end
