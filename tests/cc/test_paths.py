"""Paths pass through heddle-cc and heddle as text, or a message says why one cannot."""

import json
import os
import shlex
import shutil
import unittest

from support import CC, HEDDLE, PROGRAM, TREE, ToolTest

# Only a colon or a semicolon is more than a search path can hold.
ODD = "a 'b\" $c `d` (e, f\\g #h größe 温度"
WORSE = f"{ODD}: i;j"

NO_QUOTE = WORSE.replace('"', "")

STRAY = """
__global__ void stray(int *p) { p[4] = 1; }
int main() { int *p; cudaMalloc(&p, 16); stray<<<1, 1>>>(p); cudaDeviceSynchronize(); }
"""

NVRTC_CLIENT = r"""
#include <nvrtc.h>
#include <stdio.h>
int main(void) {
    const char *header = "#define VALUE 7", *name = "it's a, \\ value.h";
    const char *source = "#include \"it's a, \\ value.h\"\nstatic_assert(VALUE == 7);";
    nvrtcProgram program;
    char log[4096];
    nvrtcCreateProgram(&program, source, "a.cu", 1, &header, &name);
    printf("%d", nvrtcCompileProgram(program, 0, NULL));
    nvrtcGetProgramLog(program, log);
    fputs(log, stdout);
}
"""


class Paths(ToolTest):
    def setUp(self):
        super().setUp()
        self.use_folders(WORSE)

    def use_folders(self, name):
        """Both are relative, and start with a dash."""
        self.scratch = self.folder / f"-scratch {name}"
        self.scratch.mkdir()
        self.environment.update(TMPDIR=self.scratch.name, HEDDLE_CACHE_DIR=f"-cache {name}")

    def copy_tree(self, name):
        skipped = shutil.ignore_patterns("cccl", "*blas*", "*dnn*", "*fft*", "*rand*")
        for part in ("bin", "lib"):
            shutil.copytree(TREE / part, self.folder / name / part, symlinks=True, ignore=skipped)
        return self.folder / name


class Compiler(Paths):
    def test_every_option_that_takes_a_path(self):
        self.write(f"{WORSE}/include/value.h", "#define VALUE (other() + FIRST + SYSTEM)")
        self.write(f"{WORSE}/system/system.h", "#define SYSTEM 20")
        self.write(f"{NO_QUOTE}/first.h", "#define FIRST 100")
        self.write(f"-{WORSE}.cu", "__device__ int other() { return 3; }")
        start = '#include <system.h>\n#include "value.h"\n__device__ int other();'
        self.write(f"{WORSE}/{WORSE}.cu", start + PROGRAM)

        self.compile("-dc", f"./-{WORSE}.cu", "-keep", "-keep-dir", f"-kept {WORSE}")
        self.compile("-lib", f"./-{WORSE}.o", "-o", "-parts.a")
        (self.folder / "-parts.a").rename(self.folder / WORSE / f"lib{ODD.replace(',', '')}.a")
        options = [f"-I{WORSE}/include", "-isystem", f"{WORSE}/system", f"-L{WORSE}"]
        options += ["-include", f"{NO_QUOTE}/first.h", "-l", ODD.replace(",", "")]
        self.write(f"{WORSE}/options", " \\\r\n".join(map(shlex.quote, options)))
        self.write(WORSE + ".out", "--not a file of options")
        arguments = ["-optf", f"{WORSE}/options", f"{WORSE}/{WORSE}.cu", "-o", f"@{WORSE}.out"]
        self.assertEqual(self.compile(*arguments, "-rdc=true", "-run"), "123")
        self.assertEqual(list(self.scratch.iterdir()), [])
        self.assertIn("write ./ before", self.refused("-c", f"-{WORSE}.cu"))
        self.assertIn("double quote", self.refused("-c", "a.cu", "-include", 'a"b.h'))

    def test_make_reads_the_dependencies(self):
        # No rule of make's can hold a semicolon.
        name = f"{ODD}: i\\ j"
        header = self.write(f"{name}/value.h", "")
        for extension in ("cu", "c"):
            with self.subTest(extension):
                source = self.write(f"{name}/a.{extension}", '#include "value.h"')
                self.compile("-c", source, "-o", f"{name}.o", "-MMD", "-MF", "rule")
                self.write("Makefile", "include rule\n%.o:\n\tfalse\n")
                os.utime(header, (0, 0))
                self.run_tool("make", "--question")
                os.utime(header, (2**32, 2**32))
                self.run_tool("make", "--question", status=1)

    def test_nvrtc(self):
        self.write("client.c", NVRTC_CLIENT)
        self.compile("client.c", "-lnvrtc")
        self.assertIn("semicolon", self.output("./a.out"))
        self.use_folders(f"{ODD}:")
        self.assertEqual(self.output("./a.out"), "0")


