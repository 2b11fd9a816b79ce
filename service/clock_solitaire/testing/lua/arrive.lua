#!lua flags=allow-oom
-- Count a request under a scenario, and hand it the rules that are due, so that no other request
-- can strike with them meanwhile. Returns { its number, those rules' places, the scenario }.

local scenario = KEYS[1]
local operation = ARGV[1]
if redis.call('EXISTS', scenario) == 0 then return false end

local faults = cjson.decode(redis.call('HGET', scenario, 'faults'))
local taken = {}
for place, rule in ipairs(faults.rules) do
  if (rule.operation or operation) == operation then
    rule.seen = rule.seen + 1
    local past = rule.seen - rule.after - 1
    rule.due = rule.due or (past >= 0 and past % rule.every == 0)
    if rule.due and (rule.times == 0 or rule.struck < rule.times) then
      rule.due = false
      rule.struck = rule.struck + 1
      taken[#taken + 1] = place - 1
    end
  end
end
redis.call('HSET', scenario, 'faults', cjson.encode(faults))
return { redis.call('HINCRBY', scenario, 'requests', 1), taken, redis.call('HGETALL', scenario) }
