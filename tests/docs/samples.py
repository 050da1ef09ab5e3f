#!/usr/bin/env python3
"""Compiles the C++ samples of the README and docs/, or of the pages that are named.

A sample's types, functions and includes go at namespace scope, where the page's later samples see them. Its other lines
become the body of a function. What a page takes for granted is declared in given/<page>.hpp.
"""

import argparse
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from manual import CHECKOUT, PAGES, Block, blocks

FLAGS = ["-std=c++23", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers", "-Wno-unused",
         "-Wno-unused-parameter", "-Wunused-result", f"-I{CHECKOUT}/framework", "-xc++", "-"]

DECLARATION = re.compile(r"(#include|class|enum|namespace|struct|template|using|TEST_CASE)\b"
                         r"|[\w:]+(<.*>)?[&*]? +\w+\([^()]*\) *\{")
SPECIALISATION = re.compile(r"^template *<.*> *struct sluice::", re.M)
NOT_CODE = re.compile(r'''R"\(.*?\)"|"(\\.|[^"\\])*"|(?<!\w)'(\\.|[^'\\])'|//[^\n]*''', re.S)


def samples(page: Path) -> list[Block]:
    return [block for block in blocks(page) if block.language in ("cpp", "c++", "cxx")]


def items(sample: Block) -> Iterator[tuple[int, str]]:
    """The outermost declarations and statements, each with the line that it starts on."""
    item, start = "", sample.first_line
    for number, line in enumerate(textwrap.dedent(sample.code).splitlines(keepends=True), sample.first_line + 1):
        item += line
        code = NOT_CODE.sub("", item).strip()
        is_closed = sum(map(code.count, "({")) == sum(map(code.count, ")}"))
        if not code or code.startswith("#") or (is_closed and code.endswith((";", "}"))):
            yield start, item
            item, start = "", number
    if item:
        yield start, item


def page_source(page: Path) -> tuple[str, str]:
    """The includes of a page's samples, and their code."""
    given = Path(__file__).resolve().parent / "given" / f"{page.stem}.hpp"
    includes, code = "", f'#include "{given}"\n' if given.exists() else ""
    for sample in samples(page):
        declarations = statements = ""
        for line, item in items(sample):
            placed = f'#line {line} "{page}"\n{item}'
            if item.startswith("#include"):
                includes += placed
            elif DECLARATION.match(item):
                declarations += placed.replace("int main(", f"int main_at_{line}(")
            else:
                statements += placed
        code += (f"{declarations}"
                 f"int sample_at_{sample.first_line}(int argc, char** argv) {{\n{statements}return 0;\n}}\n")
    return includes, code


def translation_units(pages: list[Path]) -> Iterator[str]:
    """One for all the pages, with a namespace each, and one for each page that needs the global namespace."""
    umbrellas = sorted(f"sluice/{header.name}" for header in CHECKOUT.glob("framework/sluice/*.hpp"))
    headers = [*umbrellas, "sluice/test/web_test_client.hpp", "doctest/doctest.h", "cstdio", "map"]
    prelude = "".join(f"#include <{header}>\n" for header in headers)
    prelude += "using namespace sluice;\nusing namespace std::chrono_literals;\n"
    shared_includes = shared_code = ""
    for index, page in enumerate(pages):
        includes, code = page_source(page)
        if SPECIALISATION.search(code):
            yield prelude + includes + code
        else:
            shared_includes += includes
            shared_code += f"namespace page_{index} {{\n{code}}}\n"
    if shared_code:
        yield prelude + shared_includes + shared_code


def compile_errors(pages: list[Path]) -> str:
    results = [subprocess.run([os.environ.get("CXX", "c++"), *FLAGS], input=unit, capture_output=True, text=True)
               for unit in translation_units(pages)]
    return "".join(result.stderr or "The compiler failed.\n" for result in results if result.returncode != 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, default=PAGES)
    pages = [page for page in parser.parse_args().pages if samples(page)]
    errors = compile_errors(pages) if pages else "There are no samples.\n"
    print(errors or f"Compiled {sum(len(samples(page)) for page in pages)} samples from {len(pages)} pages.")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
