"""The machine under the benchmark: its two cores, its limits and its description."""

import os
import platform
import re
import resource
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError


@dataclass(frozen=True)
class Machine:
    server_core: int
    load_core: int
    open_files: int

    @staticmethod
    def claim() -> "Machine":
        """Picks the cores, and raises the open-file limit that servers and load inherit."""
        usable = sorted(os.sched_getaffinity(0))
        if len(usable) < 2:
            raise BenchError("the benchmark needs two cores, one for the server and one for the load")
        # Two threads of one physical core slow each other down, so they are the last choice.
        load_core = max(usable[1:], key=lambda core: _siblings(core) != _siblings(usable[0]))
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        return Machine(usable[0], load_core, most)

    def describe(self) -> str:
        model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
        return (f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB; "
                f"{platform.freedesktop_os_release()['PRETTY_NAME']}, Linux {platform.release()}")


def _siblings(core: int) -> str:
    listing = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")
    return listing.read_text() if listing.exists() else str(core)
