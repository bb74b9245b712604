#include "codegen/machine.h"

#include "base/file.h"
#include "base/process.h"

#include <elf.h>
#include <errno.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Error.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

// From routine_bitcode.c.
extern const char routine_bitcode[], routine_bitcode_end[];

// LLVM complains of an empty item in the list.
static const char *amended_features(Arena *arena, const char *amendments)
{
    const char *found = LLVMGetHostCPUFeatures();
    return arena_printf(arena, "%s%s%s", found, *found && *amendments ? "," : "", amendments);
}

// The last word on a feature counts, and turning off one that it builds on turns it off too.
static bool has_avx512(Arena *arena, const char *features)
{
    static const char *const needed[] = {"-avx512f", "-avx2",   "-avx",   "-fma", "-f16c",
                                         "-sse4.2",  "-sse4.1", "-ssse3", "-sse3"};
    bool has = false;
    Words items = text_split(arena, features, ",");
    VEC_EACH (item, &items) {
        has |= text_equal(*item, "+avx512f");
        for (unsigned i = 0; i < COUNT_OF(needed); i++)
            has &= !text_equal(*item, needed[i]);
    }
    return has;
}

Machine machine_create(Arena *arena, const char *features, bool optimizes)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    // A second round of scheduling takes quadratic time in long blocks, for what the processor
    // reorders anyway.
    static const char *const options[] = {"heddle-codegen", "-post-RA-scheduler=false"};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
    char *triple = LLVMGetDefaultTargetTriple(), *message;
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        bail_out(arena->bailout, "%s", message);

    features = amended_features(arena, features);
    Machine machine = {
        .arena = arena, .optimizes = optimizes, .has_avx512 = has_avx512(arena, features)};
    machine.target =
        LLVMCreateTargetMachine(target, triple, LLVMGetHostCPUName(), features,
                                optimizes ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                LLVMRelocPIC, LLVMCodeModelSmall);
    machine.module = LLVMModuleCreateWithNameInContext("kernel", llvm_context());
    LLVMSetTarget(machine.module, triple);
    LLVMSetModuleDataLayout(machine.module, LLVMCreateTargetDataLayout(machine.target));
    return machine;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `function` is a declarator
#define EACH_FUNCTION(function, module)                         \
    for (Ref function = LLVMGetFirstFunction(module); function; \
         function = LLVMGetNextFunction(function))
// NOLINTEND(bugprone-macro-parentheses)

static bool is_missing(Ref function)
{
    return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function);
}

static const char *name_of(Ref function)
{
    size_t length;
    return LLVMGetValueName2(function, &length);
}

// Reads the routines lazily, and marks them so that the linker takes only those that are called.
static LLVMModuleRef load_routines(const Machine *machine)
{
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
        routine_bitcode, routine_bitcode_end - routine_bitcode, "routines", false);
    LLVMModuleRef routines;
    if (LLVMGetBitcodeModuleInContext2(llvm_context(), bitcode, &routines))
        bail_out(machine->arena->bailout, "cannot read the routines' bitcode");
    EACH_FUNCTION (function, routines) {
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    }
    EACH_FUNCTION (function, machine->module) {
        if (is_missing(function) && !LLVMGetNamedFunction(routines, name_of(function)))
            bail_out(machine->arena->bailout, "there is no routine %s", name_of(function));
    }
    return routines;
}

static void link_routines(const Machine *machine)
{
    bool calls_routines = false;
    EACH_FUNCTION (function, machine->module) {
        calls_routines |= is_missing(function);
    }
    if (calls_routines && LLVMLinkModules2(machine->module, load_routines(machine)))
        bail_out(machine->arena->bailout, "cannot link the routines");

    // They were compiled for any processor of this kind, and are now for this one.
    static const char *const portable[] = {"target-cpu", "target-features", "tune-cpu",
                                           "min-legal-vector-width"};
    EACH_FUNCTION (function, machine->module) {
        if (LLVMIsDeclaration(function))
            continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        for (unsigned i = 0; i < COUNT_OF(portable); i++)
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, portable[i],
                                             strlen(portable[i]));
    }
}

// The SIMT passes have done what needs knowledge of the kernel. This is the part of -O2 that still
// pays: it compiles sooner, and the benchmarks run as fast.
#define COMBINE "instcombine<no-verify-fixpoint>"
static const char optimizing_passes[] =
    "function(sroa,early-cse<memssa>," COMBINE ",simplifycfg),cgscc(inline),globaldce,"
    "function(jump-threading,early-cse<memssa>," COMBINE ",loop-mssa(loop-rotate,licm),"
    "loop-vectorize,loop-unroll," COMBINE ",simplifycfg)";

void machine_finish_module(const Machine *machine)
{
    char *message;
    link_routines(machine);
    if (LLVMVerifyModule(machine->module, LLVMReturnStatusAction, &message))
        bail_out(machine->arena->bailout, "internal error: %s", message);

    const char *passes = machine->optimizes ? optimizing_passes : "function(sroa,simplifycfg,dce)";
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(machine->module, passes, machine->target, options);
    if (error)
        bail_out(machine->arena->bailout, "%s", LLVMGetErrorMessage(error));
}

static Bytes generate(const Machine *machine, LLVMCodeGenFileType kind)
{
    char *message;
    LLVMMemoryBufferRef buffer;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine->target, machine->module, kind, &message,
                                            &buffer))
        bail_out(machine->arena->bailout, "%s", message);
    return (Bytes){LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

void machine_print_assembly(const Machine *machine)
{
    Bytes text = generate(machine, LLVMAssemblyFile);
    fwrite(text.data, 1, text.size, stdout);
}

// The object is LLVM's own, so it is not checked. Its first symbol is always a null one.
static bool has_undefined_symbols(Bytes object)
{
    const Elf64_Ehdr *header = (const void *)object.data;
    const Elf64_Shdr *sections = (const void *)(object.data + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Sym *symbols = (const void *)(object.data + section->sh_offset);
        for (size_t i = 1; i < section->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx == SHN_UNDEF)
                return true;
    }
    return false;
}

void machine_write_library(const Machine *machine, const char *path)
{
    Arena *arena = machine->arena;
    Bytes code = generate(machine, LLVMObjectFile);
    int object = memfd_create("kernel.o", 0);
    if (object < 0 || !descriptor_write(object, code))
        bail_out(arena->bailout, "cannot hold the object file: %s", strerror(errno));

    Words link = {0};
    WORDS_ADD(arena, &link, "ld", "-shared", "-z", "noexecstack", "-z", "defs", "-o", path,
              arena_printf(arena, "/proc/self/fd/%d", object));
    // Few kernels need these, and reading their symbols is five sixths of a small link.
    if (has_undefined_symbols(code))
        WORDS_ADD(arena, &link, "--as-needed", "-l:libm.so.6", "-l:libgcc_s.so.1", "-l:libc.so.6");
    if (process_run(arena, link, (Redirection){0}))
        bail_out(arena->bailout, "ld could not write %s", path);
}
