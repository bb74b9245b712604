"""The programs in kinds/: exactly their marked lines must be reported, each as its kind."""

import re
import unittest

from support import HERE, CheckTest, lines_of


class Kinds(CheckTest):
    maxDiff = None

    def judge(self, name, *options):
        source = HERE / "kinds" / f"{name}.cu"
        marked = {
            (number, kind)
            for number, line in enumerate(source.read_text().splitlines(), 1)
            for kinds in re.findall(r"// BUG (.*)$", line)
            for kind in kinds.split()
        }
        self.compile(source, *options, "-o", "program")
        process, results = self.check("./program", status=1)
        found = {(line, result["ruleId"]) for result in results for line in lines_of(result)}
        self.assertEqual(sorted(found), sorted(marked), process.stderr)
        self.assertTrue(all(lines_of(result) for result in results), process.stderr)
        self.assertEqual(process.stdout, "ok\n")

    def test_bounds(self):
        self.judge("bounds")

    def test_copies(self):
        self.judge("copies", "-arch=sm_80")

    def test_lifetimes(self):
        self.judge("lifetimes")

    def test_races(self):
        self.judge("races")

    def test_syncs(self):
        self.judge("syncs")


if __name__ == "__main__":
    unittest.main()
