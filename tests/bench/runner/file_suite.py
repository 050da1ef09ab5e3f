"""Serves a large static file beside nginx."""

import random
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .errors import BenchError
from .http_scenarios import Scenario
from .http_suite import run_scenario
from .load import Generator, Load
from .machine import Machine
from .model import SLUICE, Plan, Result, Suite, Target
from .processes import Command, output_of
from .servers import PREPARE, Contestant

_SCENARIO = "static-file"
_FILE_BYTES = 100_000_000

# One process, so that its CPU clock covers all of nginx's work.
_NGINX_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
  access_log off;
  sendfile on;
  tcp_nopush on;
  default_type application/octet-stream;
  client_body_temp_path temp;
  proxy_temp_path temp;
  fastcgi_temp_path temp;
  uwsgi_temp_path temp;
  scgi_temp_path temp;
  server {{
    listen 127.0.0.1:{port};
    root .;
  }}
}}
"""


def _sluice(plan: Plan, folder: Path) -> Contestant:
    plain = PREPARE[SLUICE](plan)
    return replace(plain, command=lambda port: ["env", f"BENCH_FILES={folder / 'files'}", *plain.command(port)])


def _nginx(_: Plan, folder: Path) -> Contestant:
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or ""
    if not program:
        raise BenchError("nginx is not installed")

    def command(port: int) -> Command:
        (folder / "nginx.conf").write_text(_NGINX_CONFIG.format(port=port))
        return [str(program), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]

    # It prints its version on standard error.
    return Contestant(command, 0.5, output_of(["sh", "-c", '"$0" -v 2>&1', program]).removeprefix("nginx version: "))


_PREPARE = {SLUICE: _sluice, "nginx": _nginx}


def _run(plan: Plan, machine: Machine, versions: list[str]) -> Iterator[Result]:
    names = [name for name in _PREPARE if name in plan.contestants]
    if _SCENARIO not in plan.scenarios or not names:
        return
    content = random.Random(0).randbytes(_FILE_BYTES // 2).hex()
    scenario = Scenario(_SCENARIO, "4 connections download a 100 MB file that is in the kernel's cache.",
                        Load("/files/large.bin", "application/octet-stream", content, connections=4),
                        Target("nginx", 0.8))
    with tempfile.TemporaryDirectory(dir=plan.build_folder("nginx")) as temporary:
        folder = Path(temporary)
        (folder / "files").mkdir()
        (folder / "files" / "large.bin").write_text(content)
        contestants = {name: _PREPARE[name](plan, folder) for name in names}
        versions.extend([each.version for each in contestants.values() if each.version not in versions])
        yield run_scenario(scenario, contestants, Generator(plan.program("bench-load"), machine), plan)


SUITE = Suite([_SCENARIO], list(_PREPARE), _run)
