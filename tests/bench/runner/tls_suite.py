"""Repeats json and stream over TLS, on HTTP/1.1 and HTTP/2, beside h2o and Bun."""

import getpass
import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .h2load import H2load, certificate_variables
from .http_scenarios import SCENARIOS, Scenario, Stream
from .http_suite import run_scenario
from .load import Load
from .machine import Machine
from .model import SLUICE, Plan, Result, Suite, Target
from .processes import Command, output_of
from .servers import PREPARE, Contestant

_JSON, _STREAM = (next(each.load for each in SCENARIOS if each.name == name) for name in ("json", "stream"))


class _StreamOverHttp2(Stream):
    def load_for(self, entrant: str) -> Load:
        return replace(self.load, http2=True) if entrant == SLUICE else self.load


_SCENARIOS = [
    Scenario("json-tls", "As json, over TLS. h2o serves the answer as a file.", _JSON, Target("h2o", 1)),
    Scenario("json-h2", "As json-tls, over HTTP/2.", replace(_JSON, http2=True), Target("h2o", 1.5), absent=("bun",)),
    Scenario("json-h2-deep", "As json-h2, on 8 connections with 32 streams each.",
             replace(_JSON, http2=True, connections=8, depth=32), Target("h2o", 1.5), absent=("bun",)),
    Stream("stream-tls", "As stream, over TLS.", _STREAM, Target("bun", 4), absent=("h2o",)),
    _StreamOverHttp2("stream-h2", "As stream-tls, over HTTP/2. Bun.serve stays on HTTP/1.1.", _STREAM,
                     Target("bun", 4), absent=("h2o",)),
]


def _with_variables(plain: Contestant, variables: list[str]) -> Contestant:
    return replace(plain, command=lambda port: ["env", *variables, *plain.command(port)])


def _h2o(folder: Path) -> Contestant:
    answer, config = folder / "answer.json", folder / "h2o.conf"
    answer.write_text(_JSON.expected)

    def command(port: int) -> Command:
        tls = {"certificate-file": str(folder / "certificate.pem"), "key-file": str(folder / "key.pem"),
               "ocsp-update-interval": 0}
        # As root it would otherwise become a user who cannot read the folder.
        user = {"user": getpass.getuser()} if os.geteuid() == 0 else {}
        config.write_text(json.dumps({**user, "num-threads": 1,
                                      "listen": {"host": "127.0.0.1", "port": port, "ssl": tls},
                                      "hosts": {"default": {"paths": {_JSON.path: {"file.file": str(answer)}}}},
                                      "file.etag": "OFF", "send-server-name": "OFF"}))
        return ["h2o", "-c", config]

    return Contestant(command, 0.5, output_of(["h2o", "--version"]).splitlines()[0].replace(" version", ""))


def _run(plan: Plan, machine: Machine, versions: list[str]) -> Iterator[Result]:
    scenarios = [scenario for scenario in _SCENARIOS if scenario.name in plan.scenarios]
    if not scenarios:
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        variables = certificate_variables(folder)
        prepared = {name: _h2o(folder) if name == "h2o" else _with_variables(PREPARE[name](plan), variables)
                    for name in SUITE.contestants if name in plan.contestants}
        versions.extend([each.version for each in prepared.values() if each.version not in versions])
        for scenario in scenarios:
            present = {name: prepared[name] for name in scenario.entrants(prepared)}
            if present:
                yield run_scenario(scenario, present, H2load(machine, folder), plan)


SUITE: Suite = Suite([scenario.name for scenario in _SCENARIOS], [SLUICE, "h2o", "bun"], _run)
