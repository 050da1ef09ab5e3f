"""Runs the HTTP scenarios: the server on one core, the load on another, over loopback."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

from .errors import BenchError
from .http_scenarios import SCENARIOS, Scenario
from .load import Generator, LoadSource
from .machine import Machine
from .model import Plan, Result, Sample, Suite, take_turns
from .processes import Server, serving
from .servers import PREPARE, Contestant

# Lets the last contestant finish closing its connections before the next one has the core.
_SETTLE_SECONDS = 0.15


def run_scenario(scenario: Scenario, contestants: dict[str, Contestant], generator: LoadSource, plan: Plan) -> Result:
    core = generator.machine.server_core
    warmed: dict[str, Server] = {}

    def turn(name: str, server: Server, seconds: float) -> Sample:
        time.sleep(_SETTLE_SECONDS)
        try:
            return scenario.sample(generator.apply(scenario.load_for(name), server, seconds))
        except BenchError as error:
            raise BenchError(f"{name} did not complete {scenario.name}: {error}") from None

    def measure(name: str) -> Sample:
        if name in warmed:
            return turn(name, warmed[name], plan.seconds)
        with serving(contestants[name].command, core) as fresh:
            return turn(name, fresh, plan.seconds)

    with ExitStack() as running:
        if not scenario.needs_fresh_process:
            for name, contestant in contestants.items():
                print(f"{scenario.name}: warming {name} for {contestant.warm_seconds:g} s", file=sys.stderr)
                warmed[name] = running.enter_context(serving(contestant.command, core))
                turn(name, warmed[name], contestant.warm_seconds)
        samples = take_turns(scenario.name, list(contestants), plan.rounds, measure)
    return Result(scenario.name, scenario.description, scenario.unit, scenario.target, samples)


def _run(plan: Plan, machine: Machine, versions: list[str]) -> Iterator[Result]:
    scenarios = [scenario for scenario in SCENARIOS if scenario.name in plan.scenarios]
    if not scenarios:
        return
    generator = Generator(plan.program("bench-load"), machine)
    prepared = {name: prepare(plan) for name, prepare in PREPARE.items() if name in plan.contestants}
    versions.extend(contestant.version for contestant in prepared.values())
    for scenario in scenarios:
        present = {entrant: prepared[name] for entrant, name in scenario.entrants(prepared).items()}
        if present:
            yield run_scenario(scenario, present, generator, plan)


SUITE = Suite([scenario.name for scenario in SCENARIOS], list(PREPARE), _run)
