"""The .deb and the tarball. scripts/try-clean-debian installs the .deb."""

import re
import unittest
from pathlib import Path

from support import HEDDLE, TREE, ToolTest

HERE = Path(__file__).resolve().parent


class Packages(ToolTest):
    patience = 1800

    def pack(self, generator, pattern):
        self.run_tool("cpack", "--config", TREE / "CPackConfig.cmake", "-G", generator, "-B", ".")
        (package,) = self.folder.glob(pattern)
        return package

    def assert_has_the_licences(self, prefix):
        notice = (prefix / "share/doc/heddle/copyright").read_text()
        places = dict(re.findall(r"License: (.*)\n In a package, the text is in (.*)[.]", notice))
        signs = {
            "Apache-2.0 with LLVM exception": "Combined Software",
            "BSD-2-clause": "in binary form",
            "BSD-3-clause": "endorse or promote",
            "BSL-1.0": "Boost Software License",
        }
        self.assertEqual(places.keys(), signs.keys())
        for licence, path in places.items():
            self.assertIn(signs[licence], (prefix / path).read_text())

    def test_deb(self):
        package = self.pack("DEB", "heddle_*.deb")
        llvm = re.search(r"LLVM (\d+)", self.output(HEDDLE, "info"))[1]
        depends = self.output("dpkg-deb", "--field", package, "Depends").strip().split(", ")
        wanted = {f"clang-{llvm}", f"libllvm{llvm}", "g++", "binutils", "libjansson4"}
        self.assertLessEqual(wanted, {item.split()[0] for item in depends})
        self.run_tool("lintian", "--fail-on", "error,warning", package)
        self.run_tool("dpkg-deb", "--extract", package, "root")
        self.assert_has_the_licences(self.folder / "root/usr")

    def test_tarball(self):
        (self.folder / "où ça").mkdir()
        self.run_tool("tar", "-xf", self.pack("TGZ", "heddle-*.tar.gz"), "-C", "où ça")
        (self.folder / "links").mkdir()
        for program in self.folder.glob("où ça/heddle-*/bin/*"):
            (self.folder / "links" / program.name).symlink_to(program)
        self.environment["PATH"] = f"{self.folder}/links:/usr/bin:/bin"
        self.assertIn("où ça", self.output(HERE / "use-everything"))
        self.assert_has_the_licences(*self.folder.glob("où ça/heddle-*"))


if __name__ == "__main__":
    unittest.main()
