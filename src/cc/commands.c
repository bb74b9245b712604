// Translates nvcc's options into Clang's and the host compiler's.
#include "cc/commands.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#define ADD(...) WORDS_ADD(job->arena, &command, __VA_ARGS__)
#define FORMAT(...) arena_printf(job->arena, __VA_ARGS__)

// A packager's settings for Clang may name other headers than the host compiler's.
#define CLANG HEDDLE_CLANG, "--no-default-config"

// Clang looks for NVIDIA's toolkit by itself, and would take its defaults from one.
#define NO_TOOLKIT "--cuda-path=/nonexistent", "-nocudainc", "-nocudalib"

// Code that nvcc and GCC accept without a word, and options that only GCC knows.
static const char *const LENIENCE[] = {
    "-Wno-unknown-warning-option",
    "-Wno-unused-command-line-argument",
    "-Wno-ignored-optimization-argument",
    "-Wno-unknown-cuda-version",
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-vla-cxx-extension",
    "-Wno-invalid-constexpr",
    "-Wno-enum-constexpr-conversion",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-cuda-compat",
    "-Wno-pass-failed",
    "-fno-strict-return",
    "-Xclang",
    "-fcuda-allow-variadic-functions",
};

// Host options that change what the source means, so that the device half needs them too.
static const char *const SHARED_PREFIXES[] = {
    "-D",
    "-U",
    "-I",
    "-i",
    "-W",
    "-w",
    "-m",
    "-std=",
    "-pthread",
    "-fsigned-char",
    "-funsigned-char",
    "-fshort-",
    "-fno-exceptions",
    "-fno-rtti",
    "-fms-extensions",
    "-fno-strict-aliasing",
    "-fwrapv",
    "-ftemplate-",
    "-fconstexpr-",
    "-fdiagnostics-",
    "-ffile-prefix-map",
    "-fdebug-prefix-map",
    "-fmacro-prefix-map",
    "--sysroot",
};

// Among those, what Clang refuses for a GPU. Distributions' default flags have some of them.
static const char *const HOST_ONLY_PREFIXES[] = {
    "-mbranch-protection", "-mcmodel",          "-mfpmath",      "-mno-outline-atomics",
    "-moutline-atomics",   "-msve-vector-bits", "-mtls-dialect",
};

