"""Each public header compiles alone. A public header is one outside detail/ that an umbrella header leads to."""

import os
import subprocess
import unittest

from includes import FRAMEWORK, Includes, read_includes, seen_by_users


def compile_errors(source: str) -> str:
    command = [os.environ.get("CXX", "c++"), "-std=c++23", "-fsyntax-only", f"-I{FRAMEWORK}", "-xc++", "-"]
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stderr or "the compiler failed"


def opening_chain(includes: Includes, header: str) -> list[str]:
    """The header, the one that it includes first, the one that that includes first, and so on."""
    chain: list[str] = []
    while header in includes and header not in chain:
        chain.append(header)
        header = next(iter(includes[header]), "")
    return chain


def enough_to_compile(includes: Includes, headers: set[str]) -> list[str]:
    """The compiler reads a header's first include with nothing before it, so that one needs no run of its own."""
    return sorted(headers - {opened for header in headers for opened in opening_chain(includes, header)[1:]})


def in_a_cycle(includes: Includes) -> set[str]:
    """The files that are in a cycle of includes, or lead to one."""
    left = set(includes)
    while done := {file for file in left if left.isdisjoint(includes[file])}:
        left -= done
    return left


class HeadersTest(unittest.TestCase):
    def test_each_public_header_compiles_alone(self) -> None:
        includes = read_includes()
        public = {header for header in seen_by_users(includes) if "/detail/" not in header}
        self.assertIn("sluice/web/router.hpp", public)
        for header in enough_to_compile(includes, public):
            with self.subTest(header):
                if errors := compile_errors(f"#include <{header}>\n"):
                    self.fail(errors)

    def test_no_header_includes_itself(self) -> None:
        # In a cycle, what a header sees depends on which was included first.
        self.assertEqual(in_a_cycle(read_includes()), set())
        self.assertEqual(in_a_cycle({"a": ["b"], "b": ["c", "a"], "c": ["string"]}), {"a", "b"})

    def test_only_a_header_that_another_begins_with_is_passed_over(self) -> None:
        includes: Includes = {"a": ["b", "c"], "b": ["d"], "c": [], "d": ["string", "e"], "e": []}
        self.assertEqual(enough_to_compile(includes, set(includes)), ["a", "c", "e"])

    def test_a_missing_include_is_an_error(self) -> None:
        self.assertIn("error", compile_errors("std::string name;\n"))


if __name__ == "__main__":
    unittest.main()
