#!lua
-- The one guarded write. Adds runs of messages, each run to one chain, whole or not at all.
-- KEYS[1]  the workspace's prefix
-- ARGV[1]  MessagePack: now, ordered (microseconds), restoring, page_size, and runs, each with
--          author, channel, name, size, ids, entries, fields and lines (the tallies for each field)
-- Returns  for each run, nothing if it was written, else a verdict for each message

local ws, job = KEYS[1], cmsgpack.unpack(ARGV[1])
local settings = redis.call('HMGET', ws .. 'settings', 'ask', 'retention')
local must_join, retention = settings[1] == '1', tonumber(settings[2]) or 0
local expiry = retention > 0 and job.now - retention * 86400e6 or -1

local purges = redis.call('HGETALL', ws .. 'purges')

local function is_purged(moment)
  for i = 1, #purges, 2 do
    if purges[i] * 1000 <= moment and moment <= purges[i + 1] * 1000 then return true end
  end
end

local function is_gone(place)
  return place ~= '' and redis.call('HEXISTS', ws .. 'buried', 'place:' .. place) == 1
end

local function refusals(run, reset, left)
  local named, joined = run.channel == '', redis.call('HGET', ws .. 'joined', run.author)
  local opted_in = (named or job.restoring) and 0
    or tonumber(redis.call('HGET', ws .. 'trained', run.channel))
  local consents = joined == 'true' or not joined and (named or job.restoring or not must_join)
  local pages = redis.call('HMGET', ws .. 'ids', unpack(run.ids))
  local tombstones = redis.call('HMGET', ws .. 'buried', unpack(run.ids))
  local verdicts, refused = {}, false
  for i, entry in ipairs(run.entries) do
    local at, version, thread = string.match(entry, '^(%d+) (%d+) (%S*)')
    at, version = at * 1000, tonumber(version)
    run.oldest, run.newest = math.min(run.oldest or at, at), math.max(run.newest or at, at)
    local buried, was_in = 0, 0
    if tombstones[i] then buried, was_in = unpack(cjson.decode(tombstones[i])) end
    -- An old message needs a newer warrant: an admin's order, or the page that held it until an edit.
    local warrant = math.max(at, job.ordered, was_in)
    local verdict = not opted_in and 'untrained'
      or not consents and 'unwilling'
      or pages[i] and tonumber(pages[i]) > reset and 'duplicate'
      or (version < buried or is_gone(thread) or job.restoring and is_gone(run.channel)) and 'deleted'
      or not named and (is_purged(at) or is_purged(version * 1000)) and 'deleted'
      or (warrant <= reset or not named and at <= left) and 'erased'
      or version > 0 and was_in == 0 and warrant < opted_in * 1000 and 'untrained'
      or not named and at < expiry and 'expired'
    verdicts[i], refused = verdict or 'learned', refused or verdict
  end
  return refused and verdicts
end

local function page_for(run, reset)
  local chain = run.channel .. ' ' .. run.author
  local page = redis.call('HGET', ws .. 'open', chain)
  local about = page and tonumber(page) > reset and redis.call('HGET', ws .. 'pages:all', page)
  about = about and cmsgpack.unpack(about)
  if about and about.size + run.size <= job.page_size then return page, about end
  page = string.format('%.0f', math.max(job.now, (redis.call('GET', ws .. 'clock') or 0) + 1))
  redis.call('SET', ws .. 'clock', page)
  redis.call('HSET', ws .. 'open', chain, page)
  redis.call('SADD', ws .. 'channels', run.channel)
  return page, {author = run.author, channel = run.channel, messages = 0, size = 0, writes = 0,
    oldest = run.oldest, newest = run.newest}
end

local function write(run, scopes, page, about)
  local counts, ledger, ids = {}, {}, {}
  local held = redis.call('HMGET', ws .. 'counts:' .. page, unpack(run.fields))
  for i, field in ipairs(run.fields) do
    counts[2 * i - 1], counts[2 * i] = field, held[i] and held[i] .. run.lines[i] or run.lines[i]
  end
  for i, id in ipairs(run.ids) do
    ledger[2 * i - 1], ledger[2 * i], ids[2 * i - 1], ids[2 * i] = id, run.entries[i], id, page
  end
  redis.call('HSET', ws .. 'counts:' .. page, unpack(counts))
  redis.call('HSET', ws .. 'ledger:' .. page, unpack(ledger))
  redis.call('HSET', ws .. 'ids', unpack(ids))
  about.messages, about.size, about.writes = about.messages + #run.ids, about.size + run.size, about.writes + 1
  about.oldest, about.newest = math.min(about.oldest, run.oldest), math.max(about.newest, run.newest)
  about = cmsgpack.pack(about)
  for _, scope in ipairs(scopes) do redis.call('HSET', ws .. 'pages:' .. scope, page, about) end
  if run.name ~= '' then redis.call('HSET', ws .. 'names', run.author, cjson.encode(run.name)) end
end

local results = {}
for i, run in ipairs(job.runs) do
  local scopes = {'all', 'author:' .. run.author, 'channel:' .. run.channel}
  local erased = redis.call('HMGET', ws .. 'erased', 'left:' .. run.author, unpack(scopes))
  local reset = math.max(erased[2] or 0, erased[3] or 0, erased[4] or 0)
  results[i] = refusals(run, reset, tonumber(erased[1]) or -1)
  if not results[i] then write(run, scopes, page_for(run, reset)) end
end
return results
