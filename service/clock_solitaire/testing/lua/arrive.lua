#!lua flags=allow-oom
-- Count a request under a scenario, and hand it the rules that are due, so that no other request
-- can strike with them meanwhile. Returns { its number, those rules' places, the scenario }.

local EXAM_WAITS_SECONDS = 5 -- for its game's next move, before it will take up another game

local scenario = KEYS[1]
local operation = ARGV[1]
local game_id = ARGV[2]
local now = tonumber(ARGV[3])
if redis.call('EXISTS', scenario) == 0 then return false end

local faults = cjson.decode(redis.call('HGET', scenario, 'faults'))
local taken = {}

local function take(place)
  local rule = faults.rules[place]
  rule.due = false
  rule.struck = rule.struck + 1
  taken[#taken + 1] = place - 1
end

local function take_those_that_are_due()
  for place, rule in ipairs(faults.rules) do
    if (rule.operation or operation) == operation then
      rule.seen = rule.seen + 1
      local past = rule.seen - rule.after - 1
      rule.due = rule.due or (past >= 0 and past % rule.every == 0)
      if rule.due and (rule.times == 0 or rule.struck < rule.times) then take(place) end
    end
  end
end

-- The first rule is for a deal. The rest strike every other move, so that a retry gets through.
-- An optional rule strikes the first request to its operation.
local function take_the_exams_next(exam)
  local is_move = operation == 'turnCard' or operation == 'undoMove' or operation == 'putProgress'
  if is_move and exam.hidden and exam.hidden.game_id == game_id then exam.hidden = nil end
  local is_deal = operation == 'createGame' or operation == 'createDailyGame'
  if is_deal and faults.rules[1].struck == 0 then return take(1) end
  for place, rule in ipairs(faults.rules) do
    if rule.operation == operation and rule.struck == 0 then
      if is_move then exam.is_resting = false end
      return take(place)
    end
  end
  if not is_move then return end
  if game_id ~= exam.game_id and now < (exam.waits_until or 0) then return end
  exam.game_id = game_id
  exam.waits_until = now + EXAM_WAITS_SECONDS
  exam.is_resting = not exam.is_resting
  if exam.is_resting then return end
  for place = 2, #faults.rules do
    local rule = faults.rules[place]
    if rule.struck == 0 and not rule.optional then
      -- The game's next move may not come until a slow answer has.
      exam.waits_until = exam.waits_until + (rule.fault:match('^slow=(%d+)') or 0) / 1000
      return take(place)
    end
  end
end

local is_out = faults.outage and now < faults.outage.ends_at
if faults.exam and not is_out then
  take_the_exams_next(faults.exam)
elseif not is_out then
  take_those_that_are_due()
end
redis.call('HSET', scenario, 'faults', cjson.encode(faults))
return { redis.call('HINCRBY', scenario, 'requests', 1), taken, redis.call('HGETALL', scenario) }
