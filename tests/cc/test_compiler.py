"""heddle-cc on one source: options, outputs, messages and bad input."""

import re
import subprocess
import unittest
from pathlib import Path

from support import CC, PROGRAM, ToolTest

ARITHMETIC = """
__global__ void k(float *p) { p[0] = p[1] / p[2]; p[3] = sqrtf(p[4]); p[5] = p[6] * p[7] + p[8];
                              p[9] = sinf(p[10]); }
"""


class Options(ToolTest):
    def test_mistakes_are_named(self):
        self.write("a.cu", "")
        self.write("b.cu", "")
        self.write("notes.txt", "")
        self.write("loop", "--options-file loop")
        self.write("wide", "-O3".encode("utf-16"))
        self.write("wide.ptx", ".version 8.0".encode("utf-16"))
        self.write("a.a", "!<arch>\n")
        cases = {
            "": "no input files",
            "missing.cu": "cannot read 'missing.cu': No such file",
            "scratch": "'scratch' is a folder",
            "notes.txt": "'notes.txt': unknown kind of file",
            "a.cu --frobnicate": "unknown option '--frobnicate'",
            "a.cu -march=native": "unknown option '-march=native'",
            "a.cu -o": "-o needs a value",
            "a.cu -c=1": "-c takes no value",
            "a.cu -ftz=maybe": "-ftz takes true|false, not 'maybe'",
            "a.cu -m32": "-m takes 64, not '32'",
            "-Werror a.cu": "-Werror takes all-warnings|",
            "-lib a.a": "would overwrite the input 'a.a'",
            "-cubin wide.ptx": "'wide.ptx' is not UTF-8 text",
            "a.cu -t x": "--threads takes a number",
            "a.cu -arch=sm_8": "unknown GPU architecture 'sm_8'",
            "a.cu -gencode arch=compute_80,code=banana": "unknown GPU architecture 'banana'",
            "a.cu -gencode compute_80": "-gencode takes arch=ARCH,code=CODE",
            "a.cu -optix-ir": "Heddle does not support OptiX",
            "a.cu -o ./a.cu": "would overwrite the input 'a.cu'",
            "a.cu b.cu -c -o x.o": "-o names one file",
            "a.cu -ccbin no-such-compiler": "cannot run 'no-such-compiler'",
            "a.cu -Xcompiler '-O2": "quotation mark is not closed",
            "a.cu -r": "-r: Heddle does not support partial links",
            "-lib a.cu -arbin no-such-archiver": "cannot run 'no-such-archiver'",
            "a.cu -optf loop": "'loop' includes itself",
            "a.cu -optf wide": "'wide' is not UTF-8 text",
            "a.cu -lcusparse": "-lcusparse: Heddle does not have this CUDA library",
        }
        for arguments, message in cases.items():
            with self.subTest(arguments):
                self.assertIn(message, self.refused(*arguments.split()))

    def test_targets(self):
        def gencodes(*numbers):
            return [f"--generate-code=arch=compute_{n},code=[compute_{n},sm_{n}]" for n in numbers]

        cases = [
            ([], "750", ["75"]),
            (["-arch", "sm_35"], "350", ["70"]),
            (["-arch=native"], "800", ["80"]),
            (["-arch=all"], "750,800,900", ["75", "80", "90"]),
            (["-arch=sm_120a"], "900", ["90"]),
            (gencodes(90, 86, 52, 75, "90a"), "520,750,900", ["70", "75", "90a"]),
            (gencodes(50, 61), "610", ["70"]),
        ]
        self.environment["HEDDLE_DEVICE"] = "cpu"
        for arguments, announced, compiled in cases:
            with self.subTest(arguments):
                plan = self.run_tool(CC, "--dryrun", "-c", "a.cu", *arguments).stderr
                self.assertIn(f"-D__CUDA_ARCH_LIST__={announced} ", plan)
                self.assertEqual(
                    re.findall(r"device-only --cuda-gpu-arch=sm_(\w+)", plan), compiled
                )

    def test_each_device_takes_its_best_image(self):
        self.write("a.cu", "#if __CUDA_ARCH__\n#define VALUE __CUDA_ARCH__\n#endif\n" + PROGRAM)
        self.compile("a.cu", "-arch=all-major")
        self.environment["HEDDLE_DEVICE"] = "cpu"
        self.assertEqual(self.output("./a.out"), "800")

    def test_spellings_and_option_files(self):
        self.write("a.cu", "A B C(1, 2) D E F G __CUDA_ARCH__")
        self.write("more", '\ufeff-DD="two words"\r\n--undefine-macro B\r\n')
        self.environment["NVCC_APPEND_FLAGS"] = "-DG=7"
        text = self.compile(
            *["-E", "a.cu", "-DA=1,B=2", "-D", "C(x,y)=x\\,y", "--options-file", "more"],
            *["-Xcompiler", ',"-DE=5",-Wall -DF=6', "--gpu-architecture=sm_52", "-lineinfo"],
        )
        self.assertEqual(
            text.strip().splitlines()[-1].split(), "1 B 1,2 two words 5 6 7 520".split()
        )

    def test_options_for_the_host_processor(self):
        self.write("a.cu", PROGRAM)
        flags = {
            "x86_64": "-march=x86-64-v2,-mfpmath=sse,-mtls-dialect=gnu2,-mcmodel=medium",
            "aarch64": "-mcpu=cortex-a72,-mbranch-protection=standard,-moutline-atomics",
        }
        machine = subprocess.check_output(["g++", "-dumpmachine"], text=True).split("-")[0]
        self.compile("a.cu", "-DVALUE=5", "-Werror=all-warnings", "-Xcompiler", flags[machine])
        self.assertEqual(self.output("./a.out"), "5")

    def test_floating_point_options(self):
        self.write("a.cu", ARITHMETIC)
        cases = [
            ([], ["div.rn.f32", "sqrt.rn.f32", "fma.rn.f32"], []),
            (["-ftz=true"], ["div.rn.ftz.f32", "sqrt.rn.ftz.f32", "fma.rn.ftz.f32"], []),
            (["-prec-div=false", "-prec-sqrt=false"], ["div.full.f32", "sqrt.approx.f32"], []),
            (["--use_fast_math"], ["div.approx.ftz", "sqrt.approx.ftz", "sin.approx"], []),
            (
                ["-use_fast_math", "-ftz=false", "-prec-div=true", "-fmad=false"],
                ["div.rn.f32", "mul.rn.f32", "add.rn.f32"],
                ["fma."],
            ),
        ]
        for arguments, present, absent in cases:
            with self.subTest(arguments):
                self.compile("-ptx", "a.cu", *arguments)
                ptx = self.read("a.ptx")
                self.assertEqual([word for word in present + absent if word in ptx], present)
                self.assertRegex(ptx, r"\.loc\s+\d+ 2 ")

    def test_structures_are_copied_as_vectors(self):
        self.write(
            "a.cu",
            """struct Pair { float4 a, b; };
            __global__ void k(Pair *p) { p[threadIdx.x] = p[threadIdx.x + 99]; }""",
        )
        self.compile("-ptx", "a.cu")
        accesses = re.findall(r"(ld|st)\.global\.(v\d)?", self.read("a.ptx"))
        self.assertEqual(accesses, [("ld", "v4")] * 2 + [("st", "v4")] * 2)

    def test_long_loops_with_barriers_stay_rolled(self):
        self.write(
            "a.cu",
            """__global__ void k(float *p, int n) {
                _Pragma("unroll") for (int tile = 0; tile < TILES; tile++) {
                    _Pragma("unroll") for (int i = 0; i < 32; i++) p[tile * n + i] /= p[n];
                    __syncthreads();
                }
            }""",
        )
        for tiles, copies in ((4, 4), (56, 1)):
            self.compile("-ptx", f"-DTILES={tiles}", "a.cu")
            self.assertEqual(self.read("a.ptx").count("div.rn.f32"), 32 * copies)

    def test_loops_have_the_form_that_the_assembler_unrolls(self):
        self.write(
            "a.cu",
            """__global__ void k(float *p, long first, long last) {
                float sum = 0;
                for (long i = first; i < last; i++) sum += p[i];
                *p = sum;
            }""",
        )
        self.compile("-ptx", "a.cu")
        code = re.sub(r"\$L__tmp\w+:?", "", self.read("a.ptx"))
        self.assertRegex(code, r"(?s)(\$\w+):([^$]*?ld\.global){4}[^$]*@%p\d+ bra\s+\1;")

    def test_a_loop_of_few_trips_has_a_copy_with_no_tests(self):
        self.write(
            "a.cu",
            """__global__ void k(float *p) {
                for (int i = threadIdx.x; i < 1024; i += 256) p[i + 1024] = p[i];
            }""",
        )
        self.compile("-ptx", "a.cu")
        stretches = re.split(r"\bbra\b", self.read("a.ptx"))
        self.assertEqual(max(stretch.count("ld.global") for stretch in stretches), 4)

    def test_a_loop_over_a_row_has_two_copies_and_may_get_more(self):
        self.write(
            "a.cu",
            """__global__ void k(const int *starts, const double *p, double *out) {
                double sum = 0;
                for (int i = starts[threadIdx.x]; i < starts[threadIdx.x + 1]; i++) sum += p[i];
                out[threadIdx.x] = sum;
            }""",
        )
        self.compile("-ptx", "a.cu")
        self.assertEqual(len(re.findall(r"ld\.global\.[bf]64", self.read("a.ptx"))), 2 + 1)
        self.assertNotIn("nounroll", self.read("a.ptx"))

    def test_a_float_is_moved_before_part_of_it_is_stored(self):
        self.write("a.cu", "__global__ void k(double *p, int *q) { *q = __double2loint(*p + 1); }")
        self.compile("-ptx", "a.cu")
        (total,) = re.findall(r"add\S*f64\s+(%\w+),", self.read("a.ptx"))
        self.assertRegex(self.read("a.ptx"), rf"mov\.b64\s[^;]*, {total};")
        self.assertNotRegex(self.read("a.ptx"), rf"st\.[^;]*{total};")

    def test_small_arrays_become_registers(self):
        self.write(
            "a.cu",
            """__global__ void k(float *p, int n) {
                float tile[16][8] = {};
                for (int k = 0; k < n; k++)
                    for (int i = 0; i < 16; i++)
                        for (int j = 0; j < 8; j++) tile[i][j] += p[k + i] * p[k * n + j];
                for (int i = 0; i < 128; i++) p[i * n] = tile[i / 8][i % 8];
                for (int i = 0; i < 500; i++) p[i * n + 1] = p[i] / p[n];
            }""",
        )
        self.compile("-ptx", "a.cu")
        self.assertNotIn(".local", self.read("a.ptx"))
        self.assertIn(self.read("a.ptx").count("div.rn.f32"), range(1, 17))

    def test_dependencies_cover_both_halves(self):
        self.write(
            "a.cu", '#ifdef __CUDA_ARCH__\n#include "de vice.h"\n#else\n#include "host$.h"\n#endif'
        )
        self.write("de vice.h", "")
        self.write("host$.h", "")
        rule = " : a.cu \\\n    host$$.h \\\n    de\\ vice.h\n"
        self.assertEqual(self.compile("-MM", "a.cu"), "a.o" + rule)
        self.compile("-c", "a.cu", "-o", "b.o", "-MMD", "-MP")
        self.assertEqual(self.read("b.d"), "b.o" + rule + "\nhost$$.h:\n\nde\\ vice.h:\n")


