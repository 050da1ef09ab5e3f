"""Calls from a handler to an upstream: the caller on one core, the upstream and the load on the other."""

import time
from collections.abc import Iterator
from dataclasses import replace
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from .errors import BenchError
from .http_scenarios import SCENARIOS, Scenario
from .http_suite import run_scenario
from .load import Generator
from .machine import Machine
from .model import SLUICE, Plan, Result, Sample, Suite, Target, take_turns
from .processes import Command, Server, serving
from .servers import PREPARE, Contestant

_BUN = "bun"
_BUN_CALLER = Path(__file__).resolve().parent.parent / "peers/bun/caller.js"
_BURST = "call-burst"
_BURST_CALLS = 5000
_BURST_BUDGET_MS = 1000


def _through_caller(served: str, name: str, description: str) -> Scenario:
    scenario = next(each for each in SCENARIOS if each.name == served)
    return replace(scenario, name=name, description=description, target=Target(_BUN, 2))


_SCENARIOS = [
    _through_caller("json", "call", "As json, but the handler fetches the Student from an upstream and decodes it."),
    _through_caller("stream", "relay", "As stream, but each event comes from an upstream, and is decoded and encoded."),
]


def _url(server: Server) -> str:
    return f"http://127.0.0.1:{server.port}"


def _sluice_caller(plan: Plan, port: int, *flags: str) -> Command:
    return [plan.program("bench-caller"), "--port", str(port), "--threads", "1", *flags]


def _caller(name: str, plan: Plan, upstream: Server) -> Contestant:
    server = PREPARE[name](plan)
    if name == SLUICE:
        return replace(server, command=lambda port: _sluice_caller(plan, port, "--upstream", _url(upstream)))
    return replace(server, command=lambda port: [server.command(port)[0], _BUN_CALLER, str(port), _url(upstream)])


def _time_burst(caller: Server) -> Sample:
    connection = HTTPConnection("127.0.0.1", caller.port, timeout=60)
    try:
        began = time.monotonic()
        connection.request("GET", f"/burst?n={_BURST_CALLS}")
        answer = connection.getresponse().read().decode()
        took = time.monotonic() - began
    except (OSError, HTTPException) as error:
        raise BenchError(f"{_BURST} got no answer: {error}") from None
    finally:
        connection.close()
    if answer != str(sum(range(_BURST_CALLS + 1))):
        raise BenchError(f"not every call of {_BURST} was answered: {answer}")
    return Sample(took * 1000)


def _burst(plan: Plan, machine: Machine) -> Result:
    def measure(_: str) -> Sample:
        with serving(lambda port: _sluice_caller(plan, port), machine.load_core) as slow:
            with serving(_caller(SLUICE, plan, slow).command, machine.server_core) as caller:
                return _time_burst(caller)

    samples = take_turns(_BURST, [SLUICE], plan.rounds, measure)
    description = (f"One loop makes {_BURST_CALLS:,} calls at once, each on a new connection, to an upstream that "
                   "takes 200 ms.")
    return Result(_BURST, description, "milliseconds for all", Target("the budget", 1, at_most=True),
                  {**samples, "the budget": [Sample(_BURST_BUDGET_MS)] * plan.rounds})


def _run(plan: Plan, machine: Machine, versions: list[str]) -> Iterator[Result]:
    scenarios = [scenario for scenario in _SCENARIOS if scenario.name in plan.scenarios]
    names = [name for name in (SLUICE, _BUN) if name in plan.contestants]
    if scenarios and names:
        generator = Generator(plan.program("bench-load"), machine)
        with serving(PREPARE[SLUICE](plan).command, machine.load_core) as upstream:
            callers = {name: _caller(name, plan, upstream) for name in names}
            versions.extend(caller.version for caller in callers.values() if caller.version not in versions)
            for scenario in scenarios:
                yield run_scenario(scenario, callers, generator, plan)
    if _BURST in plan.scenarios and SLUICE in names:
        yield _burst(plan, machine)


SUITE = Suite([*(scenario.name for scenario in _SCENARIOS), _BURST], [SLUICE, _BUN], _run)
