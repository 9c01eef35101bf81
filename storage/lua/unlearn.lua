#!lua flags=allow-oom
-- Takes messages out of the ledger and the counts, and leaves tombstones.
-- KEYS[1]  the workspace's prefix
-- ARGV[1]  MessagePack: bury, and removals, each with id, channel, version (older ones go), and
--          the entry that the caller expects to find, with its size, fields and lines
-- Returns  for each removal 1 if a message went and 0 if none was held, or else the entry that is
--          really there, for the caller to tally and send again

local ws, job = KEYS[1], cmsgpack.unpack(ARGV[1])

local function cut(key, field, lines)
  local owed = {}
  for line in string.gmatch(lines, '\n[^\n]*') do owed[line] = (owed[line] or 0) + 1 end
  local rest = string.gsub(redis.call('HGET', key, field) or '', '\n[^\n]*', function(line)
    if (owed[line] or 0) > 0 then
      owed[line] = owed[line] - 1
      return ''
    end
  end)
  if rest == '' then redis.call('HDEL', key, field) else redis.call('HSET', key, field, rest) end
end

local function remove(removal, page)
  for i, field in ipairs(removal.fields) do cut(ws .. 'counts:' .. page, field, removal.lines[i]) end
  redis.call('HDEL', ws .. 'ledger:' .. page, removal.id)
  redis.call('HDEL', ws .. 'ids', removal.id)
  local about = cmsgpack.unpack(redis.call('HGET', ws .. 'pages:all', page))
  about.messages, about.size, about.writes = about.messages - 1, about.size - removal.size, about.writes + 1
  local chain = about.channel .. ' ' .. about.author
  if about.messages == 0 and redis.call('HGET', ws .. 'open', chain) == page then
    redis.call('HDEL', ws .. 'open', chain)
  end
  for _, scope in ipairs({'all', 'author:' .. about.author, 'channel:' .. about.channel}) do
    if about.messages == 0 then
      redis.call('HDEL', ws .. 'pages:' .. scope, page)
    else
      redis.call('HSET', ws .. 'pages:' .. scope, page, cmsgpack.pack(about))
    end
  end
end

local function bury(removal, page)
  local version, was_in = unpack(cjson.decode(redis.call('HGET', ws .. 'buried', removal.id) or '[0,0]'))
  redis.call('HSET', ws .. 'buried', removal.id,
    string.format('[%.0f,%.0f]', math.max(version, removal.version), page or was_in))
end

local results = {}
for i, removal in ipairs(job.removals) do
  local page = redis.call('HGET', ws .. 'ids', removal.id)
  local entry = page and redis.call('HGET', ws .. 'ledger:' .. page, removal.id)
  if not entry then
    -- Its message may be on the way, or in a backup, unless the channel was never learned.
    local expected = removal.channel == '' or redis.call('HEXISTS', ws .. 'trained', removal.channel)
      + redis.call('HEXISTS', ws .. 'readings', removal.channel) > 0
    if job.bury and expected then bury(removal) end
    results[i] = 0
  elseif tonumber(string.match(entry, '^%d+ (%d+)')) >= removal.version then
    results[i] = 0
  elseif entry == removal.entry then
    remove(removal, page)
    if job.bury then bury(removal, page) end
    results[i] = 1
  else
    results[i] = entry
  end
end
return results