class Messages(ToolTest):
    def test_each_appears_once_at_the_users_line(self):
        self.write("a.cu", "__global__ void k(int *p) {\n *p = 1 / 0;\n *p = missing;\n}\n")
        text = self.refused("-c", "a.cu", "-arch=all")
        places = re.findall(r"^(\S+):\d+: (\w+):", text, re.M)
        self.assertCountEqual(places, [("a.cu:2", "warning"), ("a.cu:3", "error")])

    def test_device_errors_leave_no_object(self):
        cases = {
            "__device__ int f();\n__global__ void k(int *p) { *p = f(); }": "-rdc=true",
            "__global__ void c() {}\n__global__ void k() { c<<<1, 1>>>(); }": "from device code",
            "int f();\n__global__ void k(int *p) { *p = f(); }": "no matching function",
            "int f();\n__host__ __device__ int g() { return f(); } __global__ void k() { g(); }": (
                "reference to __host__ function 'f'"
            ),
            "struct S { int x; __device__ S() { x = clock(); } };\n__device__ S s;": "dynamic init",
            "template <class T> __global__ void k() {\n__shared__ T x = 1; }"
            "template __global__ void k<int>();": "initialization is not supported",
        }
        for source, message in cases.items():
            with self.subTest(message):
                self.write("a.cu", source)
                self.assertRegex(self.refused("-c", "a.cu"), rf"a\.cu:2:\d+: .*error: .*{message}")
                self.assertFalse((self.folder / "a.o").exists())

    def test_missing_headers_are_not_taken_from_elsewhere(self):
        self.write("a.cu", "#include <cusparse.h>\n")
        self.assertIn("Heddle does not support <cusparse.h>", self.refused("-c", "a.cu"))

    def test_an_installed_toolkit_is_hidden(self):
        (self.folder / "linked.h").symlink_to("/usr/local/cuda/include/library_types.h")
        self.write("a.cu", '#if __has_include("linked.h")\n#error found\n#endif\n')
        self.compile("-c", "a.cu")

    def test_graphics_is_refused_where_it_is_used(self):
        self.write("GL/gl.h", "")
        call = "void f(void) { cudaGLSetGLDevice(0); }"
        for name in ("a.cu", "a.c"):
            self.write(name, f"#include <cuda_gl_interop.h>\n#ifdef USED\n{call}\n#endif\n")
            self.compile("-c", "-I.", name)
            message = self.refused("-c", "-I.", "-DUSED", name)
            self.assertRegex(message, "cudaGLSetGLDevice.*does not support graphics")


