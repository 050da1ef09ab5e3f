"""The manual's links lead somewhere, and a sample cannot escape being compiled."""

import re
import tempfile
import unittest
from pathlib import Path

from manual import CHECKOUT, PAGES, blocks, prose
from samples import compile_errors, samples


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link within the checkout."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page)))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def anchors(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


class PagesTest(unittest.TestCase):
    def test_each_link_leads_to_a_file_and_a_heading(self) -> None:
        for page in PAGES:
            for file, anchor in links(page):
                with self.subTest(page=page.name, link=f"{file.name}#{anchor}"):
                    self.assertTrue(file.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(file))

    def test_the_readme_leads_to_every_page(self) -> None:
        self.assertEqual(set(PAGES[1:]) - {file for file, _ in links(CHECKOUT / "README.md")}, set())

    def test_code_that_looks_like_cpp_is_marked_as_such(self) -> None:
        for page in PAGES:
            for block in blocks(page):
                if block not in samples(page) and block.language not in ("java", "js", "sql"):
                    self.assertNotRegex(block.code, r"(?m)\);\s*(//.*)?$", f"{page.name}:{block.first_line}")

    def test_a_wrong_sample_is_reported_at_its_line(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "page.md"
            page.write_text("# Page\n\n```cpp\nstruct Wrong { Mono<int> a;\n  Duo<int> b; };\n\n"
                            "auto numbers = flux::range(1, 3)\n    .no_such_operator();\nflux::range(1, 3);\n```\n")
            lines = re.findall(r"page\.md:(\d+):\d+: error", compile_errors([page]))
        self.assertEqual(sorted(set(lines)), ["5", "8", "9"])


if __name__ == "__main__":
    unittest.main()
