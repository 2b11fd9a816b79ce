-- For wrk, with one thread. Arguments: method, path, body, "keyed" or not, and a file of game ids,
-- which take turns in place of ID in the path.

local method, path, body, keyed
local ids, sent = {}, 0

function init(args)
  method, path, body, keyed = args[1], args[2], args[3] ~= '' and args[3] or nil, args[4] == 'keyed'
  for id in io.lines(args[5]) do ids[#ids + 1] = id end
  math.randomseed(os.time())
end

function request()
  sent = sent + 1
  local headers = { ['Content-Type'] = body and 'application/json' }
  headers['Idempotency-Key'] = keyed and ('%d-%d'):format(sent, math.random(2 ^ 30)) or nil
  return wrk.format(method, (path:gsub('ID', ids[sent % #ids + 1])), headers, body)
end

function done(summary, latency)
  local errors = summary.errors
  print(summary.requests - errors.status, errors.status + errors.read + errors.write + errors.timeout,
    summary.duration / 1e6, latency:percentile(50) / 1000, latency:percentile(99) / 1000)
end
