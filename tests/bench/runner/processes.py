"""Child processes: each is bounded in time and stopped by its own id."""

import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError

Command = Sequence[str | Path]

_START_SECONDS = 30


@dataclass(frozen=True)
class Server:
    pid: int
    port: int


def pinned(core: int | str, command: Command) -> Command:
    """`core` may be a list such as "0,1". taskset becomes the command, so the process id stays that of the program."""
    return ["taskset", "--cpu-list", str(core), *command]


def output_of(command: Command, timeout: float = 300, folder: Path | None = None) -> str:
    try:
        done = subprocess.run(command, cwd=folder, timeout=timeout, stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, errors="replace")
    except FileNotFoundError:
        raise BenchError(f"{command[0]} is not installed") from None
    except subprocess.TimeoutExpired:
        raise BenchError(f"`{_spelled(command)}` did not finish in {timeout:.0f} s") from None
    if done.returncode != 0:
        raise BenchError(f"`{_spelled(command)}` failed:\n{done.stderr.strip()}")
    return done.stdout.strip()


@contextmanager
def serving(command_for_port: Callable[[int], Command], core: int | str,
            stop_with: signal.Signals = signal.SIGKILL) -> Iterator[Server]:
    """Runs a server on a free loopback port. If it dies early, the error holds the end of its output."""
    port = _free_port()
    command = command_for_port(port)
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(pinned(core, command), stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            _await_listening(process, port)
            yield Server(process.pid, port)
        except BenchError as error:
            if process.poll() is None:
                raise
            log.seek(0)
            raise BenchError(f"{error}\n`{_spelled(command)}` ended with status {process.returncode}:\n"
                             f"{log.read()[-2000:]}") from None
        finally:
            process.send_signal(stop_with)
            process.wait()


def _spelled(command: Command) -> str:
    return " ".join(map(str, command))


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _await_listening(process: "subprocess.Popen[bytes]", port: int) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            socket.create_connection(("127.0.0.1", port), timeout=1).close()
            return
        except OSError:
            time.sleep(0.02)
    raise BenchError(f"the server did not start listening on port {port}")
