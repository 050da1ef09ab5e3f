"""Reads the README and the pages in docs/."""

import re
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]

FENCED = re.compile(r"^ *``` *(\S*) *\n(.*?)^ *```", re.M | re.S)


@dataclass
class Block:
    language: str
    first_line: int
    code: str


def blocks(page: Path) -> list[Block]:
    text = page.read_text()
    return [Block(match[1].lower(), text.count("\n", 0, match.start(2)) + 1, match[2])
            for match in FENCED.finditer(text)]


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text())
