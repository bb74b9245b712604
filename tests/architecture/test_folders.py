"""The folders of src/ depend on each other as the table in docs/architecture.md says."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "src"
FOLDERS = {path.name for path in SOURCE.iterdir() if path.is_dir()}


def documented_uses():
    page = (ROOT / "docs/architecture.md").read_text()
    section = page.split("## Folders")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", section, re.MULTILINE)
    return {folder: set(re.findall(r"\w+", uses)) for folder, uses in rows}


def includes_under(folder):
    for path in folder.rglob("*"):
        if path.suffix in (".c", ".h", ".cpp", ".cu", ".cuh", ".def"):
            yield from re.findall(r'^#\s*include\s*["<](.*)[">]', path.read_text(), re.MULTILINE)


def used_by(folder):
    """With "..", if a header is named by a path that would hide its folder."""
    return {name.split("/")[0] for name in includes_under(folder)} & (FOLDERS | {".."})


class Folders(unittest.TestCase):
    def test_each_has_a_row(self):
        self.assertEqual(set(documented_uses()), FOLDERS)

    def test_each_uses_what_its_row_names(self):
        for folder, uses in documented_uses().items():
            with self.subTest(folder):
                self.assertEqual(used_by(SOURCE / folder) - {folder}, uses)

    def test_each_uses_only_those_above_it(self) -> None:
        above: set[str] = set()
        for folder, uses in documented_uses().items():
            self.assertEqual(uses - above, set(), folder)
            above.add(folder)

    def test_public_headers_and_device_math_use_none(self):
        for folder in ("include", "device"):
            self.assertEqual(used_by(ROOT / folder) & FOLDERS, set(), folder)

    def test_only_codegen_and_the_plugin_know_llvm(self):
        for folder in FOLDERS - {"codegen", "cc"}:
            headers = includes_under(SOURCE / folder)
            self.assertEqual([name for name in headers if re.match("llvm|clang", name)], [], folder)


if __name__ == "__main__":
    unittest.main()