class Commands(Paths):
    def test_run_notices_changes(self):
        self.write(f"-{WORSE}/a.cu", '#warning compiling\n#include "value.h"\n' + PROGRAM)
        for value, compiles in ((1, True), (1, False), (2, True)):
            self.write(f"-{WORSE}/value.h", f"#define VALUE {value}")
            result = self.run_tool(HEDDLE, "run", f"./-{WORSE}/a.cu", "--", WORSE, status=1)
            self.assertEqual(result.stdout, f"{value}|{WORSE}")
            self.assertEqual("compiling" in result.stderr, compiles)

    def test_check_and_prof(self):
        source = self.write(f"{WORSE}/{WORSE}.cu", STRAY)
        self.compile(source, "-o", f"-{WORSE}")
        check = [HEDDLE, "check", "--sarif", f"-{WORSE}.sarif", f"--coverage={WORSE}.info"]
        report = self.run_tool(*check, f"./-{WORSE}", status=1).stderr
        self.assertIn(f"{WORSE}.cu:2", report)
        self.assertTrue(json.loads(self.read(f"-{WORSE}.sarif"))["runs"][0]["results"])
        self.assertIn(f"SF:{source}\n", self.read(f"{WORSE}.info"))
        self.run_tool(HEDDLE, "prof", "-o", f"-{WORSE}", f"./-{WORSE}")
        self.assertIn("p[4] = 1", self.read(f"-{WORSE}.html"))
        self.assertIn(
            json.dumps(f"{WORSE}.cu")[1:], json.dumps(json.loads(self.read(f"-{WORSE}.json")))
        )
        self.assertEqual(list(self.scratch.iterdir()), [])


class MovedTree(Paths):
    def test_it_works(self):
        tree = self.copy_tree(ODD)
        self.write("a.cu", PROGRAM)
        heddle = tree / "bin/heddle"
        self.run_tool(heddle, "exec", "nvcc", "a.cu", "-cudart", "shared")
        script = 'eval "$("$0" env)" && nvcc a.cu -o static && "$0" check ./static'
        self.assertEqual(self.output("sh", "-c", script, heddle), "42")
        self.environment = {"HEDDLE_CACHE_DIR": str(self.folder / "cache"), "LD_DEBUG": "files"}
        for program in ("./a.out", "./static"):
            result = self.run_tool(program)
            self.assertEqual(result.stdout, "42")
            self.assertIn(f"{tree}/lib/heddle/", result.stderr)
            self.assertNotIn(f"{TREE}/", result.stderr)

    def test_a_colon_is_named_where_it_matters(self):
        tree = self.copy_tree(WORSE)
        self.write("a.cu", PROGRAM)
        self.run_tool(tree / "bin/heddle-cc", "a.cu")
        self.assertEqual(self.output("./a.out"), "42")
        self.assertNotIn("PATH", self.output("readelf", "--dynamic", "a.out"))
        self.write("a.c", "int main(void) {}")
        for command in (["heddle-cc", "a.c", "-lcuda"], ["heddle", "env"], ["heddle", "exec", CC]):
            result = self.run_tool(tree / "bin" / command[0], *command[1:], status=1)
            self.assertEqual(result.stdout, "")
            self.assertIn("has a colon", result.stderr)


if __name__ == "__main__":
    unittest.main()
