"""`heddle check` as a command: its reports, options, files and exit status."""

import signal
import subprocess
import unittest
from pathlib import Path

from support import HEDDLE, CheckTest, lines_of

# What it does is chosen by its argument.
PROGRAM = r"""#include <cstdio>
#include <cstring>
#include <unistd.h>
__global__ void fill(int *out, int count) {
    int t = threadIdx.x;
    if (t < count)
        out[t] = t; // größer
    if (count == 1000)
        printf("never\n");
}
__global__ void unused(int *out) {
    *out = 1;
}
template <class F> __global__ void call(F f) { f(); }
int main(int, char **words) {
    int *out;
    cudaMalloc(&out, 8 * sizeof(int));
    for (int i = 0; i < 3; i++)
        fill<<<1, 32>>>(out, strstr(words[1], "overrun") ? 10 : 8);
    cudaDeviceSynchronize();
    if (strstr(words[1], "peek"))
        printf("%d\n", out[3]);
    if (strstr(words[1], "wait"))
        puts("waiting"), fflush(stdout), pause();
    if (!strstr(words[1], "leak"))
        cudaFree(out);
    if (strstr(words[1], "slips")) {
        fill<<<1, 2000>>>(out, 8);
        cudaMemcpy(words, out, 8, cudaMemcpyDeviceToHost);
        cudaMemset(words, 0, 8);
        cudaFree(out);
    }
    if (strstr(words[1], "lambda"))
        call<<<1, 1>>>([] __device__() { *(volatile int *)8 = 1; }), cudaDeviceSynchronize();
    return strstr(words[1], "fail") ? 7 : 0;
}
"""
# The kernel reads what the library has written. Its arguments are the sizes that go wrong.
PRODUCT = r"""#include <cstdlib>
#include <cublas_v2.h>
__global__ void twice(float *c) { c[threadIdx.x] *= 2; }
int main(int, char **words) {
    float *a, *c, one = 1, zero = 0;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cudaMalloc(&a, 256);
    cudaMemset(a, 0, atoi(words[1]));
    cudaMalloc(&c, atoi(words[2]));
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &one, a, 8, a, 8, &zero, c, 8);
    if (atoi(words[3]))
        twice<<<1, atoi(words[3])>>>(c);
    return cudaDeviceSynchronize();
}
"""
NAME = 'a "b" größe.cu'


class Command(CheckTest):
    def setUp(self):
        super().setUp()
        self.write(NAME, "\ufeff" + PROGRAM.replace("\n", "\r\n"))
        self.compile("-g", NAME, "-o", "program")

    def test_reports(self):
        process, results = self.check("./program", "overrun", status=1)
        place = f"{NAME}:7: "
        self.assertEqual(
            process.stderr.splitlines()[:5],
            [
                f"{place}out-of-bounds: the access runs past the end of its memory (6 times)",
                "  in fill(int*, int)",
                f"  {place}thread (8,0,0) of block (0,0,0) writes 4 bytes",
                "       7 | out[t] = t; // größer",
                "  at offset 32 in the 32 bytes of device memory",
            ],
        )
        (result,) = results
        self.assertEqual((result["occurrenceCount"], lines_of(result)), (6, [7, 17]))
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        self.assertEqual(uri, "a%20%22b%22%20gr%C3%B6%C3%9Fe.cu")

        with self.subTest("several processes"):
            _, (result,) = self.check("sh", "-c", "./program overrun; ./program overrun", status=1)
            self.assertEqual(result["occurrenceCount"], 12)
        with self.subTest("the program's own status"):
            self.assertEqual(self.check("./program", "fail", status=7)[1], [])
            self.assertIn("nothing was checked", self.check("true", status=0)[0].stderr)
        with self.subTest("leaks"):
            self.check("./program", "leak", status=0)
            self.check("--leaks", "./program", "-", status=0)
            _, (result,) = self.check("--leaks", "./program", "leak", status=1)
            self.assertEqual((result["ruleId"], lines_of(result)), ("leak", [17]))
            _, (result,) = self.check("--leaks", "sh", "-c", "./program leak; " * 2, status=1)
            self.assertEqual(result["occurrenceCount"], 2)
        with self.subTest("refused calls"):
            process, results = self.check("./program", "slips", status=0)
            self.assertEqual(
                [(result["ruleId"], result["level"], lines_of(result)) for result in results],
                [("refused", "warning", [line]) for line in range(28, 32)],
            )
            self.assertIn("blocks of (2000,1,1) threads", process.stderr)
            self.assertIn("no findings, 4 warnings", process.stderr)
        with self.subTest("braces in a name"):
            process, (result,) = self.check("./program", "lambda", status=1)
            self.assertIn("::{lambda()#1}>", process.stderr)
            self.assertIn("::{{lambda()#1}}>", result["message"]["text"])
        with self.subTest("nobody reads the report"):
            self.output("sh", "-c", '"$0" check --sarif left ./program overrun 2>&1 | :', HEDDLE)
            self.assertIn("runs past the end", self.read("left"))
            self.assertEqual(list(self.scratch.iterdir()), [])
        with self.subTest("coverage"):
            self.check("--coverage", "./program", "-", status=0)
            lines = self.read("coverage.info").splitlines()
            self.assertEqual((lines[0], lines[-1]), (f"SF:{self.folder / NAME}", "end_of_record"))
            self.assertLessEqual({"DA:6,96", "DA:7,24", "DA:9,0", "DA:12,0"}, set(lines))
        with self.subTest("a program that is stopped"):
            command = [HEDDLE, "check", "./program", "overrun wait"]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            with subprocess.Popen(command, cwd=self.folder, text=True, **pipes) as running:
                running.stdout.readline()
                running.send_signal(signal.SIGTERM)
                self.assertIn("(6 times)", running.communicate(timeout=60)[1])
        with self.subTest("bad requests"):
            for arguments, status, words in [
                (["--leaks"], 2, "usage"),
                (["--leak-check=full", "./program"], 2, "--leak-check"),
                (["--hang-seconds", "-1", "./program"], 2, "'-1'"),
                (["--sarif", "no/such", "./program"], 2, "no/such"),
                (["./missing"], 127, "./missing"),
                (["program"], 127, "put ./ before it"),
                ([f"./{NAME}"], 126, "heddle run"),
            ]:
                process = self.run_tool(HEDDLE, "check", *arguments, status=status)
                self.assertIn(words, process.stderr)
                self.assertEqual(list(self.scratch.iterdir()), [])

    @unittest.skipUnless(" ospke" in Path("/proc/cpuinfo").read_text(), "no protection keys")
    def test_host_reads_device_memory(self):
        process, (result,) = self.check("./program", "peek", status=1)
        self.assertEqual((result["ruleId"], lines_of(result)), ("device-pointer", [22, 17]))
        self.assertEqual(process.stdout, "3\n")


class Libraries(CheckTest):
    def test_ranges_of_a_product(self):
        self.compile(self.write("product.cu", PRODUCT), "-lcublas", "-o", "product")
        self.check("./product", "256", "256", "64", status=0)
        for written, room, kind in [
            ("252", "256", "uninitialized"),
            ("256", "252", "out-of-bounds"),
        ]:
            _, results = self.check("./product", written, room, "0", status=1)
            self.assertEqual([result["ruleId"] for result in results], [kind])


if __name__ == "__main__":
    unittest.main()
