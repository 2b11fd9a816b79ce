#!lua flags=allow-oom
-- Run one command on the hash of apps. A key can be revoked even while Redis is full.
-- include prelude.lua

local apps = KEYS[1]
local format, command = unpack(ARGV)
if (redis.call('HGET', apps, 'format') or format) ~= format then unreadable() end
redis.call('HSET', apps, 'format', format)
redis.call(command, apps, unpack(ARGV, 3))
