"""The HTTP scenarios and Sluice's target in each."""

from dataclasses import dataclass, replace

from .load import Load, Reading
from .model import Sample, Target

_STREAM_EVENTS = 100_000
_MOST_TICKS = 1_000


@dataclass(frozen=True)
class Scenario:
    """Measures requests per CPU-second on a warmed server."""

    name: str
    description: str
    load: Load
    target: Target
    absent: tuple[str, ...] = ()

    unit = "requests per CPU-second"
    needs_fresh_process = False

    def sample(self, reading: Reading) -> Sample:
        return Sample(reading.count / reading.cpu_seconds, reading.count / reading.wall_seconds, reading.p99_seconds)


class Ticks(Scenario):
    unit = "events per CPU-second"


class Stream(Scenario):
    """A client that reads flat out waits mostly on its own socket buffer, so latency has no meaning here."""

    unit = "events per CPU-second"

    def sample(self, reading: Reading) -> Sample:
        return replace(super().sample(replace(reading, count=reading.count * _STREAM_EVENTS)), p99_seconds=None)


class Memory(Scenario):
    """A process that has served before would reuse freed memory and seem not to grow."""

    unit = "resident bytes per connection"
    needs_fresh_process = True

    def sample(self, reading: Reading) -> Sample:
        return Sample(reading.resident_growth / self.load.connections)


def _student(number: int) -> str:
    return f'{{"id":{number},"name":"name{number}","city":"city{number}"}}'


def _events(count: int) -> str:
    return "".join(f"data: {_student(number)}\n\n" for number in range(1, count + 1))


_EVENT_STREAM = "text/event-stream"
_JSON = "application/json"
_CLASS = f"[{','.join(map(_student, range(1, 201)))}]"
_PLAINTEXT = Load("/plaintext", "text/plain", "Hello, World!", connections=64)
_TICKS = Load("/ticks", _EVENT_STREAM, _events(_MOST_TICKS), connections=10_000, pattern="ticks")

SCENARIOS = [
    Stream("stream", f"8 connections read streams of {_STREAM_EVENTS:,} Students as fast as they can.",
           Load(f"/stream?n={_STREAM_EVENTS}", _EVENT_STREAM, _events(_STREAM_EVENTS) + "id: sluice-end\n\n",
                connections=8),
           Target("bun", 5)),
    Ticks("ticks", "10,000 connections each get a Student a second. Latency is how far a gap exceeds that second.",
          _TICKS, Target("floor", 0.9)),
    Memory("memory", "How much a fresh process grows to hold the 10,000 connections of ticks.",
           _TICKS, Target("bun", 1 / 3, at_most=True)),
    Scenario("plaintext", "64 connections ask for a greeting.", _PLAINTEXT, Target("floor", 0.95)),
    Scenario("json", "64 connections ask for one Student.",
             Load("/students/42", _JSON, _student(42), connections=64), Target("floor", 0.95)),
    Scenario("pipelined", "As plaintext, 16 requests at a time. Latency is that of all 16.",
             replace(_PLAINTEXT, depth=16), Target("floor", 0.8)),
    Scenario("json-echo", "64 connections post 200 Students, which are read and written back.",
             Load("/students", _JSON, _CLASS, connections=64, body=_CLASS), Target("bun", 2), absent=("floor",)),
]
