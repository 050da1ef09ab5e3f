"""Drives h2load over TLS, and reads the server's CPU clock around it."""

import re
import time
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError
from .load import Load, Reading
from .machine import Machine
from .processes import Server, output_of, pinned

_GRACE_SECONDS = 60
_FRESH_CONNECTIONS = 100


def _cpu_seconds(pid: int) -> float:
    # Linux's id for a process's CPU clock, as clock_getcpuclockid gives it.
    return time.clock_gettime((~pid << 3) | 2)


def _number(pattern: str, report: str) -> int:
    found = re.search(pattern, report)
    if not found:
        raise BenchError(f"h2load's report has no `{pattern}`:\n{report}")
    return int(found[1])


def certificate_variables(folder: Path) -> list[str]:
    """Makes certificate.pem and key.pem in the folder, and names them as the servers expect."""
    output_of(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes",
               "-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem",
               "-out", "certificate.pem"], folder=folder)
    return [f"SLUICE_TLS_CERTIFICATE={folder / 'certificate.pem'}", f"SLUICE_TLS_KEY={folder / 'key.pem'}"]


@dataclass(frozen=True)
class H2load:
    """h2load checks statuses and counts bytes, so curl first checks one whole answer. `depth` is streams at once.

    `folder` has the server's certificate.
    """

    machine: Machine
    folder: Path

    def apply(self, load: Load, server: Server, seconds: float) -> Reading:
        url = f"https://127.0.0.1:{server.port}{load.path}"
        body, log = self.folder / "body", self.folder / "h2load.log"
        body.write_text(load.body)
        log.write_text("")
        lines = [line for line in load.headers if not line.startswith("Connection:")]
        lines += [f"Content-Type: {load.body_type}"] if load.body else []
        headers = [word for line in lines for word in ("-H", line)]
        answer = output_of(["curl", "-q", "-sS", "--noproxy", "*", "--cacert", self.folder / "certificate.pem",
                            "--http2" if load.http2 else "--http1.1", "-w", "%{http_version}", *headers,
                            *(["--data-binary", f"@{body}"] if load.body else []), url])
        if answer != load.expected + ("2" if load.http2 else "1.1"):
            raise BenchError(f"{url} gave the wrong body or protocol: {answer[:100]}...{answer[-100:]}")

        amount = ["-c", str(load.connections), "-m", str(load.depth), "-D", f"{round(seconds * 1000)}ms"]
        if load.pattern == "connections":
            amount = ["-c", str(_FRESH_CONNECTIONS), "-n", str(_FRESH_CONNECTIONS)]
        command = ["h2load", "--npn-list", "h2" if load.http2 else "http/1.1", *amount, "--log-file", str(log),
                   "--tls13-ciphers", "TLS_AES_128_GCM_SHA256", *headers,
                   *(["-d", str(body)] if load.body else []), url]
        before = _cpu_seconds(server.pid)
        report = output_of(pinned(self.machine.load_core, command), timeout=seconds + _GRACE_SECONDS)
        cpu_seconds = _cpu_seconds(server.pid) - before

        answered = _number(r"\((\d+)\) data", report) / len(load.expected.encode())
        faults = sum(_number(rf"(\d+) {kind}", report) for kind in ("failed", "errored", "3xx", "4xx", "5xx"))
        if faults or answered == 0 or answered < _number(r"(\d+) succeeded", report):
            raise BenchError(f"h2load saw wrong answers:\n{report}")
        delays = sorted(int(line.rpartition("\t")[2]) / 1e6 for line in log.read_text().splitlines()) or [0]
        return Reading(answered, seconds, cpu_seconds, delays[len(delays) // 2], delays[len(delays) * 99 // 100], 0)
