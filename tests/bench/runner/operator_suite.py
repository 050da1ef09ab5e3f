"""Runs reactive pipelines in process, on one core, beside RxJava."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import java
from .errors import BenchError
from .machine import Machine
from .model import SLUICE, Plan, Result, Sample, Suite, Target, take_turns
from .processes import Command, output_of, pinned

_RXJAVA = "rxjava"
_SCALING = "scaling"
_NUMBERS = range(100_000)


@dataclass(frozen=True)
class _Pipeline:
    name: str
    description: str
    expected_sum: int
    target: float


_PIPELINES = [
    _Pipeline("chain", "range, map, filter, map.", sum((i + 1) * 3 for i in _NUMBERS if i % 2 == 1), 1.2),
    _Pipeline("flatten", "range, then flat_map to a range of 2.", sum(2 * i + 1 for i in _NUMBERS), 2.5),
    _Pipeline("assemble", "For each element, build and run just, map, flat_map, default_if_empty.",
              sum((i + 1) * 2 for i in _NUMBERS), 1),
]


def _commands(plan: Plan, versions: list[str]) -> dict[str, Command]:
    commands: dict[str, Command] = {}
    if SLUICE in plan.contestants:
        commands[SLUICE] = [plan.program("bench-operators")]
    if _RXJAVA in plan.contestants:
        jars = [java.jar("rxjava", "librx-java"), java.jar("reactive-streams", "libreactive-streams-java")]
        source = Path(__file__).resolve().parent.parent / "peers" / _RXJAVA
        commands[_RXJAVA] = [*java.build(source, plan.build_folder(_RXJAVA), jars), "RxJavaPeer"]
        versions.append(f"RxJava {java.jar_version(jars[0])} on {java.version()}")
    return commands


def _scaling(plan: Plan, machine: Machine) -> Result:
    """Judges the operator whose cost per element grows most."""
    rows = [line.split("\t") for line in output_of(pinned(machine.server_core, [plan.program("bench-scaling")]))
            .splitlines()]
    costs = sorted(((float(large) / float(small), name, float(small), float(large)) for name, small, large in rows),
                   reverse=True)
    _, worst, small, large = costs[0]
    description = (f"The cost per element of {len(costs)} pipelines, at 10,000 and at 100,000 elements, groups or "
                   f"subscribers. Linear growth would show as 10x. The table is for {worst}; the five that grow most "
                   f"are {', '.join(f'{name} ({ratio:.2f}x)' for ratio, name, _, _ in costs[:5])}.")
    return Result(_SCALING, description, "nanoseconds per element", Target("a tenth the size", 3, at_most=True),
                  {SLUICE: [Sample(large)], "a tenth the size": [Sample(small)]})


def _run(plan: Plan, machine: Machine, versions: list[str]) -> Iterator[Result]:
    pipelines = [pipeline for pipeline in _PIPELINES if pipeline.name in plan.scenarios]
    commands = _commands(plan, versions) if pipelines else {}
    for pipeline in pipelines if commands else []:
        def measure(name: str) -> Sample:
            command = [*commands[name], pipeline.name, str(plan.seconds)]
            rate, total = output_of(pinned(machine.server_core, command)).split()
            if int(total) != pipeline.expected_sum:
                raise BenchError(f"{name} summed {pipeline.name} to {total}, not {pipeline.expected_sum}")
            return Sample(float(rate))

        yield Result(pipeline.name, pipeline.description, "source elements per CPU-second",
                     Target(_RXJAVA, pipeline.target), take_turns(pipeline.name, list(commands), plan.rounds, measure))
    if _SCALING in plan.scenarios and SLUICE in plan.contestants:
        yield _scaling(plan, machine)


SUITE = Suite([*(pipeline.name for pipeline in _PIPELINES), _SCALING], [SLUICE, _RXJAVA], _run)
