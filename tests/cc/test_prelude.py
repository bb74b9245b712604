"""The precompiled prelude, which must never change what a compilation gives."""

import unittest

from support import CC, PROGRAM, ToolTest

SOURCE = """
__host__ __device__ int twice(int);
int twice(int x) { return 2 * x; } // needs the plugin
__global__ void k(float *p) { *p = sinf(*p) + twice(EXTRA); assert(p); }
"""


class Prelude(ToolTest):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache"
        self.environment["HEDDLE_CACHE_DIR"] = str(self.cache)

    def ptx(self, *options):
        """The PTX, and how the prelude was read."""
        log = self.run_tool(CC, "-v", "-ptx", "a.cu", *options).stderr
        way = "built" if "-emit-pch" in log else "cached" if "-include-pch" in log else "parsed"
        return self.read("a.ptx"), way

    def test_same_code_and_a_damaged_entry(self):
        self.write("a.cu", "#include <assert.h>\n" + SOURCE)
        ptx, _ = self.ptx("-DEXTRA=1")
        self.assertEqual(self.ptx("-DEXTRA=1"), (ptx, "built"))
        self.assertEqual(self.ptx("-DEXTRA=1"), (ptx, "cached"))
        self.assertEqual(self.ptx("-DEXTRA=1", "-DNDEBUG")[1], "parsed")
        (header,) = self.cache.glob("preludes/*/*")
        header.write_bytes(header.read_bytes()[:1000])
        self.assertEqual(self.ptx("-DEXTRA=1"), (ptx, "built"))

    def test_a_header_that_appears_or_changes(self):
        self.write("a.cu", "#ifndef EXTRA\n#define EXTRA 0\n#endif\n#define assert(x)\n" + SOURCE)
        self.ptx("-I.")
        seen = {self.ptx("-I.")[0]}
        self.write("unrelated.h", "")
        self.write("include/unrelated.h", "")
        self.assertEqual(self.ptx("-I.")[1], "cached")
        for value in (1, 2):
            self.write("climits", f"#include_next <climits>\n#define EXTRA {value}\n")
            seen.add(self.ptx("-I.")[0])
        self.assertEqual(len(seen), 3)

    def test_a_program_and_its_dependencies(self):
        self.write("value.h", "#define VALUE 5\n")
        self.write("a.cu", '#include "value.h"\n' + PROGRAM)
        rules = []
        for _ in range(3):
            self.assertEqual(self.compile("a.cu", "-run", "-MD", "-MF", "a.d"), "5")
            words = self.read("a.d").replace("\\\n", "").split()
            rules.append((words[:3], {(self.folder / word).resolve() for word in words}))
        self.assertEqual(rules[0], rules[2])


if __name__ == "__main__":
    unittest.main()
