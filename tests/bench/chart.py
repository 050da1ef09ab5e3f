#!/usr/bin/env python3
"""Draws the charts of docs/benchmarks.md from that page's own tables.

Two lines after a table ask for one. They name the columns to draw, any rows where less is better, and the file:

    <!-- chart: Sluice, Bun, Netty; less is better: memory -->
    ![The table above as bars](images/peers.svg)
"""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/benchmarks.md"
REQUEST = re.compile(r"<!-- chart: (?P<columns>[^;\n]*?)(?:; less is better: (?P<lower>.*?))? -->\s+"
                     r"!\[(?P<title>.*?)\]\((?P<file>.*?)\)")
FIGURE = re.compile(r"(\d[\d,]*\.?\d*) ?(\w*)")
SCALES = {"": 1, "x": 1, "k": 1e3, "M": 1e6, "G": 1e9, "ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1, "KB": 1e3, "MB": 1e6}

# There is no background, and each of these stands out from both white and near-black.
TEXT, FIRST_BAR, OTHER_BARS = "#767d87", "#2f81f7", "#8c959f"
WIDTH, BARS_START, LONGEST_BAR, LINE = 720, 80, 560, 20


@dataclass
class Bar:
    name: str
    label: str
    value: float


@dataclass
class Group:
    heading: str
    bars: list[Bar]


def value_of(cell: str) -> float:
    match = FIGURE.fullmatch(cell)
    if not match or match[2] not in SCALES:
        raise ValueError(f'"{cell}" is not a figure, such as 11.7 M or 1,386')
    return float(match[1].replace(",", "")) * SCALES[match[2]]


def last_table(text: str) -> list[dict[str, str]]:
    lines = re.findall(r"(?:^\|.*\n)+", text, re.M)[-1].splitlines()
    names, _, *rows = ([cell.strip() for cell in line.strip()[1:-1].split("|")] for line in lines)
    return [dict(zip(names, row, strict=True)) for row in rows]


def groups_of(table: list[dict[str, str]], columns: list[str], lower: list[str]) -> Iterator[Group]:
    for row in table:
        name, load, *_ = row.values()
        heading = name if list(row)[1] in columns else f"{name}: {load}"
        bars = [Bar(column, row[column], value_of(row[column])) for column in columns if row[column]]
        yield Group(heading + (" (less is better)" if name in lower else ""), bars)


def draw(title: str, groups: Iterator[Group]) -> str:
    """Rows have different units, so each has a scale of its own, which starts at zero."""
    shapes, y = [], 0
    for group in groups:
        y += LINE
        shapes.append(f'<text y="{y}" font-weight="bold">{escape(group.heading)}</text>')
        for bar in group.bars:
            y += LINE
            length = round(LONGEST_BAR * bar.value / max(other.value for other in group.bars))
            colour = FIRST_BAR if bar is group.bars[0] else OTHER_BARS
            shapes += [f'<text x="{BARS_START - 8}" y="{y}" text-anchor="end">{escape(bar.name)}</text>',
                       f'<rect x="{BARS_START}" y="{y - 12}" width="{length}" height="14" fill="{colour}"/>',
                       f'<text x="{BARS_START + length + 6}" y="{y}">{escape(bar.label)}</text>']
        y += LINE // 2
    opening = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" viewBox="0 0 {WIDTH} {y}" '
               f'role="img" font-family="sans-serif" font-size="14" fill="{TEXT}">')
    return "\n".join([opening, f"<title>{escape(title)}</title>", *shapes, "</svg>\n"])


def charts(page: Path) -> dict[Path, str]:
    text = page.read_text(encoding="utf-8")
    drawn = {}
    for request in REQUEST.finditer(text):
        columns, lower = request["columns"].split(", "), (request["lower"] or "").split(", ")
        groups = groups_of(last_table(text[:request.start()]), columns, lower)
        drawn[page.parent / request["file"]] = draw(request["title"], groups)
    return drawn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a chart is out of date")
    is_check = parser.parse_args().check
    try:
        drawn = charts(PAGE)
    except KeyError as column:
        sys.exit(f"{PAGE}: a chart names the column {column}, which its table lacks")
    except ValueError as fault:
        sys.exit(f"{PAGE}: {fault}")
    if not drawn:
        sys.exit(f"{PAGE} asks for no chart")
    for file, chart in drawn.items():
        if not is_check:
            file.write_text(chart, encoding="utf-8")
        elif not file.exists() or file.read_text(encoding="utf-8") != chart:
            sys.exit(f"{file} does not match its table; run tests/bench/chart.py")


if __name__ == "__main__":
    main()
