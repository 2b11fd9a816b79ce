-- What a merge takes from a guest. merging.py describes the steps.
-- include seeds.lua
-- include deletion.lua

local COUNTS = { 'random_played', 'random_won', 'winnable_played', 'guesses_made', 'guesses_correct' }

-- A guest's results as JSON, which is the same text for as long as they are the same.
local function results_of(guest_id)
  local guest = key(PLAYER, guest_id)
  local counts = {}
  for index, field in ipairs(COUNTS) do counts[index] = count_of(guest, field) end
  local pages = {}
  local fields = redis.call('HGETALL', guest)
  for i = 1, #fields, 2 do
    local number = fields[i]:match('^days:(%d+)$')
    if number then pages[#pages + 1] = { tonumber(number), fields[i + 1] } end
  end
  table.sort(pages, function(a, b) return a[1] < b[1] end)
  local runs = { count_of(guest, 'losing_run'), count_of(guest, 'longest_losing_run') }
  return cjson.encode({ counts, runs, pages, read_seeds(guest_id), guests_of(guest) })
end
