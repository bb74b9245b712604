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

    def test_deb(self):
        package = self.pack("DEB", "heddle_*.deb")
        llvm = re.search(r"LLVM (\d+)", self.output(HEDDLE, "info"))[1]
        depends = self.output("dpkg-deb", "--field", package, "Depends").strip().split(", ")
        wanted = {f"clang-{llvm}", f"libllvm{llvm}", "g++", "binutils", "libjansson4"}
        self.assertLessEqual(wanted, {item.split()[0] for item in depends})
        self.run_tool("lintian", "--fail-on", "error,warning", package)

    def test_tarball(self):
        (self.folder / "où ça").mkdir()
        self.run_tool("tar", "-xf", self.pack("TGZ", "heddle-*.tar.gz"), "-C", "où ça")
        (self.folder / "links").mkdir()
        for program in self.folder.glob("où ça/heddle-*/bin/*"):
            (self.folder / "links" / program.name).symlink_to(program)
        self.environment["PATH"] = f"{self.folder}/links:/usr/bin:/bin"
        self.assertIn("où ça", self.output(HERE / "use-everything"))


if __name__ == "__main__":
    unittest.main()
