"""Holds every #include in the framework to the table of layers in docs/architecture.md."""

import re
import unittest
from collections.abc import Iterator
from dataclasses import dataclass

from includes import CHECKOUT, Includes, read_includes, seen_by_users

# How the headers of each library in the table begin.
LIBRARY_HEADERS = {
    "CLI11": "CLI/", "hiredis": "hiredis/", "libpq": "libpq-", "libuv": "uv.h", "llhttp": "llhttp.h",
    "nghttp2": "nghttp2/", "OpenSSL": "openssl/", "RE2": "re2/", "simdjson": "simdjson.h", "spdlog": "spdlog/",
    "SQLite": "sqlite3.h", "uriparser": "uriparser/", "yaml-cpp": "yaml-cpp/", "zlib": "zlib.h",
}
# The C++ library, the C library, the compiler and Linux.
SYSTEM_HEADER = re.compile(r"[a-z_]+|(arpa|linux|net|netinet|sys)/\w+\.h|\w+intrin\.h"
                           r"|(cxxabi|dirent|dlfcn|endian|fcntl|malloc|netdb|poll|pthread|sched|semaphore|unistd)\.h")
# Users include these from test/, but they belong to layers of their own.
HOUSED_ELSEWHERE = {"sluice/test/web_test_client.hpp": "webtest"}


@dataclass
class Layer:
    uses: list[str]
    libraries: list[str]


def read_table() -> dict[str, Layer]:
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|(.*)\|$", (CHECKOUT / "docs/architecture.md").read_text(), re.M)
    return {name: Layer(re.findall(r"\w+", uses), re.findall(r"[\w-]+", libraries)) for name, uses, libraries in rows}


def layer_of(file: str) -> str:
    return HOUSED_ELSEWHERE.get(file, file.split("/")[1].removesuffix(".hpp"))


def reach(table: dict[str, Layer], name: str) -> set[str]:
    return {name}.union(*(reach(table, used) for used in table[name].uses))


def faults(table: dict[str, Layer], includes: Includes) -> Iterator[str]:
    public = seen_by_users(includes)
    for file, headers in includes.items():
        layer = layer_of(file)
        if layer not in table:
            yield f"{file}: the table has no layer {layer}"
            continue
        libraries = tuple(LIBRARY_HEADERS[library] for library in table[layer].libraries)
        for header in headers:
            if header.startswith("sluice/"):
                if layer_of(header) not in reach(table, layer):
                    yield f"{file}: {layer} may not use {layer_of(header)}, but includes {header}"
            elif header.startswith(libraries):
                if file in public:
                    yield f"{file}: users include this header, so it may not include {header}"
            elif not SYSTEM_HEADER.fullmatch(header):
                yield f"{file}: {header} is not from the system or from a library of {layer}"


class LayersTest(unittest.TestCase):
    maxDiff = None

    def test_the_framework_keeps_to_the_table(self) -> None:
        self.assertEqual(list(faults(read_table(), read_includes())), [])

    def test_each_target_links_the_layers_in_its_row(self) -> None:
        lists = "".join(file.read_text() for file in CHECKOUT.glob("framework/sluice/*/CMakeLists.txt"))
        linked = re.findall(r"sluice_add_layer\((\w+)(?:\s+USES([a-z\s]+))?", lists)
        self.assertEqual({name: sorted(uses.split()) for name, uses in linked},
                         {name: sorted(layer.uses) for name, layer in read_table().items()})

    def test_each_kind_of_fault_is_found(self) -> None:
        for file, header, fault in [
                ("sluice/io/loop.cpp", "sluice/web/router.hpp", "io may not use web"),
                ("sluice/reactive.hpp", "sluice/json.hpp", "reactive may not use json"),
                ("sluice/web/server.cpp", "uv.h", "not from the system or from a library of web"),
                ("sluice/io/loop.cpp", "../web/router.hpp", "not from the system"),
                ("sluice/json/detail/reader.hpp", "simdjson.h", "users include this header"),
                ("sluice/ftp/session.cpp", "string", "the table has no layer ftp")]:
            with self.subTest(fault):
                self.assertIn(fault, "\n".join(faults(read_table(), read_includes() | {file: [header]})))


if __name__ == "__main__":
    unittest.main()
