"""What a real service pays: for many routes, request ids and metrics, and in compile time."""

import resource
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .http_scenarios import SCENARIOS
from .http_suite import run_scenario
from .load import Generator
from .machine import Machine
from .model import SLUICE, Plan, Result, Sample, Suite, Target, take_turns
from .processes import output_of, pinned
from .servers import PREPARE, compiler

_PRODUCTION = "production"
_COMPILE = "compile"
_ROOT = Path(__file__).resolve().parents[3]
_COMPILE_BUDGET_MS = 3000


def _production(plan: Plan, machine: Machine) -> Result:
    bare = PREPARE[SLUICE](plan)
    loaded = replace(bare, command=lambda port: ["env", "BENCH_PRODUCTION=1", *bare.command(port)])
    scenario = replace(next(each for each in SCENARIOS if each.name == "json"), name=_PRODUCTION,
                       description="As json, among 1,000 other routes and with request ids and metrics on.",
                       target=Target("bare", 0.9))
    return run_scenario(scenario, {SLUICE: loaded, "bare": bare}, Generator(plan.program("bench-load"), machine), plan)


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _compile(plan: Plan, machine: Machine) -> Result:
    def measure(_: str) -> Sample:
        before = _children_cpu_seconds()
        output_of(pinned(machine.server_core, [compiler(plan), "-std=c++23", "-O2", "-I", _ROOT / "framework", "-c",
                                               _ROOT / "apps/hello/main.cpp", "-o", plan.bin.parent / "hello.o"]))
        return Sample((_children_cpu_seconds() - before) * 1000)

    samples = take_turns(_COMPILE, [SLUICE], plan.rounds, measure)
    return Result(_COMPILE, "Compiling apps/hello at -O2, against a fixed budget.", "CPU milliseconds",
                  Target("the budget", 1, at_most=True),
                  {**samples, "the budget": [Sample(_COMPILE_BUDGET_MS)] * plan.rounds})


def _run(plan: Plan, machine: Machine, _: list[str]) -> Iterator[Result]:
    for name, run in ((_PRODUCTION, _production), (_COMPILE, _compile)):
        if name in plan.scenarios and SLUICE in plan.contestants:
            yield run(plan, machine)


SUITE = Suite([_PRODUCTION, _COMPILE], [SLUICE], _run)
