-- Every change to a hub's history, as one atomic step. docs/redis.md describes the keys.
-- ARGV has seven leading values, then four for each operation: its kind and three operands.
-- The reply is {head's epoch, head's sequence, {each operation's result}}.
local state_key, events_key, batches_key, completed_key = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local fresh_epoch, seen_epoch, seen_sequence = ARGV[1], ARGV[2], tonumber(ARGV[3])
local max_events, max_bytes, max_age, max_completed =
  tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6]), tonumber(ARGV[7])

local FORMAT = '1'
-- Replicas read a little behind the writers, so a batch outstays the bounds by this long, within this many bytes.
local GRACE_MS, GRACE_BYTES = 2000, 64 * 1024 * 1024
local ENTRY_OVERHEAD = 32

local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
-- It changes whenever Redis starts or is promoted, which is when it can have gone back in time.
local run = string.match(redis.call('INFO', 'replication'), 'master_replid:(%x+)')

local state, changes = {}, {}
local stored = redis.call('HGETALL', state_key)
for i = 1, #stored, 2 do state[stored[i]] = stored[i + 1] end
if state.format and state.format ~= FORMAT then return redis.error_reply('HUBFORMAT ' .. state.format) end
for _, name in ipairs({'head', 'floor', 'run_floor', 'events', 'bytes'}) do state[name] = tonumber(state[name]) end

local function change(values)
  for name, value in pairs(values) do state[name], changes[name] = value, value end
end

local function save()
  local fields = {}
  for name, value in pairs(changes) do
    fields[#fields + 1] = name
    fields[#fields + 1] = value
  end
  if #fields > 0 then redis.call('HSET', state_key, unpack(fields)) end
end

local function epoch_at(sequence)
  if sequence == state.head then return state.head_epoch end
  if sequence == state.floor then return state.floor_epoch end
  local id = string.format('%d-0', sequence)
  local entry = redis.call('XRANGE', events_key, id, id)[1]
  return entry and entry[2][4]
end

local function drop_through(sequence, epoch)
  if sequence < state.floor then return end
  change({floor = sequence, floor_epoch = epoch})
  redis.call('XTRIM', events_key, 'MAXLEN', state.head - sequence)
end

-- Sequences past the head may have been given out before, so from here on they get an epoch that never was.
local function begin_run()
  change({run = run, epoch = fresh_epoch, run_floor = state.head, suspect = '1'})
end

-- What came before this run now leads into a gap, so no id from it may resume, on any replica.
local function admit_loss()
  change({generation = fresh_epoch, epoch = fresh_epoch, suspect = '0'})
  drop_through(state.run_floor, fresh_epoch)
  if state.head == state.floor then change({head_epoch = fresh_epoch, floor_epoch = fresh_epoch}) end
end

local function check_history()
  if not state.format or redis.call('XLEN', events_key) ~= state.head - state.floor then
    redis.call('DEL', events_key, batches_key, completed_key)
    change({format = FORMAT, head = 0, floor = 0, events = 0, bytes = 0})
    begin_run()
    return admit_loss()
  end
  local in_this_epoch = seen_epoch == state.epoch
  if state.run ~= run or (in_this_epoch and seen_sequence > state.head) then
    begin_run()
  elseif in_this_epoch then
    return
  end
  if state.suspect == '1' and seen_epoch ~= '' and seen_sequence >= state.floor
      and epoch_at(seen_sequence) ~= seen_epoch then
    admit_loss()
  end
end

local function append(kind, topic, name, data)
  if redis.call('ZSCORE', completed_key, topic) then return kind == 'end' and 1 or 0 end
  local sequence = state.head + 1
  redis.call('XADD', events_key, string.format('%d-0', sequence), 'format', FORMAT, 'epoch', state.epoch,
    'time', string.format('%d', now), 'kind', kind, 'topic', topic, 'name', name, 'data', data)
  state.head, state.head_epoch = sequence, state.epoch
  state.bytes = state.bytes + #topic + #name + #data + ENTRY_OVERHEAD
  if kind == 'end' then
    redis.call('ZADD', completed_key, sequence, topic)
    redis.call('ZREMRANGEBYRANK', completed_key, 0, -max_completed - 1)
  else
    state.events = state.events + 1
  end
  return 1
end

-- Tells a replica the time, the next entry's epoch and, if it cannot go on from where it is, where to start again.
local function locate(epoch, sequence, generation)
  local restart = false
  sequence = tonumber(sequence)
  if generation ~= state.generation or epoch_at(sequence) ~= epoch then
    sequence = state.floor
    restart = {state.generation, state.floor_epoch, sequence,
      redis.call('ZRANGEBYSCORE', completed_key, '-inf', sequence)}
  end
  return {now, epoch_at(sequence + 1) or state.epoch, restart}
end

-- A batch goes once all of it is outside a bound. Its counts are running totals.
local function trim()
  for _ = 1, 1000 do
    local batch = redis.call('LINDEX', batches_key, 0)
    if not batch then return end
    local sequence, epoch, time, events, bytes = string.match(batch, '(%d+) (%x+) (%d+) (%d+) (%d+)')
    local age, later_bytes = now - time, state.bytes - bytes
    local is_outside = age > max_age or state.events - events >= max_events or later_bytes >= max_bytes
    if not (is_outside and age > GRACE_MS or later_bytes >= max_bytes + GRACE_BYTES) then return end
    redis.call('LPOP', batches_key)
    if tonumber(sequence) > state.floor then drop_through(tonumber(sequence), epoch) end
  end
end

local results = {}
local function operate()
  for i = 8, #ARGV, 4 do
    local kind, a, b, c = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
    if kind == 'head' then
      results[#results + 1] = {state.head_epoch, state.head}
    elseif kind == 'locate' then
      results[#results + 1] = locate(a, b, c)
    else
      results[#results + 1] = append(kind, a, b, c)
    end
  end
end

check_history()
trim()
local head_before = state.head
-- An error undoes nothing, so the state is saved even then, or it would no longer match the entries.
local succeeded, failure = pcall(operate)
if state.head > head_before then
  change({head = state.head, head_epoch = state.head_epoch, events = state.events, bytes = state.bytes})
  redis.call('RPUSH', batches_key,
    string.format('%d %s %d %d %d', state.head, state.epoch, now, state.events, state.bytes))
end
save()
if not succeeded then return redis.error_reply(type(failure) == 'table' and failure.err or failure) end
return {state.head_epoch, state.head, results}
