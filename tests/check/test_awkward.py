"""Both tools on the habits of awkward.cu: threads, forks, an early exit and a plugin."""

import json
import unittest
from collections import Counter

from support import HEDDLE, HERE, CheckTest

SOURCE = HERE / "awkward.cu"


class Awkward(CheckTest):
    def setUp(self):
        super().setUp()
        self.environment["HEDDLE_DEVICE"] = "cpu"
        self.compile(SOURCE, "-o", "program")

    def counts_found(self, *habit, status):
        process, results = self.check("./program", *habit, status=status)
        self.assertEqual(process.stdout, "ok\n")
        return [(result["ruleId"], result["occurrenceCount"]) for result in results]

    def spans_found(self, *habit):
        self.assertEqual(self.output(HEDDLE, "prof", "-o", "out", "./program", *habit), "ok\n")
        events = json.loads(self.read("out.json"))["traceEvents"]
        return Counter(event["name"] for event in events if event["ph"] != "M")


class Habits(Awkward):
    def test_each(self):
        self.compile("-DPLUGIN", "-shared", "-Xcompiler", "-fPIC", SOURCE, "-o", "plugin.so")
        # An increment past the end is a read and a write.
        self.assertEqual(self.counts_found("threads", status=1), [("out-of-bounds", 2 * 16 * 20)])
        self.assertEqual(self.counts_found("exit", status=0), [])
        self.assertEqual(self.counts_found("forks", status=0), [])
        self.assertEqual(
            self.counts_found("plugin", "./plugin.so", status=1), [("out-of-bounds", 2)]
        )

        self.assertEqual(
            self.spans_found("threads"), dict.fromkeys(["round", "memset", "increment(int*)"], 320)
        )
        self.spans_found("exit")
        forks = self.spans_found("forks")
        self.assertEqual((forks["parent"], forks["child"]), (1, 30))
        self.assertEqual(self.spans_found("ranges"), {"never popped": 50_000})
        self.assertEqual(self.spans_found("plugin", "./plugin.so")["increment(int*)"], 1)


class Long(Awkward):
    def peak_kilobytes(self, launches):
        """Of the checked program alone, which prints it first."""
        process, (result,) = self.check("./program", "launches", str(launches), status=1)
        self.assertEqual(result["occurrenceCount"], launches)
        return int(process.stdout.split()[0])

    def test_a_million_launches(self):
        self.assertLess(self.peak_kilobytes(1_000_000), self.peak_kilobytes(20_000) + 16_000)
        self.output(HEDDLE, "prof", "-o", "out", "./program", "launches", "1000000")
        self.assertEqual(self.read("out.json").count('"cat":"kernel"'), 1_000_000)


if __name__ == "__main__":
    unittest.main(defaultTest="Habits")
