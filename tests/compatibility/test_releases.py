"""What every release wrote, in releases/, loads, links and runs, and gives the same answers."""

import platform
import unittest
from pathlib import Path

from support import HEDDLE, TOOLKIT, TREE, ToolTest

HERE = Path(__file__).resolve().parent
SOURCES = HERE / "sources"
RELEASES = sorted(HERE.glob(f"releases/*/{platform.machine()}"))

PROGRAM_SAYS = f"spectrum 128 64\nsum {sum(2 * i * (63 - i) for i in range(64))}\n"
PAIR_SAYS = "caller -999 105 15 3\n4 b 0 3 0 77 1\ncallee {2; 101}\nhost 20 1001\n"


class Stored(ToolTest):
    def setUp(self):
        super().setUp()
        self.environment.update(HEDDLE_HOME=str(TREE), HEDDLE_DEVICE="cpu")

    def disguised(self, path):
        """A copy of a relocatable object, as if from an LLVM whose bitcode nobody can read."""
        content = Path(path).read_bytes()
        self.assertEqual(content.count(b" with LLVM "), 1)
        content = content.replace(b" with LLVM ", b" with LLVM9").replace(b"BC\xc0\xde", b"????")
        return self.write(f"foreign/{Path(path).name}", content)


class Containers(Stored):
    def test_the_best_image_loads(self):
        containers = sorted(HERE.glob("releases/*/*/module.fatbin"))
        self.assertNotEqual(containers, [])
        self.compile(SOURCES / "load.c", "-lcuda")
        for container in containers:
            with self.subTest(container):
                self.assertEqual(self.output("./a.out", container), "2400\n")


@unittest.skipUnless(RELEASES, "no release was made for this kind of machine")
class Programs(Stored):
    def test_executables_run(self):
        for release in RELEASES:
            with self.subTest(release):
                self.assertEqual(self.output(release / "static"), PROGRAM_SAYS)
                self.assertEqual(self.output(HEDDLE, "exec", release / "shared"), PROGRAM_SAYS)

    def test_tools_understand_them(self):
        for release in RELEASES:
            with self.subTest(release):
                self.assertEqual(self.output(HEDDLE, "check", release / "static"), PROGRAM_SAYS)
                profile = self.run_tool(HEDDLE, "prof", "--time-only", release / "static")
                self.assertEqual(profile.stdout, PROGRAM_SAYS)
                self.assertIn("stored range", profile.stderr)

    def test_objects_link(self):
        for release in RELEASES:
            with self.subTest(release):
                self.assertEqual(
                    self.compile(release / "program.o", "-lcufft", "-run"), PROGRAM_SAYS
                )
                objects = [release / name for name in ("caller.o", "callee.o", "linked.o")]
                self.run_tool("g++", *objects, f"-L{TOOLKIT}/lib64", "-lcudart_static")
                self.assertEqual(self.output("./a.out"), PAIR_SAYS)

    def test_relocatable_objects_link_with_each_other_and_with_new_ones(self):
        self.compile("-dc", "-arch=sm_80", SOURCES / "caller.cu")
        for release in RELEASES:
            caller, callee = release / "caller.o", release / "callee.o"
            for pair in ([caller, callee], [self.disguised(callee), "caller.o"]):
                with self.subTest(pair):
                    self.assertEqual(self.compile(*pair, "-run"), PAIR_SAYS)

    def test_mistakes_are_named_without_bitcode_too(self):
        caller, callee = (self.disguised(RELEASES[0] / name) for name in ("caller.o", "callee.o"))
        self.assertRegex(self.refused("-dlink", caller), r"'\w+.*' is used by .* but not defined")
        self.write("again.cu", "__device__ bool is_odd(unsigned) { return true; }")
        self.assertIn(
            "'is_odd(unsigned int)' is defined in the device code of two files",
            self.refused("-dlink", caller, callee, "again.cu"),
        )


if __name__ == "__main__":
    unittest.main()
