"""How a program finds a driver, and how the runtime lives inside other people's programs."""

import ctypes.util
import unittest

from support import TOOLKIT, TREE, ToolTest

LIBRARIES = TOOLKIT / "lib64"

COUNT_DEVICES = r"""
#include <cuda_runtime.h>
#include <stdio.h>
int main(void) {
    int count = -1;
    cudaError_t error = cudaGetDeviceCount(&count);
    printf("%d %s", count, cudaGetErrorName(error));
}
"""

# Stands in for NVIDIA's driver, and is told from ours by its seven devices.
STAND_IN = """
int cuInit(unsigned flags) { return STATUS; }
int cuDeviceGetCount(int *count) { *count = 7; return 0; }
"""

PLUGIN = """
__device__ int calls;
__global__ void count() { calls += STEP; }
extern "C" int call() {
    int value = -1;
    count<<<1, 1>>>();
    cudaMemcpyFromSymbol(&value, calls, sizeof value);
    return value;
}
"""

# Returns how often it has been called, and leaves a library's work in flight.
BLAS_PLUGIN = """
#include <cublas_v2.h>
extern "C" int call() {
    static int calls;
    const int n = 1 << 22;
    const float two = 2;
    float *x;
    cublasHandle_t handle;
    bool works = !cudaMalloc(&x, n * sizeof *x) && !cublasCreate(&handle) &&
                 !cublasSscal(handle, n, &two, x, 1);
    return works ? ++calls : -1;
}
"""

PLUGIN_HOST = r"""
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **paths) {
    for (int i = 1; i < count; i++) {
        void *plugin = dlopen(paths[i], RTLD_NOW);
        int (*call)(void) = dlsym(plugin, "call");
        call();
        printf("%d ", call());
        dlclose(plugin);
    }
}
"""


class Discovery(ToolTest):
    """The program is plain C from gcc, so it records no tree."""

    def setUp(self):
        super().setUp()
        for name in ("HEDDLE_HOME", "HEDDLE_DEVICE", "HEDDLE_CPU_DEVICES", "LD_LIBRARY_PATH"):
            self.environment.pop(name, None)
        self.write("count.c", COUNT_DEVICES)
        runtime = [LIBRARIES / "libcudart_static.a", "-ldl", "-lpthread"]
        self.run_tool("gcc", "-I", TOOLKIT / "include", "count.c", *runtime, "-o", "count")

    def stand_in(self, status=0):
        self.write("gpu/driver.c", STAND_IN)
        for name in ("libcuda.so.1", "libnvidia-ptxjitcompiler.so.1"):
            flags = ["-shared", "-fPIC", f"-DSTATUS={status}", f"-Wl,-soname,{name}"]
            self.run_tool("gcc", *flags, "gpu/driver.c", "-o", f"gpu/{name}")
        return self.folder / "gpu"

    def count(self, *path, **variables):
        settings = [f"{name}={value}" for name, value in variables.items()]
        folders = ":".join(map(str, path))
        result = self.run_tool("env", f"LD_LIBRARY_PATH={folders}", *settings, "./count")
        return result.stdout, result.stderr.splitlines()

    def assert_refused(self, answer, error, reason):
        output, lines = answer
        self.assertEqual((output, len(lines)), (f"0 {error}", 1))
        self.assertIn(reason, lines[0])

    @unittest.skipIf(ctypes.util.find_library("cuda"), "this machine has NVIDIA's driver")
    def test_no_driver(self):
        self.assert_refused(self.count(), "cudaErrorInsufficientDriver", "HEDDLE_HOME")

    def test_nvidias_driver_alone(self):
        gpu = self.stand_in()
        self.assertEqual(self.count(gpu), ("7 cudaSuccess", []))
        answer = self.count(gpu, HEDDLE_DEVICE="cpu")
        self.assert_refused(answer, "cudaErrorInsufficientDriver", "only NVIDIA's driver")

    def test_our_driver_prefers_the_gpu(self):
        gpu = self.stand_in()
        self.assertEqual(self.count(gpu, HEDDLE_HOME=TREE), ("7 cudaSuccess", []))
        # Here the name libcuda.so.1 leads to ours first.
        self.assertEqual(self.count(LIBRARIES, gpu, HEDDLE_DEVICE="gpu"), ("7 cudaSuccess", []))
        self.assertEqual(self.count(LIBRARIES, gpu, HEDDLE_DEVICE="cpu"), ("1 cudaSuccess", []))

    def test_an_unusable_gpu(self):
        gpu = self.stand_in(status=100)
        self.assertEqual(self.count(gpu, HEDDLE_HOME=TREE), ("1 cudaSuccess", []))
        answer = self.count(gpu, HEDDLE_HOME=TREE, HEDDLE_DEVICE="gpu")
        self.assert_refused(answer, "cudaErrorNoDevice", "no NVIDIA GPU is usable")

    def test_a_mistyped_choice(self):
        answer = self.count(HEDDLE_HOME=TREE, HEDDLE_DEVICE="tpu")
        self.assert_refused(answer, "cudaErrorInvalidValue", "'tpu'")

    def test_a_driver_that_cannot_be_loaded(self):
        self.write("broken/lib/heddle/toolkit/lib64/libheddle-driver.so.1", "not a library")
        output, lines = self.count(self.stand_in(), HEDDLE_HOME=self.folder / "broken")
        self.assertEqual((output, len(lines)), ("7 cudaSuccess", 1))
        self.assertIn("broken/lib/heddle", lines[0])


class Embedding(ToolTest):
    def test_only_cuda_names_are_global(self):
        listing = self.output("nm", "-gj", "--defined-only", LIBRARIES / "libcudart_static.a")
        names = [name for name in listing.split() if not name.endswith(":")]
        self.assertIn("cudaMalloc", names)
        self.assertEqual([n for n in names if not n.startswith(("cuda", "__cuda", "__heddle"))], [])

    def test_headers_suit_host_compilers(self):
        headers = ["cuda.h", "cuda_runtime.h", "cudaTypedefs.h", "nvml.h", "nvToolsExtCudaRt.h"]
        self.write("cuda.h", "#error a project's own header was taken for ours")
        self.write("all.c", "".join(f'#include "{TOOLKIT}/include/{name}"\n' for name in headers))
        for language in ("-xc -std=c99", "-xc -std=gnu17", "-xc++ -std=c++98", "-xc++ -std=c++20"):
            strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
            self.run_tool("gcc", *language.split(), *strict, "-I.", "all.c")

    def test_libraries_with_kernels_come_and_go(self):
        self.write("plugin.cu", PLUGIN)
        self.write("host.c", PLUGIN_HOST)
        self.run_tool("gcc", "host.c", "-ldl", "-o", "host")
        for step, runtime in ((1, "shared"), (5, "static")):
            flags = ["-shared", "-Xcompiler=-fPIC", f"-cudart={runtime}", f"-DSTEP={step}"]
            self.compile(*flags, "plugin.cu", "-o", f"{runtime}.so")
        self.assertEqual(self.output("./host", *["./shared.so", "./static.so"] * 2), "2 10 2 10 ")

    def test_a_plugin_that_has_used_a_static_library_stays(self):
        self.write("plugin.cu", BLAS_PLUGIN)
        self.write("host.c", PLUGIN_HOST)
        self.output("cc", "host.c", "-ldl", "-o", "host")
        self.compile("-shared", "-Xcompiler=-fPIC", "plugin.cu", "-lcublas_static", "-o", "a.so")
        self.assertEqual(self.output("./host", "./a.so", "./a.so"), "2 4 ")


if __name__ == "__main__":
    unittest.main()
