"""heddle-cc on several files: relocatable code, libraries, modules and OpenMP."""

import unittest

from support import HERE, TOOLKIT, ToolTest

PROJECT = HERE / "project"
SOURCES = [PROJECT / name for name in ("main.cu", "scale.cu", "sum.cu", "devices.c")]

LOADER = r"""
#include <cuda.h>
#include <stdio.h>
int main(int count, char **paths) {
    CUcontext context;
    if (cuInit(0) || cuCtxCreate(&context, 0, 0))
        return 1;
    for (int i = 1; i < count; i++) {
        CUmodule module;
        CUfunction kernel;
        CUdeviceptr address;
        int value;
        if (cuModuleLoad(&module, paths[i]) || cuModuleGetFunction(&kernel, module, "k") ||
            cuLaunchKernel(kernel, 1, 1, 1, 5, 1, 1, 0, 0, 0, 0) ||
            cuModuleGetGlobal(&address, 0, module, "total") || cuMemcpyDtoH(&value, address, 4))
            return 2;
        printf("%d ", value);
    }
}
"""


class Linking(ToolTest):
    def test_every_route_to_a_program(self):
        self.compile("-dc", "-Xcompiler", "-fPIC", *SOURCES)
        objects = ["main.o", "scale.o", "sum.o", "devices.o"]
        self.compile("-lib", "scale.o", "sum.o", "-o", "libparts.a")
        self.compile("-dlink", *objects)
        for name in ("libcudart_static.a", "libcudart.so"):
            self.write(name, "another toolkit's")
        routes = [
            objects,
            ["-L.", "-lparts", "main.o", "devices.o"],
            ["main.o", "libparts.a", "devices.o", "libparts.a", "-cudart", "shared"],
            ["a_dlink.o", *objects, "-ccbin", "gcc"],
        ]
        for route in routes:
            with self.subTest(route):
                self.assertEqual(self.compile(*route, "-run"), "ok\n")
        self.run_tool("g++", "a_dlink.o", *objects, f"-L{TOOLKIT}/lib64", "-lcudart_static")
        self.assertEqual(self.output("./a.out"), "ok\n")
        self.assertIn("is used by device code but not defined", self.refused("-dlink", "main.o"))

    def test_relocatable_code_keeps_its_options(self):
        self.write("fast.cu", "__device__ float fast(float a, float b) { return a / b; }")
        self.write(
            "exact.cu",
            "__device__ float fast(float, float);"
            "__global__ void k(float *p) { p[0] = fast(p[1], p[2]) / p[3];"
            "p[4] = p[5] * p[6] + p[7]; }",
        )
        self.compile("-dc", "fast.cu", "--use_fast_math", "-arch=sm_80")
        self.compile("-dc", "exact.cu", "-fmad=false", "-arch=all")
        self.compile("-dlink", "fast.o", "exact.o", "--keep")
        ptx = self.read("a_dlink.compute_80.ptx")
        for instruction in ("div.approx.ftz.f32", "div.rn.f32", "mul.rn.f32"):
            self.assertIn(instruction, ptx)
        self.assertFalse((self.folder / "a_dlink.compute_75.ptx").exists())

    def test_plain_and_relocatable_objects_mix(self):
        # The table is too large for constant memory.
        self.write(
            "plain.cu",
            "#include <cstdio>\n__device__ const int table[20000] = {1, 2};"
            '__global__ void k(int i) { printf("%d", table[i]); }',
        )
        self.write(
            "main.cu",
            "__global__ void k(int); __global__ void own() {}"
            "struct S { void f() { [](auto i) { k<<<1, 1>>>(i); }(1); } };"
            "int main() { [] { own<<<1, 1>>>(); }(); S().f(); return cudaDeviceSynchronize(); }",
        )
        self.compile("-c", "plain.cu")
        self.assertEqual(self.compile("-rdc=true", "main.cu", "plain.o", "-run"), "2")
        self.write("nested.cu", "__global__ void k() { [] { k<<<1, 1>>>(); }(); }")
        self.assertRegex(self.refused("-dlink", "nested.cu"), "from device code|__global__")

    def test_static_objects_launch_the_kernels_of_any_file(self):
        self.write(
            "first.cu",
            """__global__ void other(int); __global__ void own() { printf("own "); }
            struct Early {
                Early() { own<<<1, 1>>>(); other<<<1, 1>>>(1); }
                ~Early() { other<<<1, 1>>>(2); cudaDeviceSynchronize(); }
            } early;
            int main() { return cudaGetLastError(); }""",
        )
        self.write("second.cu", '__global__ void other(int i) { printf("%d ", i); }')
        self.compile("-dc", "second.cu")
        self.assertEqual(self.compile("first.cu", "second.o", "-run"), "own 1 2 ")

    def test_modules_load_back(self):
        self.write(
            "k.cu", '__device__ int total; extern "C" __global__ void k() { atomicAdd(&total, 2); }'
        )
        self.write("load.c", LOADER)
        self.compile("-ptx", "k.cu")
        self.compile("-cubin", "k.ptx")
        self.compile("-fatbin", "k.cu", "-arch=all")
        self.compile("load.c", "-lcuda")
        self.assertEqual(self.output("./a.out", "k.ptx", "k.cubin", "k.fatbin"), "10 10 10 ")

    def test_openmp_is_parallel_when_gcc_links(self):
        self.write("other.cpp", "#include <omp.h>\nint member() { return omp_get_thread_num(); }")
        self.compile("-c", "-O2", "-Xcompiler", "-fopenmp", HERE / "openmp.cu", "other.cpp")
        self.run_tool(
            "g++", "-fopenmp", "openmp.o", "other.o", f"-L{TOOLKIT}/lib64", "-lcudart_static"
        )
        self.assertEqual(self.output("./a.out"), "ok\n")


if __name__ == "__main__":
    unittest.main()
