#!lua flags=allow-oom
-- Write a request in a scenario's journal, and what it means for the rules.

local scenario, journal = unpack(KEYS)
local seconds, most_judged, most_listed, number, entry, edition = unpack(ARGV)
local rule_update = cjson.decode(ARGV[7]) -- RuleUpdate, in scenarios.py
local latest = redis.call('HGET', scenario, 'requests')
if not latest then return end

local faults = cjson.decode(redis.call('HGET', scenario, 'faults'))
if faults.edition == edition then -- or else they have been replaced
  for _, place in ipairs(rule_update.unused) do
    local rule = faults.rules[place + 1]
    rule.due = true
    rule.struck = rule.struck - 1
    -- The exam tries again at the next move. Otherwise a client that sends each tap twice would
    -- have the fault offered only to the copy that changes nothing.
    if faults.exam and place > 0 and not rule.optional then faults.exam.is_resting = true end
  end
  if rule_update.outage ~= cjson.null then faults.outage = rule_update.outage end
  if faults.exam and rule_update.hidden ~= cjson.null then faults.exam.hidden = rule_update.hidden end
  if faults.exam and faults.exam.game_id == rule_update.game_ended then
    faults.exam.waits_until = 0
  end
  redis.call('HSET', scenario, 'faults', cjson.encode(faults))
end

redis.call('ZREMRANGEBYSCORE', journal, number, number)
redis.call('ZADD', journal, number, entry)
redis.call('ZREMRANGEBYSCORE', journal, most_judged + 1, latest - most_listed)
redis.call('EXPIRE', scenario, seconds)
redis.call('EXPIRE', journal, seconds)
