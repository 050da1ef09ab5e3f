"""Events from one hub to another through Redis: both hubs on one core, and Redis on the other."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .machine import Machine
from .model import SLUICE, Plan, Result, Sample, Suite, take_turns
from .processes import Command, output_of, pinned, serving

_IN_FLIGHT = {"redis": 1000, "redis-single": 1}


def redis_server(folder: Path, port: int) -> Command:
    return ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--dir", folder, "--save", ""]


def _measure(plan: Plan, machine: Machine, in_flight: int, _: str) -> Sample:
    program = plan.program("bench-redis")
    with tempfile.TemporaryDirectory() as folder:
        with serving(partial(redis_server, Path(folder)), machine.load_core) as redis:
            command: Command = [program, str(redis.port), str(in_flight), str(round(plan.seconds * 1000))]
            reading = json.loads(output_of(pinned(machine.server_core, command), timeout=plan.seconds + 60))
    return Sample(reading["rate"], p50_seconds=reading["p50_seconds"], p99_seconds=reading["p99_seconds"])


def _run(plan: Plan, machine: Machine, versions: list[str]) -> Iterator[Result]:
    names = [name for name in _IN_FLIGHT if name in plan.scenarios and SLUICE in plan.contestants]
    if names:
        versions.append(output_of(["redis-server", "--version"]).partition(" sha=")[0])
    for name in names:
        samples = take_turns(name, [SLUICE], plan.rounds, partial(_measure, plan, machine, _IN_FLIGHT[name]))
        description = (f"Events of about 100 bytes go from one hub to another through Redis, {_IN_FLIGHT[name]:,} "
                       "at a time. Latency is from publishing to receiving.")
        yield Result(name, description, "events per second", None, samples)


SUITE = Suite(list(_IN_FLIGHT), [SLUICE], _run)