static bool is_shared_with_device(const char *flag)
{
    for (size_t i = 0; i < COUNT_OF(HOST_ONLY_PREFIXES); i++)
        if (text_after(flag, HOST_ONLY_PREFIXES[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(SHARED_PREFIXES); i++)
        if (text_after(flag, SHARED_PREFIXES[i]))
            return true;
    return false;
}

// The host options that the device half shares, or the others. A value goes where its option does.
static Words host_flags(Job *job, bool shared)
{
    Words command = {0};
    bool is_shared = false;
    VEC_EACH (flag, &job->options.host_flags) {
        if (**flag == '-')
            is_shared = is_shared_with_device(*flag);
        if (is_shared == shared)
            ADD(*flag);
    }
    return command;
}

static const char *when(bool condition, const char *flag)
{
    return condition ? flag : NULL;
}

static const char *private_file(Job *job, const char *name)
{
    return FORMAT("%s/%s", job->tree.private_folder, name);
}

static bool uses_openmp(const Job *job)
{
    return words_contain(job->options.host_flags, "-fopenmp");
}

static bool uses_sanitizer(const Job *job)
{
    VEC_EACH (flag, &job->options.host_flags)
        if (text_after(*flag, "-fsanitize="))
            return true;
    return false;
}

static bool is_relocatable(const Job *job)
{
    return job->options.relocatable == SWITCH_ON;
}

static bool flushes_to_zero(const Options *options)
{
    return switch_is_on(options->ftz, options->fast_math);
}

static bool divides_precisely(const Options *options)
{
    return switch_is_on(options->precise_division, !options->fast_math);
}

// What every source sees, whatever its language.
static Words preprocessor_flags(Job *job)
{
    const Options *options = &job->options;
    Words command = {0};
    ADD("-D__NVCC__", "-D__HEDDLE__", FORMAT("-D__CUDACC_VER_MAJOR__=%d", CUDA_MAJOR),
        FORMAT("-D__CUDACC_VER_MINOR__=%d", CUDA_MINOR),
        FORMAT("-D__CUDACC_VER_BUILD__=%d", CUDA_BUILD),
        FORMAT("-D__CUDA_API_VER_MAJOR__=%d", CUDA_MAJOR),
        FORMAT("-D__CUDA_API_VER_MINOR__=%d", CUDA_MINOR));
    if (options->default_stream && text_equal(options->default_stream, "per-thread"))
        ADD("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    words_extend(job->arena, &command, options->preprocessor);
    ADD("-isystem", job->tree.include, "-isystem", FORMAT("%s/cccl", job->tree.include));
    return command;
}

static Words warning_flags(Job *job)
{
    const Options *options = &job->options;
    Words command = {0}, kinds = options->warnings_as_errors;
    // NVIDIA's NVRTC has no C library, so its sources define INFINITY and the like themselves.
    ADD(when(options->runtime_compilation, "-Wno-macro-redefined"));
    ADD(when(options->no_warnings, "-w"),
        when(options->no_deprecation_warnings, "-Wno-deprecated-declarations"),
        when(words_contain(kinds, "all-warnings"), "-Werror"),
        when(words_contain(kinds, "reorder"), "-Werror=reorder"),
        when(words_contain(kinds, "deprecated-declarations"), "-Werror=deprecated-declarations"));
    return command;
}

static Words host_code_flags(Job *job)
{
    const Options *options = &job->options;
    Words command = {0};
    if (options->optimization)
        ADD(FORMAT("-O%s", strpbrk(options->optimization, "45") ? "3" : options->optimization));
    ADD(when(options->debug, "-g"), when(options->profile, "-pg"));
    return command;
}

const char *c_string_literal(Arena *arena, Bytes bytes)
{
    char *literal = arena_alloc(arena, bytes.size + 1, strlen("\\000")), *out = literal;
    *out++ = '"';
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = bytes.data[i];
        if (byte < ' ' || byte > '~' || strchr("\"\\?", byte))
            out += sprintf(out, "\\%03o", byte);
        else
            *out++ = (char)byte;
    }
    *out = '"';
    return literal;
}

static const char *string_macro(Job *job, const char *name, const char *text)
{
    return FORMAT("-D%s=%s", name, c_string_literal(job->arena, (Bytes){text, strlen(text)}));
}

// heddle/tree.h records this for the static runtime.
static const char *tree_macro(Job *job)
{
    return string_macro(job, "__HEDDLE_TREE__", job->tree.root);
}

static Words plugin_flags(Job *job)
{
    const char *plugin = private_file(job, "heddle-plugin.so");
    Words command = {0};
    ADD(FORMAT("-fplugin=%s", plugin), FORMAT("-fpass-plugin=%s", plugin));
    return command;
}

static Words cuda_macros(Job *job)
{
    const Options *options = &job->options;
    Words command = {0}, architectures = {0};
    VEC_EACH (target, &job->targets)
        WORDS_ADD(job->arena, &architectures, FORMAT("%u0", target->announced));
    ADD("-D__CUDACC__", "-U__CUDA_ARCH_LIST__",
        FORMAT("-D__CUDA_ARCH_LIST__=%s", words_join(job->arena, architectures, ",")),
        when(options->runtime_compilation, "-D__CUDACC_RTC__"),
        when(is_relocatable(job), "-D__CUDACC_RDC__"),
        when(options->device_debug, "-D__CUDACC_DEBUG__"),
        when(options->extended_lambda, "-D__CUDACC_EXTENDED_LAMBDA__"),
        when(options->relaxed_constexpr, "-D__CUDACC_RELAXED_CONSTEXPR__"),
        when(options->fast_math, "-D__HEDDLE_FAST_MATH__"),
        when(flushes_to_zero(options), "-D__HEDDLE_FTZ__"),
        when(!divides_precisely(options), "-D__HEDDLE_APPROX_DIV__"),
        when(!switch_is_on(options->precise_sqrt, !options->fast_math),
             "-D__HEDDLE_APPROX_SQRT__"));
    return command;
}

// Sets this file's static names apart from those of the others in a device link. One source may be
// compiled twice into a program, with different macros.
static const char *unit_id(Job *job, const char *source)
{
    char resolved[PATH_MAX];
    const char *identity = FORMAT("%s %s", realpath(source, resolved) ? resolved : source,
                                  shell_join(job->arena, job->options.preprocessor));
    return FORMAT("-cuid=%016llx", (unsigned long long)XXH3_64bits(identity, strlen(identity)));
}

// The C and C++ libraries must be those that the host compiler will link.
static Words host_library_flags(Job *job)
{
    Words command = {0};
    const char *gcc_folder =
        path_folder(job->arena, job_ask(job, job->host_compiler, "-print-libgcc-file-name"));
    ADD(FORMAT("--gcc-install-dir=%s", gcc_folder));
    const char *root = job_try_ask(job, job->host_compiler, "-print-sysroot");
    if (root && *root)
        ADD(FORMAT("--sysroot=%s", root));
    ADD("-isystem", private_file(job, "include"),
        string_macro(job, "__HEDDLE_OMP_H__", FORMAT("%s/include/omp.h", gcc_folder)));
    return command;
}

Words command_for_cuda(Job *job, const char *source)
{
    const Options *options = &job->options;
    Words command = {0};
    ADD(CLANG, "--driver-mode=g++", "-x", "cuda", NO_TOOLKIT, "--no-offload-new-driver",
        FORMAT("-std=%s", options->standard ? options->standard : "gnu++17"));
    // Chooses the launch sequence of CUDA 9.2 and later. Clang must know the version that is named.
    ADD("-Xclang", "-target-sdk-version=12.0");
    ADD("-fuse-cuid=none", when(is_relocatable(job), "-fgpu-rdc"));
    // The files that it would name are gone with the scratch folder.
    ADD("-fno-crash-diagnostics");
    ADD(when(isatty(STDERR_FILENO), "-fcolor-diagnostics"));

    if (!job->host_libraries.count)
        job->host_libraries = host_library_flags(job);
    words_extend(job->arena, &command, job->host_libraries);
    words_extend(job->arena, &command, plugin_flags(job));
    words_extend(job->arena, &command, cuda_macros(job));
    ADD("-include", "heddle/prelude.h");
    if (source) {
        ADD("-include", "heddle/dialect.h", "-Xclang", unit_id(job, source));
        words_extend(job->arena, &command, options->headers_in_memory);
    }
    words_extend(job->arena, &command, preprocessor_flags(job));
    words_extend(job->arena, &command, warning_flags(job));
    words_extend(job->arena, &command, host_flags(job, true));
    words_add(job->arena, &command, LENIENCE, COUNT_OF(LENIENCE));
    words_extend(job->arena, &command, options->clang_flags);
    return command;
}

static Words device_code_flags(Job *job, Target target)
{
    const Options *options = &job->options;
    Words command = {0};
    // Below -O3, tiles that nvcc keeps in registers stay in local memory.
    ADD(options->device_debug ? "-O1" : "-O3");
    // LLVM's own limits leave short loops slower than nvcc's.
    ADD("-mllvm", "-unroll-partial-threshold=300", "-mllvm", "-unroll-max-count=4");
    ADD("-mllvm", "-unroll-max-upperbound=4");
    // Each early exit holds back what follows, so tests of bounds are better joined.
    ADD("-mllvm", "-bonus-inst-threshold=10");
    ADD(FORMAT("--cuda-feature=+ptx%u", target.ptx_version), "-gline-directives-only");
    // Comments about inlining would be most of the text.
    ADD("-fno-verbose-asm");
    // Plain "fast" would also fuse inside the math library, and ruin its error bounds.
    ADD(switch_is_on(options->fmad, true) ? "-ffp-contract=fast-honor-pragmas"
                                          : "-ffp-contract=off");
    return command;
}

static const char *division_flag(Job *job)
{
    const Options *options = &job->options;
    if (!is_relocatable(job))
        return options->fast_math ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1";
    return FORMAT("-heddle-division=div.%s%s.f32", options->fast_math ? "approx" : "full",
                  flushes_to_zero(options) ? ".ftz" : "");
}

Words command_for_device_half(Job *job, Words cuda, Target target)
{
    Words command = {0};
    words_extend(job->arena, &command, cuda);
    ADD("--cuda-device-only", FORMAT("--cuda-gpu-arch=sm_%s", target_name(job->arena, target)));
    if (target.announced != target.compiled)
        ADD("-U__CUDA_ARCH__", FORMAT("-D__CUDA_ARCH__=%u0", target.announced));
    words_extend(job->arena, &command, device_code_flags(job, target));
    ADD(when(flushes_to_zero(&job->options), "-fgpu-flush-denormals-to-zero"));
    if (!divides_precisely(&job->options))
        ADD("-mllvm", division_flag(job));
    if (!is_relocatable(job))
        ADD("-mllvm", "-heddle-whole-program");
    if (!is_relocatable(job) && job->options.phase >= PHASE_PTX &&
        job->options.phase <= PHASE_FATBIN)
        ADD("-mllvm", "-heddle-module");
    if (job->options.device_debug)
        ADD("-mllvm", "-heddle-debug", "-fno-unroll-loops");
    // The plugin makes functions inline that the user did not.
    ADD("-Wno-undefined-inline");
    ADD("-Xclang", "-mlink-builtin-bitcode", "-Xclang", private_file(job, "device-math.bc"));
    if (uses_openmp(job))
        ADD("-D_OPENMP=202011", "-Wno-source-uses-openmp");
    return command;
}

Words command_for_host_half(Job *job, Words cuda)
{
    Words command = {0};
    words_extend(job->arena, &command, cuda);
    // The target tells Clang which device built-ins it will meet while it parses.
    Target newest = VEC_LAST(&job->targets);
    ADD("--cuda-host-only", FORMAT("--cuda-gpu-arch=sm_%s", target_name(job->arena, newest)),
        tree_macro(job));
    words_extend(job->arena, &command, host_code_flags(job));
    words_extend(job->arena, &command, host_flags(job, false));
    // GCC links its own sanitizers' libraries, which lack what these would call.
    if (uses_sanitizer(job))
        ADD("-mllvm", "-tsan-instrument-memintrinsics=0", "-fno-sanitize=function");
    // That optimiser would assume that the bridge's functions are those of Clang's own library.
    if (uses_openmp(job))
        ADD("-Xclang", "-mlink-builtin-bitcode", "-Xclang", private_file(job, "openmp-bridge.bc"),
            "-mllvm", "-openmp-opt-disable");
    return command;
}

Words command_for_linked_bitcode(Job *job, Target target)
{
    Words command = {0};
    ADD(CLANG, "--target=nvptx64-nvidia-cuda", NO_TOOLKIT, "-Wno-unused-command-line-argument",
        FORMAT("-march=sm_%s", target_name(job->arena, target)), "-mllvm", "-heddle-whole-program");
    words_extend(job->arena, &command, plugin_flags(job));
    words_extend(job->arena, &command, device_code_flags(job, target));
    return command;
}

Words command_for_host_compiler(Job *job)
{
    Words command = {0};
    ADD(job->host_compiler);
    words_extend(job->arena, &command, host_code_flags(job));
    words_extend(job->arena, &command, job->options.host_flags);
    return command;
}

Words command_for_host_source(Job *job, bool is_c)
{
    Words command = command_for_host_compiler(job);
    if (!is_c && job->options.standard)
        ADD(FORMAT("-std=%s", job->options.standard));
    words_extend(job->arena, &command, preprocessor_flags(job));
    ADD(when(job->options.no_warnings, "-w"), "-x", is_c ? "c" : "c++");
    return command;
}

Words command_for_generated_source(Job *job, const char *source, const char *output)
{
    Words command = {0};
    ADD(job->host_compiler, tree_macro(job), "-isystem", job->tree.include, "-fPIC", "-c", "-x",
        "c", source, "-o", output);
    return command;
}
