"""Drives h2load over TLS, and reads the server's CPU clock around it."""

import re
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError
from .load import Load, Reading
from .machine import Machine
from .processes import Server, output_of, pinned

_GRACE_SECONDS = 60


def _cpu_seconds(pid: int) -> float:
    # Linux's id for a process's CPU clock, as clock_getcpuclockid gives it.
    return time.clock_gettime((~pid << 3) | 2)


def _number(pattern: str, report: str) -> int:
    found = re.search(pattern, report)
    if not found:
        raise BenchError(f"h2load's report has no `{pattern}`:\n{report}")
    return int(found[1])


@dataclass(frozen=True)
class H2load:
    """h2load checks statuses and counts bytes, so curl first checks one whole answer. `depth` is streams at once."""

    machine: Machine
    certificate: Path

    def apply(self, load: Load, server: Server, seconds: float) -> Reading:
        url = f"https://127.0.0.1:{server.port}{load.path}"
        answer = output_of(["curl", "-q", "-sS", "--noproxy", "*", "--cacert", self.certificate,
                            "--http2" if load.http2 else "--http1.1", "-w", "%{http_version}", url])
        if answer != load.expected + ("2" if load.http2 else "1.1"):
            raise BenchError(f"{url} gave the wrong body or protocol: {answer[:100]}...{answer[-100:]}")
        with tempfile.NamedTemporaryFile("r") as log:
            command = ["h2load", "--npn-list", "h2" if load.http2 else "http/1.1", "-c", str(load.connections),
                       "-m", str(load.depth), "-D", f"{round(seconds * 1000)}ms", "--log-file", log.name,
                       "--tls13-ciphers", "TLS_AES_128_GCM_SHA256", url]
            before = _cpu_seconds(server.pid)
            report = output_of(pinned(self.machine.load_core, command), timeout=seconds + _GRACE_SECONDS)
            cpu_seconds = _cpu_seconds(server.pid) - before
            delays = sorted(int(line.rpartition("\t")[2]) / 1e6 for line in log) or [0]
        answered = _number(r"\((\d+)\) data", report) / len(load.expected)
        faults = sum(_number(rf"(\d+) {kind}", report) for kind in ("failed", "errored", "3xx", "4xx", "5xx"))
        if faults or answered == 0 or answered < _number(r"(\d+) succeeded", report):
            raise BenchError(f"h2load saw wrong answers:\n{report}")
        return Reading(answered, seconds, cpu_seconds, delays[len(delays) // 2], delays[len(delays) * 99 // 100], 0)
