"""Checks that each relative link in the manual leads to a file, and to a heading if it names one."""

import re
import unittest
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors(page):
    """GitHub lowers a heading, drops its punctuation, and joins its words with hyphens."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    return [link for link in re.findall(r'(?:\]\(|src=")([^)"\s]+)', text) if "://" not in link]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


class Links(unittest.TestCase):
    def test_none_is_broken(self):
        pages = [*TOP.glob("*.md"), *TOP.glob("docs/**/*.md")]
        found = [(page, link) for page in pages for link in links(page)]
        self.assertGreater(len(found), len(pages))
        broken = [f"{page}: {link}" for page, link in found if not leads_somewhere(page, link)]
        self.assertFalse(broken)


if __name__ == "__main__":
    unittest.main()
