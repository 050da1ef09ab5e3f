"""Projects outside the checkout, made from the manual's own text."""

import http.client
import json
import os
import re
import shlex
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["ADOPTION_BUILD"])
LAYERS = os.environ["ADOPTION_LAYERS"].split(",")


def code_block(page: str, containing: str) -> str:
    """The first block of code on a page that has this text."""
    blocks: list[str] = re.findall(r"^```\w+\n(.*?)^```", (CHECKOUT / page).read_text(), re.M | re.S)
    return next(block for block in blocks if containing in block)


def without(*packages: str) -> list[str]:
    """Options that make CMake behave as if these were not installed."""
    return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in packages]


def run(*command: str | Path) -> str:
    """Gives the command's output, or fails the test with it."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        raise AssertionError(f"{shlex.join(map(str, command))} gave {result.returncode}:\n{result.stdout}")
    return result.stdout


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.output = folder / "build"

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def configure(self, *options: str) -> str:
        return run("cmake", "-S", self.folder, "-B", self.output, "-G", "Ninja", *options)

    def build(self) -> None:
        run("cmake", "--build", self.output)

    def commands(self) -> list[list[str]]:
        """Every command of a full build."""
        return [shlex.split(line) for line in run("ninja", "-C", self.output, "-t", "commands").splitlines()]


class OutsideTest(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="sluice-")))

    def install(self) -> str:
        """Installs the built libraries and then moves them. Gives the option that finds them."""
        run("cmake", "--install", BUILD, "--prefix", self.scratch / "first-place")
        return f"-DCMAKE_PREFIX_PATH={(self.scratch / 'first-place').rename(self.scratch / 'prefix')}"

    def example(self, lists: str = code_block("docs/getting-started.md", "find_package(sluice REQUIRED)")) -> Project:
        """The README's program, with this CMakeLists.txt."""
        project = Project(self.scratch / "example")
        project.write("CMakeLists.txt", lists)
        project.write("main.cpp", code_block("README.md", "int main"))
        return project

    def every_layer(self) -> Project:
        """For each layer, a program that finds only that layer and links all of its code."""
        project = Project(self.scratch / "layers")
        project.write("main.cpp", "int main() {}\n")
        project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 4.4)\nproject(layers CXX)\n"
                      + "".join(f"add_subdirectory({layer})\n" for layer in LAYERS))
        for layer in LAYERS:
            project.write(f"{layer}/CMakeLists.txt", f"""
                find_package(sluice REQUIRED COMPONENTS {layer})
                add_executable(with-{layer} ../main.cpp)
                target_link_libraries(with-{layer} $<LINK_LIBRARY:WHOLE_ARCHIVE,sluice::{layer}>)
                """)
        return project

    def assert_streams_students(self, program: Path) -> None:
        with subprocess.Popen([program, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
            watchdog = threading.Timer(60, server.kill)
            watchdog.start()
            try:
                assert server.stdout
                ports = (match[1] for line in server.stdout if (match := re.search(r"//127\.0\.0\.1:(\d+)", line)))
                connection = http.client.HTTPConnection("127.0.0.1", int(next(ports)))
                self.addCleanup(connection.close)
                connection.request("GET", "/student")
                response = connection.getresponse()
                self.assertEqual(response.headers.get_content_type(), "text/event-stream")
                events = (json.loads(line[6:]) for line in response if line.startswith(b"data: "))
                for i in 1, 2:
                    self.assertEqual(next(events), {"id": i, "name": f"name{i}", "city": f"city{i}"})
            finally:
                server.terminate()
                server.wait()
                watchdog.cancel()
        self.assertEqual(server.returncode, 0)
