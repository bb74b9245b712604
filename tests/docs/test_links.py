"""Every link and picture of the manual leads to a file, and to a heading if it names one."""

import functools
import unittest
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, *ROOT.glob("docs/*.md"), *ROOT.glob("bench/**/*.md"), *ROOT.glob("tests/**/*.md")]


@functools.cache
def tokens(page):
    parser = MarkdownIt().enable("table").use(anchors_plugin, max_level=6)
    return parser.parse(page.read_text(encoding="utf-8"))


def anchors(page):
    return {token.attrs["id"] for token in tokens(page) if token.type == "heading_open"}


def links(page):
    """Yields the file and the anchor of each link that stays in the repository."""
    for block in tokens(page):
        for token in block.children or []:
            if target := token.attrs.get("href") or token.attrs.get("src"):
                url = urlsplit(target)
                if not url.scheme:
                    file = page.parent / unquote(url.path) if url.path else page
                    yield file.resolve(), unquote(url.fragment)


class Links(unittest.TestCase):
    def test_each_link_has_its_target(self):
        for page in PAGES:
            for file, anchor in links(page):
                with self.subTest(page=page, file=file, anchor=anchor):
                    self.assertTrue(file.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(file))

    def test_the_readme_leads_to_each_page(self):
        linked = {file for file, _ in links(README)}
        self.assertEqual(set(ROOT.glob("docs/*.md")) - linked, set())


if __name__ == "__main__":
    unittest.main()
