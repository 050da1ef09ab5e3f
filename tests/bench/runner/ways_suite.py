"""Times each feature through each way of calling it, at several sizes, and checks that two loops cost no more."""

import statistics
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from . import report
from .load import Generator
from .machine import Machine
from .model import SLUICE, Plan, Result, Sample, Suite, Target, take_turns
from .processes import serving
from .servers import PREPARE
from .ways_inputs import BUN, BUN_TLS, FEATURES, SECURE_WAYS, Feature
from .ways_servers import Way, start_ways

_ALL = "ways"
_LOOPS = "loops"
_TENTH = "a tenth the size"
# There are some 300 cells, so each gets a small share of the plan's rounds and time.
_MOST_ROUNDS = 3
_SHARE_OF_A_TURN = 0.1


def _time_feature(feature: Feature, servers: dict[str, Way], plan: Plan) -> Result:
    """Judges the way whose cost grows most between the last two sizes."""
    print(f"ways: {feature.name}", file=sys.stderr)
    ways = [way for way in feature.ways if way in servers]
    loads = {size: feature.load(size) for size in feature.sizes}
    # Publishing is paced, so it takes longer to gather as much work.
    seconds = plan.seconds * _SHARE_OF_A_TURN * (3 if loads[feature.sizes[0]].pattern == "broadcast" else 1)
    peers = {BUN, BUN_TLS}.intersection(ways)

    def measure(way: str, size: int, share: float = 1) -> float:
        if way not in SECURE_WAYS:
            return servers[way].microseconds(loads[size], seconds * share)
        # Fewer connections and more time keep their handshakes from counting for much.
        return servers[way].microseconds(replace(loads[size], connections=4), 2 * seconds * share)

    # This fills pools and caches, and a peer's compiler needs longer.
    for way in ways:
        measure(way, feature.sizes[-2], 5 if way in peers else 1)
    costs: dict[tuple[str, int], list[float]] = {(way, size): [] for size in feature.sizes for way in ways}
    for _ in range(min(plan.rounds, _MOST_ROUNDS)):
        for (way, size), turns in costs.items():
            turns.append(measure(way, size))

    *_, tenth, whole = feature.sizes
    growth = {way: statistics.median(large / small for large, small in zip(costs[way, whole], costs[way, tenth]))
              for way in ways}
    rows = [{"way": way,
             **{f"{size:,} {feature.unit}": f"{statistics.median(costs[way, size]):,.1f}" for size in feature.sizes},
             "growth": f"{growth[way]:.1f}x"} for way in ways]
    worst = max(ways, key=lambda way: (way not in peers, growth[way]))
    description = (f"{feature.description} In microseconds of the server's CPU time.\n\n{report.table(rows)}\n\n"
                   f"Ten times the input costs most through {worst}:")
    return Result(feature.name, description, "CPU microseconds", Target(_TENTH, 15, at_most=True),
                  {BUN if worst in peers else SLUICE: list(map(Sample, costs[worst, whole])),
                   _TENTH: list(map(Sample, costs[worst, tenth]))})


def _two_loops(plan: Plan, machine: Machine, generator: Generator) -> Result:
    """Requests are pipelined, so that the server has far more to do than the load that shares its cores."""
    program = plan.program("bench-ways")
    load = replace(FEATURES[0].load(FEATURES[0].sizes[0]), depth=16)
    cores = f"{machine.server_core},{machine.load_core}"
    with ExitStack() as running:
        def start(threads: int) -> Way:
            server = running.enter_context(
                serving(lambda port: [program, "--port", str(port), "--threads", str(threads)], cores))
            return Way(server, generator, "typed")

        servers = {SLUICE: start(2), "one loop": start(1)}
        samples = take_turns(_LOOPS, list(servers), plan.rounds,
                             lambda name: Sample(1e6 / servers[name].microseconds(load, plan.seconds / 2)))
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
        names = {way for feature in features for way in feature.ways}
        servers = start_ways(plan, machine, names, running) if features else {}
        for feature in features:
            if servers.keys() & feature.ways:
                yield _time_feature(feature, servers, plan)
    if _LOOPS in wanted and SLUICE in plan.contestants:
        yield _two_loops(plan, machine, generator)


SUITE = Suite([_ALL, *(feature.name for feature in FEATURES), _LOOPS], [SLUICE, BUN], _run)
