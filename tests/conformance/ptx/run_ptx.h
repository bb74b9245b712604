// Runs hand-written PTX through the driver API.
#pragma once
#include "../check.h"
#include <cuda.h>

// Runs the kernel `k(u64 out)` in one block, and gives the words that it stored: `per_thread` for
// each thread.
static inline std::vector<u32> run_ptx(const char *ptx, int threads, int per_thread,
                                       int dynamic_shared = 0)
{
    Dev<u32> out(threads * per_thread);
    CUmodule module;
    CUfunction kernel;
    void *arguments[] = {&out.p};
    CK(cuModuleLoadData(&module, ptx));
    CK(cuModuleGetFunction(&kernel, module, "k"));
    CK(cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, dynamic_shared, nullptr, arguments, nullptr));
    std::vector<u32> words = out.host();
    CK(cuModuleUnload(module));
    return words;
}

// `row(t)` gives the words of thread t.
template <class F> std::vector<u32> rows(int threads, F row)
{
    std::vector<u32> words;
    for (u32 t = 0; t < (u32)threads; t++)
        for (u32 word : row(t))
            words.push_back(word);
    return words;
}

using Row = std::vector<u32>;

#define HEADER ".version 8.3\n.target sm_80\n.address_size 64\n"

// Opens the kernel, with the thread's number in t and the address of its words in out.
#define KERNEL(per_thread)                                                         \
    ".entry k(.param .u64 words) {\n"                                              \
    ".reg .b32 t, r<8>; .reg .b64 out, a<4>; .reg .pred p, q;\n"                   \
    "mov.u32 t, %tid.x; ld.param.u64 out, [words]; cvta.to.global.u64 out, out;\n" \
    "mad.wide.u32 out, t, 4 * " #per_thread ", out;\n"
