"""Starts what each way of calling needs: its server, and any upstream, Redis or database behind that."""

import tempfile
from collections.abc import Set
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from . import data_suite
from .errors import BenchError
from .h2load import H2load, certificate_variables
from .load import Generator, Load, LoadSource
from .machine import Machine
from .model import SLUICE, Plan
from .processes import Server, serving
from .redis_suite import redis_server
from .servers import PEERS, install_bun
from .ways_inputs import BUN, BUN_TLS, CLIENT_WAYS, HTTP2, REDIS, TLS, stored_tables


@dataclass(frozen=True)
class Way:
    """`folder` is where the server keeps the way's routes."""

    server: Server
    source: LoadSource
    folder: str
    http2: bool = False

    def microseconds(self, load: Load, seconds: float) -> float:
        """Of the server's CPU time, for each answer."""
        load = replace(load, path=f"/{self.folder}{load.path}", publish=f"/{self.folder}{load.publish}",
                       http2=self.http2)
        try:
            reading = self.source.apply(load, self.server, seconds)
        except BenchError as error:
            raise BenchError(f"{load.path} failed: {error}") from None
        return reading.cpu_seconds / reading.count * 1e6


def start_ways(plan: Plan, machine: Machine, names: Set[str], running: ExitStack) -> dict[str, Way]:
    """Those of the named ways that take part."""
    folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
    plain, secure = Generator(plan.program("bench-load"), machine), H2load(machine, folder)
    tls = certificate_variables(folder)

    def sluice(variables: list[str], core: int = machine.server_core) -> Server:
        command = ["env", *variables, str(plan.program("bench-ways")), "--threads", "1", "--port"]
        return running.enter_context(serving(lambda port: [*command, str(port)], core))

    def bun(variables: list[str]) -> Server:
        command = ["env", *variables, str(install_bun(plan)), str(PEERS / "bun" / "ways.js")]
        return running.enter_context(serving(lambda port: [*command, str(port)], machine.server_core))

    ways = {}
    if SLUICE in plan.contestants:
        behind = []
        if REDIS in names:
            redis = running.enter_context(serving(partial(redis_server, folder), machine.load_core))
            behind.append(f"BENCH_REDIS=redis://127.0.0.1:{redis.port}")
        if names & set(CLIENT_WAYS):
            behind.append(f"BENCH_UPSTREAM=http://127.0.0.1:{sluice([], machine.load_core).port}")
        for engine in sorted(names & data_suite.DATABASES.keys()):
            url = running.enter_context(data_suite.DATABASES[engine](plan, machine, [], stored_tables()))
            behind.append(f"BENCH_{engine.upper()}={url}")
        server = sluice(behind)
        ways = {name: Way(server, plain, name) for name in names - {BUN, BUN_TLS}}
        server = sluice(tls)
        ways |= {TLS: Way(server, secure, "usual"), HTTP2: Way(server, secure, "usual", http2=True)}
    if BUN in plan.contestants:
        ways |= {BUN: Way(bun([]), plain, BUN), BUN_TLS: Way(bun(tls), secure, BUN)}
    return ways
