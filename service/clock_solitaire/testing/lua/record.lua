#!lua flags=allow-oom
-- Write a request in a scenario's journal, and give back the rules that it took and did not use.

local scenario, journal = unpack(KEYS)
local seconds, most_kept, number, entry, edition = unpack(ARGV)
local latest = redis.call('HGET', scenario, 'requests')
if not latest then return end

local faults = cjson.decode(redis.call('HGET', scenario, 'faults'))
if faults.edition == edition then -- or else they have been replaced
  for _, place in ipairs({ unpack(ARGV, 6) }) do
    local rule = faults.rules[place + 1]
    rule.due = true
    rule.struck = rule.struck - 1
  end
  redis.call('HSET', scenario, 'faults', cjson.encode(faults))
end

redis.call('ZREMRANGEBYSCORE', journal, number, number)
redis.call('ZADD', journal, number, entry)
redis.call('ZREMRANGEBYSCORE', journal, 0, latest - most_kept)
redis.call('EXPIRE', scenario, seconds)
redis.call('EXPIRE', journal, seconds)
