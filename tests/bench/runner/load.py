"""Drives bench-load, which checks every answer and reads the server's CPU clock and resident memory."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from .errors import BenchError
from .machine import Machine
from .processes import Server, output_of, pinned

_SPARE_DESCRIPTORS = 200
_GRACE_SECONDS = 60


@dataclass(frozen=True)
class Load:
    """A request, the exact body that must come back, and how hard to ask. A `body` makes it a POST."""

    path: str
    media_type: str
    expected: str
    connections: int
    depth: int = 1
    body: str = ""
    pattern: Literal["exchanges", "connections", "ticks", "broadcast", "flooded", "stalled"] = "exchanges"
    headers: tuple[str, ...] = ()
    body_type: str = "application/json"
    publish: str = "/publish?n="
    http2: bool = False

    def request(self, port: int) -> bytes:
        body = self.body.encode()
        lines = [f"{'POST' if body else 'GET'} {self.path} HTTP/1.1", f"Host: 127.0.0.1:{port}", *self.headers]
        if body:
            lines += [f"Content-Type: {self.body_type}", f"Content-Length: {len(body)}"]
        return "\r\n".join([*lines, "", ""]).encode() + body


@dataclass(frozen=True)
class Reading:
    """What bench-load measured. `count` is of responses for exchanges, and otherwise of events."""

    count: float
    wall_seconds: float
    cpu_seconds: float
    p50_seconds: float
    p99_seconds: float
    resident_growth: int


class LoadSource(Protocol):
    @property
    def machine(self) -> Machine: ...

    def apply(self, load: Load, server: Server, seconds: float) -> Reading: ...


@dataclass(frozen=True)
class Generator:
    program: Path
    machine: Machine

    def apply(self, load: Load, server: Server, seconds: float) -> Reading:
        needed = load.connections + _SPARE_DESCRIPTORS
        if self.machine.open_files < needed:
            raise BenchError(f"the hard limit on open files is {self.machine.open_files}; raise it to {needed}")
        with tempfile.TemporaryDirectory() as folder:
            request, expected = Path(folder, "request"), Path(folder, "expected")
            request.write_bytes(load.request(server.port))
            expected.write_bytes(load.expected.encode())
            flags = {"pattern": load.pattern, "port": server.port, "server-pid": server.pid,
                     "connections": load.connections, "depth": load.depth, "milliseconds": round(seconds * 1000),
                     "request": request, "media-type": load.media_type, "expect": expected, "publish": load.publish}
            arguments = [word for name, value in flags.items() for word in (f"--{name}", str(value))]
            command = pinned(self.machine.load_core, [self.program, *arguments])
            return Reading(**json.loads(output_of(command, timeout=seconds + _GRACE_SECONDS)))
