"""The heddle command."""

import unittest

from support import CC, HEDDLE, PROGRAM, TOOLKIT, ToolTest


class Run(ToolTest):
    def setUp(self):
        super().setUp()
        self.environment["HEDDLE_CACHE_DIR"] = str(self.folder / "cache")

    def test_compiles_again_only_after_a_change(self):
        # The warning shows each compilation, and only the device half reads the header.
        start = '#warning compiling\n#ifdef __CUDA_ARCH__\n#include "the value.h"\n#endif\n'
        self.write("a.cu", start + PROGRAM)
        self.write("the value.h", "#define VALUE 1")

        def run(*arguments, status=0):
            result = self.run_tool(HEDDLE, "run", "a.cu", *arguments, status=status)
            return result.stdout, "compiling" in result.stderr

        self.assertEqual(run(), ("1", True))
        self.assertEqual(run("--", "x y", "--", status=2), ("1|x y|--", False))
        self.write("the value.h", "#define VALUE 2 + EXTRA")
        self.assertEqual(run(status=1), ("", True))
        self.assertEqual(run("-DEXTRA=3"), ("5", True))

    def test_a_static_library_is_an_input(self):
        self.write("main.c", "int value(void); int main(void) { return value(); }")
        for value in (3, 4):
            self.write("value.c", f"int value(void) {{ return {value}; }}")
            self.run_tool(CC, "-lib", "value.c", "-o", "libvalue.a")
            self.run_tool(HEDDLE, "run", "main.c", "-L.", "-lvalue", status=value)

    def test_a_new_file_that_hides_another_is_an_input(self):
        self.write("src/main.c", '#warning compiling\n#include "sub/v.h"\nint main() { return V; }')
        self.environment["CPATH"] = "d"
        command = [HEDDLE, "run", "src/main.c", "--include-path=a,b b", "-Ie"]
        for value, folder in enumerate(("d", "e", "b b", "a", "src")):
            self.write(f"{folder}/sub/v.h", f"#define V {value}")
            self.run_tool(*command, status=value)
        self.write("src/sub/unrelated.h", "")
        self.assertEqual(self.run_tool(*command, status=value).stderr, "")

        self.write("main.c", "int value(void); int main(void) { return value(); }")
        for value, folder in enumerate(("b b", "a")):
            self.write("value.c", f"int value(void) {{ return {value}; }}")
            self.run_tool(CC, "-lib", "value.c", "-o", f"{folder}/libvalue.a")
            self.run_tool(HEDDLE, "run", "main.c", "-La", "-L", "b b", "-lvalue", status=value)

    def test_a_missing_file_is_named(self):
        self.assertIn("'a.cu'", self.run_tool(HEDDLE, "run", "a.cu", status=1).stderr)
        self.write("a.c", "int main(void) {}")
        self.assertIn("after --", self.run_tool(HEDDLE, "run", "a.c", "100", status=1).stderr)


class Others(ToolTest):
    def test_usage(self):
        self.assertIn("heddle run", self.output(HEDDLE, "--help"))
        for arguments in ([], ["frobnicate"], ["run"], ["exec"], ["info", "extra"]):
            self.assertNotEqual(self.run_tool(HEDDLE, *arguments, status=2).stderr, "")
        self.assertIn("'no-such'", self.run_tool(HEDDLE, "exec", "no-such", status=127).stderr)
        self.run_tool(HEDDLE, "exec", self.folder, status=126)
        self.assertIn("--leaks", self.output(HEDDLE, "help", "check"))
        self.assertRegex(self.output(HEDDLE, "--version"), r"^heddle \d+\.\d+\.\d+\n$")
        self.run_tool("sh", "-c", '"$0" env >/dev/full', HEDDLE, status=1)

    def test_info(self):
        self.environment.update(HEDDLE_DEVICE="cpu", HEDDLE_CPU_DEVICES="2")
        text = self.output(HEDDLE, "info")
        self.assertEqual(text.count("compute capability 8.0"), 2)
        self.assertIn(str(TOOLKIT), text)

    def test_exec_and_env_agree(self):
        self.environment["LD_LIBRARY_PATH"] = "/it's $here"
        report = 'command -v nvcc; echo "$CUDA_HOME" "$LD_LIBRARY_PATH"; exit 7'
        want = f"{TOOLKIT}/bin/nvcc\n{TOOLKIT} {TOOLKIT}/lib64:/it's $here\n"
        self.assertEqual(self.output(HEDDLE, "exec", "sh", "-c", report, status=7), want)
        # What it prints holds later too, as in a profile.
        script = self.output("env", "LD_LIBRARY_PATH=/earlier", HEDDLE, "env") + report
        self.assertEqual(self.output("sh", "-c", script, status=7), want)


if __name__ == "__main__":
    unittest.main()
