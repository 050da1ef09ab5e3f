"""What every suite has in common: the plan that it follows and the results that it gives."""

import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError
from .machine import Machine

SLUICE = "sluice"


@dataclass(frozen=True)
class Plan:
    """What the user asked for."""

    bin: Path
    scenarios: Sequence[str]
    contestants: Sequence[str]
    rounds: int
    seconds: float

    def program(self, name: str) -> Path:
        path = self.bin / name
        if not path.is_file():
            raise BenchError(f"{path} is missing; build it first")
        return path

    def build_folder(self, peer: str) -> Path:
        """Where a peer is installed or compiled, out of the source tree."""
        folder = self.bin.parent / "bench-peers" / peer
        folder.mkdir(parents=True, exist_ok=True)
        return folder


@dataclass(frozen=True)
class Sample:
    """One contestant's turn. Targets are judged on `figure`; the rest is shown beside it where it has a meaning."""

    figure: float
    wall_rate: float | None = None
    p99_seconds: float | None = None
    p50_seconds: float | None = None


@dataclass(frozen=True)
class Target:
    """A bound on Sluice's figure divided by a rival's."""

    rival: str
    ratio: float
    at_most: bool = False

    def is_met_by(self, ratio: float) -> bool:
        return ratio <= self.ratio if self.at_most else ratio >= self.ratio


@dataclass(frozen=True)
class Result:
    scenario: str
    description: str
    unit: str
    target: Target | None
    samples: dict[str, list[Sample]]

    def figure(self, contestant: str) -> float:
        return statistics.median(sample.figure for sample in self.samples[contestant])

    def ratio(self, contestant: str) -> float | None:
        """The contestant's figure over that of the target's rival, if both ran.

        It is taken round by round, because a machine's speed drifts less within a round than between rounds.
        """
        if self.target is None or contestant not in self.samples or self.target.rival not in self.samples:
            return None
        rounds = zip(self.samples[contestant], self.samples[self.target.rival])
        return statistics.median(own.figure / rival.figure for own, rival in rounds)


@dataclass(frozen=True)
class Suite:
    """A family of scenarios. `run` yields those that the plan names, and adds its contestants' versions to the list."""

    scenarios: Sequence[str]
    contestants: Sequence[str]
    run: Callable[[Plan, Machine, list[str]], Iterator[Result]]


def take_turns(scenario: str, contestants: Sequence[str], rounds: int,
               measure: Callable[[str], Sample]) -> dict[str, list[Sample]]:
    """Measures each contestant once a round, so that a slow spell of the machine falls on all of them."""
    samples: dict[str, list[Sample]] = {name: [] for name in contestants}
    for number in range(1, rounds + 1):
        for name in contestants:
            sample = measure(name)
            samples[name].append(sample)
            print(f"{scenario}, round {number}: {name} {sample.figure:,.0f}", file=sys.stderr)
    return samples
