"""gdb and perf, on the CPU device's kernels."""

import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import ToolTest

SOURCE = Path(__file__).resolve().parent / "debugged.cu"


def line(mark):
    lines = SOURCE.read_text().splitlines()
    return next(number for number, text in enumerate(lines, 1) if text.endswith(f"// {mark}"))


class Debuggers(ToolTest):
    def setUp(self):
        super().setUp()
        self.environment.update(HEDDLE_DEVICE="cpu", HEDDLE_THREADS="1")
        # Under a folder that others can write, kernels would run from memory.
        self.environment["HEDDLE_CACHE_DIR"] = str(self.folder / "cache")

    def gdb(self, *commands):
        words = [
            word for each in ("set breakpoint pending on", *commands) for word in ("-ex", each)
        ]
        return self.output("gdb", "-nx", "-batch", *words, "./program")

    def test_gdb(self):
        self.compile("-G", SOURCE, "-o", "program")
        condition = "threadIdx.y == 3 && blockIdx.x == 1"
        text = self.gdb(
            f"break debugged.cu:{line('innermost')} if {condition}", "run", "bt 3", "info locals"
        )
        self.assertEqual(
            re.findall(r"^#\d +(\w+) \(\) at .*debugged\.cu:(\d+)$", text, re.MULTILINE),
            [
                ("square", str(line("innermost"))),
                ("length", str(line("caller"))),
                ("measure", str(line("diverged"))),
            ],
        )
        self.assertIn("threadIdx = {x = 5, y = 3, z = 0}", text)
        self.assertIn("blockIdx = {x = 1, y = 0, z = 0}", text)
        self.assertIn("blockDim = {x = 16, y = 4, z = 1}", text)
        self.assertIn("gridDim = {x = 3, y = 1, z = 1}", text)

        # Once for each thread that comes to the line.
        marks = ("first", "innermost", "last")
        stops = [f"break debugged.cu:{line(mark)}" for mark in marks]
        text = self.gdb(*stops, *(f"ignore {n} 999" for n in (1, 2, 3)), "run", "info breakpoints")
        self.assertEqual(re.findall(r"already hit (\d+)", text), ["192", "24", "192"])

        # A step takes the whole warp to the next line.
        text = self.gdb(f"tbreak debugged.cu:{line('first') - 1}", "run", "next", "next")
        stepped = [int(number) - line("first") for number in re.findall(r"^(\d+)\t", text, re.M)]
        self.assertEqual(stepped, [-1, 0, 1])

    @unittest.skipUnless(shutil.which("perf"), "perf comes with the system's kernel")
    def test_perf(self):
        record = ["perf", "record", "--quiet", "--no-buildid-cache", "--event", "cpu-clock:u"]
        record += ["--output", "samples"]
        if subprocess.run([*record, "true"], cwd=self.folder, capture_output=True).returncode:
            self.skipTest("this system does not let perf take samples")
        self.compile(SOURCE, "-o", "program")
        self.run_tool("./program")
        self.run_tool(*record, "./program", "1000000")
        report = ["perf", "report", "--input", "samples", "--stdio", "--quiet", "--sort"]
        self.assertRegex(self.output(*report, "symbol"), r"\[\.\] measure\b")
        self.assertIn(f"debugged.cu:{line('caller')}", self.output(*report, "srcline"))


if __name__ == "__main__":
    unittest.main()
