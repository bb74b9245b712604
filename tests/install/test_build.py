"""What the build says to someone who lacks what it needs."""

import shutil
import unittest

from support import HERE, ToolTest

SOURCE = HERE.parents[1]


class Messages(ToolTest):
    def system_with(self, **programs):
        """Leave only the basic tools on PATH, and scripts that stand in for these programs."""
        for name, script in programs.items():
            self.write(f"bin/{name.replace('_', '-')}", f"#!/bin/sh\n{script}\n").chmod(0o755)
        (self.folder / "bin").mkdir(exist_ok=True)
        for name in ("env", "grep", "mkdir", "mktemp", "rm"):
            (self.folder / "bin" / name).symlink_to(shutil.which(name))
        self.environment["PATH"] = str(self.folder / "bin")
        self.environment.pop("INSTALL_PACKAGES", None)

    def script(self, name, *arguments, status):
        result = self.run_tool(SOURCE / "scripts" / name, *arguments, status=status)
        return result.stdout + result.stderr

    def test_another_distribution(self):
        self.system_with()
        self.assertIn("libjansson-dev", self.script("install-packages", "build", status=0))
        self.assertIn("-DHEDDLE_RAND=OFF", self.script("fetch-rand-tables", "tables", status=1))

    def test_no_network(self):
        self.system_with(id="echo 0", dpkg_query="exit 1", apt_get="exit 100", python3="exit 1")
        self.assertIn("a network", self.script("install-packages", "build", status=1))
        self.assertIn("-DHEDDLE_CCCL=OFF", self.script("fetch-cccl", "pins", "toolkit", status=1))

    def test_no_root(self):
        self.system_with(id="echo 1000", dpkg_query="exit 1", apt_get="exit 100")
        self.assertIn("no sudo", self.script("install-packages", "build", status=1))
        self.environment["INSTALL_PACKAGES"] = "no"
        self.assertEqual(self.script("install-packages", "build", status=0), "")

    def test_an_llvm_that_will_not_do(self):
        config = self.folder / "llvm-config"
        for version, fault in (("18.1.8", "is version 18.1.8"), ("22.1.0", "lacks /nowhere/")):
            script = f'#!/bin/sh\n[ "$1" = --version ] && echo {version} || echo /nowhere\n'
            self.write(config, script).chmod(0o755)
            command = ["cmake", f"-DHEDDLE_LLVM_CONFIG={config}", "-P", SOURCE / "cmake/Llvm.cmake"]
            self.assertIn(fault, self.run_tool(*command, status=1).stderr)

    def test_clean_spares_what_is_no_build_folder(self):
        kept = self.write("work/kept", "")
        self.run_tool("make", "-C", SOURCE, "clean", f"BUILD={kept.parent}", status=2)
        self.assertTrue(kept.exists())


if __name__ == "__main__":
    unittest.main()
