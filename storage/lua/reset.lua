#!lua flags=allow-oom
-- Hides every page of a scope in one step, and records that a sweep is owed.
-- KEYS[1]  the workspace's prefix
-- ARGV[1]  MessagePack: scope, now (microseconds), and leaver: an author who opts out, or nil

local ws, job = KEYS[1], cmsgpack.unpack(ARGV[1])
local now = string.format('%.0f', math.max(job.now, redis.call('GET', ws .. 'clock') or 0))
redis.call('SET', ws .. 'clock', now)
redis.call('HSET', ws .. 'erased', job.scope, now)
redis.call('HSET', ws .. 'sweeps', now .. ' ' .. job.scope, now)
if job.leaver then
  redis.call('HSET', ws .. 'joined', job.leaver, 'false')
  redis.call('HSET', ws .. 'erased', 'left:' .. job.leaver, now)
  for _, held in ipairs({'names', 'scores', 'told', 'horizons'}) do redis.call('HDEL', ws .. held, job.leaver) end
end
