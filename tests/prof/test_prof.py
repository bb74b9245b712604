"""heddle prof."""

import csv
import json
import signal
import unittest
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

from support import HEDDLE, ToolTest

HERE = Path(__file__).resolve().parent
SCRIPT = '// </td><script>alert("é & ü")</script>'
OVERLAPPING = """
__global__ void load(const float *in, float4 *out) {
    out[threadIdx.x] = *(const float4 *)(in + threadIdx.x);
}
int main() {
    float4 *data;
    cudaMalloc(&data, 2048);
    load<<<1, 32>>>((float *)data, data + 64);
    return cudaDeviceSynchronize();
}
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.rows = set(), []
        self.feed(path.read_bytes().decode())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag == "td":
            self.rows[-1].append("")

    def handle_data(self, data):
        if self.rows and self.rows[-1]:
            self.rows[-1][-1] += data.strip("\n")


class Prof(ToolTest):
    def setUp(self):
        super().setUp()
        self.environment["HEDDLE_DEVICE"] = "cpu"

    def profile(self, *arguments, status=0):
        result = self.run_tool(HEDDLE, "prof", "-o", "out", *arguments, status=status)
        self.assertEqual(list(self.scratch.iterdir()), [])
        return result, json.loads((self.folder / "out.json").read_bytes())

    def test_counts_are_those_of_a_gpu(self):
        self.compile(HERE / "patterns.cu", "-o", "patterns")
        result, trace = self.profile("./patterns")
        goldens = (HERE / "patterns.csv").read_text().splitlines()
        rows = list(csv.DictReader(line for line in goldens if not line.startswith("#")))
        self.assertEqual({row["kernel"] for row in rows}, {x["kernel"] for x in trace["lines"]})
        for row in rows:
            kernel = row.pop("kernel")
            for counter, want in row.items():
                got = sum(line[counter] for line in trace["lines"] if line["kernel"] == kernel)
                self.assertAlmostEqual(
                    got, int(want), delta=0.05 * int(want), msg=(kernel, counter)
                )

        source = (HERE / "patterns.cu").read_text().splitlines()
        number = source.index("        out[row] = sum;") + 1
        (line,) = [line for line in trace["lines"] if line["line"] == number and line["requests"]]
        self.assertEqual((line["visits"], line["lanes"]), (2048, len(range(0, 65536, 3))))
        self.assertRegex(result.stderr, r" 32\.0 +63488  patterns\.cu:\d+ in tiled_transpose")

    def check_timeline(self, trace):
        rows = {x["tid"]: x["args"]["name"] for x in trace if x["name"] == "thread_name"}
        spans = [x for x in trace if x["ph"] != "M"]
        floats, outer = "void add<float>(float*, float)", 'before "cuInit" <b>\\\x1b[31m'
        self.assertEqual(
            Counter(x["name"] for x in spans),
            {floats: 3, "void add<int>(int*, int)": 2, "graph": 2, "memset": 1}
            | {"host to device": 2, "device to host": 3}
            | {outer: 1, "Latin-1 ?": 1, "wide é": 1, "registered": 1},
        )
        named = {x["name"]: x for x in spans}
        self.assertEqual(named[floats]["args"], {"grid": [1, 1, 1], "block": [64, 1, 1]})
        self.assertEqual(named["memset"]["args"], {"bytes": 200})
        self.assertEqual(rows[named["memset"]["tid"]], "the second")
        self.assertEqual(named[floats]["tid"], named["graph"]["tid"])
        self.assertNotEqual(named[floats]["tid"], named["memset"]["tid"])

        def holds(a, b):
            return a["ts"] <= b["ts"] and b["ts"] + b["dur"] <= a["ts"] + a["dur"] + 1e-6

        self.assertTrue(holds(named["wide é"], named[floats]))
        self.assertTrue(all(holds(named[outer], x) for x in spans))
        for a in spans:
            for b in spans:
                if a["tid"] == b["tid"] and a["ts"] < b["ts"] < a["ts"] + a["dur"] - 1e-6:
                    self.assertTrue(holds(a, b), (a, b))

    def test_timeline_and_page(self):
        # As an editor on Windows saves it, under a name that needs escaping.
        text = (HERE / "annotated.cu").read_text()
        source = self.write("a <i>&.cu", "\ufeff" + text.replace("\n", "\r\n"))
        self.compile(source, "-I", HERE, "-o", "program")
        self.assertEqual(self.output("./program"), "ok\n")

        result, trace = self.profile("--time-only", "./program")
        self.check_timeline(trace["traceEvents"])
        self.assertEqual((result.stdout, trace["lines"]), ("ok\n", []))
        self.assertFalse((self.folder / "out.html").exists())
        self.assertRegex(result.stderr, r" 3 .* void add<float>")
        self.assertNotIn("\x1b", result.stderr)

        self.check_timeline(self.profile("./program")[1]["traceEvents"])
        page = Page(self.folder / "out.html")
        self.assertFalse(page.tags & {"script", "i", "link", "img"})
        code = f"    values[2 * threadIdx.x] += more; {SCRIPT}"
        self.assertIn(["32.0", "12", "8.0", "4.0", "", "", "", "8", code], page.rows)

        source.unlink()
        self.profile("sh", "-c", "./program && ./program")
        page = Page(self.folder / "out.html")
        self.assertIn(["32.0", "24", "8.0", "4.0", "", "", "", "8", ""], page.rows)
        self.assertIn("(cannot be read)", self.read("out.html"))

        result, _ = self.profile("./program", "crash", status=128 + signal.SIGABRT)
        self.assertIn("void add<float>", result.stderr)

    def test_misaligned_loads_waste_nothing(self):
        self.compile(self.write("overlapping.cu", OVERLAPPING), "-o", "program")
        result, trace = self.profile("./program")
        self.assertTrue(any(line["requests"] for line in trace["lines"]))
        self.assertIn("No line wastes", result.stderr)

    def test_mistakes(self):
        self.assertIn("--time-only", self.output(HEDDLE, "prof", "--help"))
        for arguments in ([], ["--frobnicate", "true"], ["-o", "stem"]):
            self.assertIn("usage", self.run_tool(HEDDLE, "prof", *arguments, status=2).stderr)
        refusal = self.run_tool(HEDDLE, "prof", "-o", "no/out", "touch", "ran", status=2).stderr
        self.assertIn("'no/out.json'", refusal)
        self.assertFalse((self.folder / "ran").exists())

        result, trace = self.profile("sh", "-c", "exit 3", status=3)
        self.assertIn("never started", result.stderr)
        self.assertEqual(trace["traceEvents"], [])
        before = self.read("out.json")
        refusal = self.run_tool(HEDDLE, "prof", "-o", "out", "./missing", status=127).stderr
        self.assertIn("'./missing'", refusal)
        self.assertEqual(self.read("out.json"), before)


if __name__ == "__main__":
    unittest.main()
