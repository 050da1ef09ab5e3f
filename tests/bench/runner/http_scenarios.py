"""The HTTP scenarios and Sluice's target in each."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from .load import Load, Reading
from .model import SLUICE, Sample, Target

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

    def entrants(self, available: Iterable[str]) -> dict[str, str]:
        """Each row of the result, and the contestant that it measures."""
        return {name: name for name in available if name not in self.absent}

    def load_for(self, entrant: str) -> Load:
        return self.load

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


class Broadcast(Scenario):
    unit = "events per CPU-second"

    def sample(self, reading: Reading) -> Sample:
        return replace(super().sample(reading), p50_seconds=reading.p50_seconds)


class Stalled(Scenario):
    """Sluice against itself, since only it bounds what a subscriber can hold."""

    unit = "resident bytes gained"
    needs_fresh_process = True

    def entrants(self, available: Iterable[str]) -> dict[str, str]:
        return {SLUICE: SLUICE, self.target.rival: SLUICE} if SLUICE in available else {}

    def load_for(self, entrant: str) -> Load:
        return replace(self.load, pattern="stalled" if entrant == SLUICE else "flooded")

    def sample(self, reading: Reading) -> Sample:
        return Sample(reading.resident_growth, p99_seconds=reading.p99_seconds, p50_seconds=reading.p50_seconds)


def _student(number: int) -> str:
    return f'{{"id":{number},"name":"name{number}","city":"city{number}"}}'


def _events(count: int) -> str:
    return "".join(f"data: {_student(number)}\n\n" for number in range(1, count + 1))


def _subscribers(count: int, events_at_once: int = 1) -> Load:
    return Load("/subscribe", _EVENT_STREAM, _events(events_at_once), count, events_at_once, pattern="broadcast")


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
    Broadcast("fanout", "2,000 subscribers get one event every 100 ms. Latency runs from publishing to receiving.",
              _subscribers(2_000), Target("floor", 0.95)),
    Broadcast("burst", "As fanout, ten events at a time.", _subscribers(2_000, 10), Target("floor", 0.95)),
    Broadcast("crowd", "As fanout, with 10,000 subscribers.", _subscribers(10_000), Target("floor", 0.95)),
    Stalled("stalled", "As burst, with 1,000 subscribers and one more that never reads and is already 10 MB behind. "
            "The control lacks only that one.", _subscribers(1_000, 10), Target("control", 1.1, at_most=True)),
    Scenario("plaintext", "64 connections ask for a greeting.", _PLAINTEXT, Target("floor", 0.95)),
    Scenario("json", "64 connections ask for one Student.",
             Load("/students/42", _JSON, _student(42), connections=64), Target("floor", 0.95)),
    Scenario("pipelined", "As plaintext, 16 requests at a time. Latency is that of all 16.",
             replace(_PLAINTEXT, depth=16), Target("floor", 0.8)),
    Scenario("json-echo", "64 connections post 200 Students, which are read and written back.",
             Load("/students", _JSON, _CLASS, connections=64, body=_CLASS), Target("bun", 2), absent=("floor",)),
]
