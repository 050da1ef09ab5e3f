"""Builds Java peers against Debian's jars."""

import os
from collections.abc import Sequence
from pathlib import Path

from .errors import BenchError
from .processes import Command, output_of

_JARS = Path("/usr/share/java")


def jar(name: str, package: str) -> Path:
    path = _JARS / f"{name}.jar"
    if not path.exists():
        raise BenchError(f"{path} is missing; install {package}")
    return path


def jar_version(path: Path) -> str:
    """Debian installs each jar under a second name that ends in its version."""
    versioned = next(_JARS.glob(f"{path.stem}-[0-9]*.jar"), None)
    return versioned.stem.removeprefix(f"{path.stem}-") if versioned else "of unknown version"


def version() -> str:
    return output_of(["java", "--version"]).splitlines()[0]


def build(source: Path, classes: Path, jars: Sequence[Path]) -> Command:
    """Compiles the sources in a folder. Returns the command that runs them, up to the name of the main class."""
    class_path = os.pathsep.join(map(str, [classes, *jars]))
    output_of(["javac", "-cp", class_path, "-d", classes, *sorted(source.glob("*.java"))])
    return ["java", "-cp", class_path]
