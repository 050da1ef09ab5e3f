"""Times each feature through each way of calling it, at several sizes, and checks that two loops cost no more."""

import statistics
import sys
import tempfile
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from . import report
from .errors import BenchError
from .load import Generator, Load
from .machine import Machine
from .model import SLUICE, Plan, Result, Sample, Suite, Target, take_turns
from .processes import Server, serving
from .redis_suite import redis_server
from .servers import PEERS, PREPARE, install_bun
from .ways_inputs import BUN, COROUTINE_WAYS, FEATURES, REDIS, Feature

_ALL = "ways"
_LOOPS = "loops"
_TENTH = "a tenth the size"
# There are some 200 cells, so each gets a small share of the plan's rounds and time.
_MOST_ROUNDS = 3
_SHARE_OF_A_TURN = 0.1


def _through(way: str, load: Load) -> Load:
    return replace(load, path=f"/{way}{load.path}", publish=f"/{way}{load.publish}")


def _has_coroutines(server: Server) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        direct.open(f"http://127.0.0.1:{server.port}/coroutine/total?n=1", timeout=10).close()
    except urllib.error.HTTPError:
        print("ways: leaving out coroutines, which need GCC 13 or Clang", file=sys.stderr)
        return False
    return True


def _start_servers(plan: Plan, machine: Machine, features: list[Feature], running: ExitStack) -> dict[str, Server]:
    """The server for each way that takes part."""
    ways = {way for feature in features for way in feature.ways}
    servers = {}
    if SLUICE in plan.contestants:
        environment = []
        if REDIS in ways and (plan.bin / "bench-redis").exists():
            folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
            redis = running.enter_context(serving(partial(redis_server, folder), machine.load_core))
            environment = [f"BENCH_REDIS=redis://127.0.0.1:{redis.port}"]
        program = plan.program("bench-ways")
        sluice = running.enter_context(
            serving(lambda port: ["env", *environment, program, "--port", str(port), "--threads", "1"],
                    machine.server_core))
        absent = {BUN, *([] if environment else [REDIS]), *([] if _has_coroutines(sluice) else COROUTINE_WAYS)}
        servers = dict.fromkeys(ways - absent, sluice)
    if BUN in plan.contestants:
        bun = install_bun(plan)
        servers[BUN] = running.enter_context(
            serving(lambda port: [bun, PEERS / "bun" / "ways.js", str(port)], machine.server_core))
    return servers


def _microseconds(generator: Generator, load: Load, server: Server, seconds: float) -> float:
    try:
        reading = generator.apply(load, server, seconds)
    except BenchError as error:
        raise BenchError(f"{load.path} failed: {error}") from None
    return reading.cpu_seconds / reading.count * 1e6


def _time_feature(feature: Feature, servers: dict[str, Server], generator: Generator, plan: Plan) -> Result:
    """Judges the way whose cost grows most between the last two sizes."""
    print(f"ways: {feature.name}", file=sys.stderr)
    ways = [way for way in feature.ways if way in servers]
    loads = {size: feature.load(size) for size in feature.sizes}
    # Publishing is paced, so it takes longer to gather as much work.
    seconds = plan.seconds * _SHARE_OF_A_TURN * (3 if loads[feature.sizes[0]].pattern == "broadcast" else 1)
    if BUN in ways:
        _microseconds(generator, _through(BUN, loads[feature.sizes[-2]]), servers[BUN], 5 * seconds)
    costs: dict[tuple[str, int], list[float]] = {(way, size): [] for size in feature.sizes for way in ways}
    for _ in range(min(plan.rounds, _MOST_ROUNDS)):
        for (way, size), turns in costs.items():
            turns.append(_microseconds(generator, _through(way, loads[size]), servers[way], seconds))

    *_, tenth, whole = feature.sizes
    growth = {way: statistics.median(large / small for large, small in zip(costs[way, whole], costs[way, tenth]))
              for way in ways}
    rows = [{"way": way,
             **{f"{size:,} {feature.unit}": f"{statistics.median(costs[way, size]):,.1f}" for size in feature.sizes},
             "growth": f"{growth[way]:.1f}x"} for way in ways]
    worst = max(ways, key=lambda way: (way != BUN, growth[way]))
    description = (f"{feature.description} In microseconds of the server's CPU time.\n\n{report.table(rows)}\n\n"
                   f"Ten times the input costs most through {worst}:")
    return Result(feature.name, description, "CPU microseconds", Target(_TENTH, 15, at_most=True),
                  {BUN if worst == BUN else SLUICE: list(map(Sample, costs[worst, whole])),
                   _TENTH: list(map(Sample, costs[worst, tenth]))})


def _two_loops(plan: Plan, machine: Machine, generator: Generator) -> Result:
    """Requests are pipelined, so that the server has far more to do than the load that shares its cores."""
    program = plan.program("bench-ways")
    load = replace(_through("typed", FEATURES[0].load(FEATURES[0].sizes[0])), depth=16)
    cores = f"{machine.server_core},{machine.load_core}"
    with ExitStack() as running:
        def start(threads: int) -> Server:
            return running.enter_context(
                serving(lambda port: [program, "--port", str(port), "--threads", str(threads)], cores))

        servers = {SLUICE: start(2), "one loop": start(1)}
        samples = take_turns(_LOOPS, list(servers), plan.rounds,
                             lambda name: Sample(1e6 / _microseconds(generator, load, servers[name], plan.seconds / 2)))
    return Result(_LOOPS, "As headers, 16 requests at a time, on two loops and on one. Both may use either core.",
                  "requests per CPU-second", Target("one loop", 0.9), samples)


def _run(plan: Plan, machine: Machine, versions: list[str]) -> Iterator[Result]:
    wanted = SUITE.scenarios if _ALL in plan.scenarios else plan.scenarios
    features = [feature for feature in FEATURES if feature.name in wanted]
    if not features and _LOOPS not in wanted:
        return
    generator = Generator(plan.program("bench-load"), machine)
    present = [PREPARE[name](plan).version for name in SUITE.contestants if name in plan.contestants]
    versions.extend([version for version in present if version not in versions])
    with ExitStack() as running:
        servers = _start_servers(plan, machine, features, running) if features else {}
        for feature in features if servers else []:
            yield _time_feature(feature, servers, generator, plan)
    if _LOOPS in wanted and SLUICE in plan.contestants:
        yield _two_loops(plan, machine, generator)


SUITE = Suite([_ALL, *(feature.name for feature in FEATURES), _LOOPS], [SLUICE, BUN], _run)
