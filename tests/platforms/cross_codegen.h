// Included before every source, this makes an x86 heddle-codegen write code for AArch64, for the
// model that PROCESSOR names. It is 25 times as fast as the real one is under emulation.
#pragma once

#include "../../src/abi/kernel.h"

#undef CPU_IS_X86
#define CPU_IS_X86 false

#include <stdlib.h>

#define LLVMInitializeX86AsmPrinter LLVMInitializeAArch64AsmPrinter
#define LLVMInitializeX86Target LLVMInitializeAArch64Target
#define LLVMInitializeX86TargetInfo LLVMInitializeAArch64TargetInfo
#define LLVMInitializeX86TargetMC LLVMInitializeAArch64TargetMC

// These take the place of LLVM's own.

static inline char *LLVMGetDefaultTargetTriple(void)
{
    return "aarch64-unknown-linux-gnu";
}

static inline char *LLVMGetHostCPUName(void)
{
    return getenv("PROCESSOR");
}

static inline char *LLVMGetHostCPUFeatures(void)
{
    return "";
}