class Files(ToolTest):
    def test_as_users_save_them(self):
        launch = PROGRAM.replace("<<<1, 1>>>", "<< <1, \\\n1>> >")
        text = '\ufeff#include "größe.h" // 温度\n' + launch
        name = "mein 'Ordner' \"ü\", $x/naïve file.cu"
        self.write(name, text.replace("\n", "\r\n"))
        self.write(name.split("/")[0] + "/größe.h", b"// caf\xe9\r\n#define VALUE 7\r\n")
        self.assertEqual(self.compile(name, "-run", "-o", "the program"), "7")
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_an_empty_file_compiles(self):
        self.write("a.cu", "")
        self.compile("-c", "a.cu")
        self.assertTrue((self.folder / "a.o").exists())

    def test_utf16_is_named(self):
        self.write("a.cu", PROGRAM.encode("utf-16"))
        self.assertIn("UTF-16", self.refused("-c", "a.cu"))

    def test_the_c_library_is_the_host_compilers(self):
        # Some compilers bring a C library of their own, and Clang cannot be asked for its.
        self.write("root/usr/include/only_here.h", "#define VALUE 7")
        for name in Path("/usr/include").iterdir():
            (self.folder / "root/usr/include" / name.name).symlink_to(name)
        for name, answer in {"rooted": f"echo '{self.folder}/root'", "silent": "false"}.items():
            script = f'#!/bin/sh\n[ "$1" != -print-sysroot ] || exec {answer}\nexec g++ "$@"\n'
            self.write(name, script).chmod(0o755)
        self.write("a.cu", "#include <only_here.h>\n" + PROGRAM)
        self.assertEqual(self.compile("a.cu", "-ccbin", "./rooted", "-run"), "7")
        self.assertIn("'only_here.h' file not found", self.refused("a.cu", "-ccbin", "./silent"))

    def test_nvidias_toolkit_is_not_opened(self):
        self.write("a.cu", "#include <cuda.h>\n#include <cuda_runtime.h>\n" + PROGRAM)
        usual = ["-I/usr/local/cuda/include", "-L/usr/local/cuda/lib64", "-lcuda"]
        self.assertEqual(self.traced(CC, "a.cu", *usual, "-run"), "42")


if __name__ == "__main__":
    unittest.main()
