"""The HTTP contestants: how each is prepared and started."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import java
from .errors import BenchError
from .model import SLUICE, Plan
from .processes import Command, output_of

PEERS = Path(__file__).resolve().parent.parent / "peers"


@dataclass(frozen=True)
class Contestant:
    command: Callable[[int], Command]
    warm_seconds: float
    version: str


def _sluice(plan: Plan) -> Contestant:
    program = plan.program("bench-server")
    return Contestant(lambda port: [program, "--port", str(port), "--threads", "1"], 0.5,
                      f"Sluice built by {output_of([compiler(plan), '--version']).splitlines()[0]}")


def _floor(plan: Plan) -> Contestant:
    program = plan.program("bench-floor")
    return Contestant(lambda port: [program, str(port)], 0.5, f"the floor on {output_of([program, '--version'])}")


def install_bun(plan: Plan) -> Path:
    source, folder = PEERS / "bun", plan.build_folder("bun")
    installed = folder / "installed.json"
    manifest = (source / "package.json").read_text()
    if not installed.exists() or installed.read_text() != manifest:
        shutil.copy(source / "package.json", folder)
        # The package's install script only moves the binary out of the platform's package, where it runs as well.
        output_of(["npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"], folder=folder)
        installed.write_text(manifest)
    # The shortest name is the default build; the others are for musl or for older processors.
    builds = sorted(folder.glob("node_modules/@oven/*/bin/bun"), key=lambda path: len(str(path)))
    if not builds:
        raise BenchError(f"npm installed no Bun for this platform in {folder}")
    return builds[0]


def _bun(plan: Plan) -> Contestant:
    bun = install_bun(plan)
    return Contestant(lambda port: [bun, PEERS / "bun" / "server.js", str(port)], 2,
                      f"Bun {output_of([bun, '--version'])}")


def _netty(plan: Plan) -> Contestant:
    netty = [java.jar(f"netty-{part}", "libnetty-java")
             for part in ("common", "buffer", "resolver", "transport", "codec", "codec-http")]
    jackson = [java.jar(f"jackson-{part}", "libjackson2-databind-java") for part in ("databind", "core", "annotations")]
    launch = java.build(PEERS / "netty", plan.build_folder("netty"), netty + jackson)
    # These let Netty allocate direct buffers without the JDK's zeroing and cleaners.
    flags = ["--add-opens=java.base/java.nio=ALL-UNNAMED", "-Dio.netty.tryReflectionSetAccessible=true"]
    return Contestant(lambda port: [*launch, *flags, "NettyPeer", str(port)], 15,
                      f"Netty {java.jar_version(netty[0])} with Jackson {java.jar_version(jackson[0])} "
                      f"on {java.version()}")


def compiler(plan: Plan) -> str:
    """The one that built Sluice."""
    cache = plan.bin.parent / "CMakeCache.txt"
    for line in cache.read_text().splitlines() if cache.exists() else []:
        if line.startswith("CMAKE_CXX_COMPILER:"):
            return line.partition("=")[2]
    raise BenchError(f"{cache} does not name a compiler")


PREPARE: dict[str, Callable[[Plan], Contestant]] = {SLUICE: _sluice, "floor": _floor, "bun": _bun, "netty": _netty}
