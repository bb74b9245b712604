// Runs heddle-codegen and loads what it writes. Its input and output are files in memory, so that
// a kernel runs even where no disk can be written.
#include "cpu/module/code.h"

#include "base/process.h"
#include "base/tree.h"
#include "cpu/machine/host.h"
#include "cpu/tool.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    Arena arena;
    Store cache;
    const char *program; // NULL if it was not found
    const char *disabled_passes;
    const char *identity; // everything besides the kernel that decides what the code is
} codegen;

bool code_init(void)
{
    static Bailout bailout;
    codegen.arena.bailout = &bailout;
    Dl_info self;
    if (setjmp(bailout.jump) || !dladdr(&codegen, &self))
        return !bailout.out_of_memory;
    Arena *arena = &codegen.arena;
    codegen.cache =
        store_open(arena, (StoreLayout){"kernels", ".so", CACHE_SHARD_COUNT, CACHE_SHARD_BYTES});
    const char *program =
        arena_printf(arena, "%s/heddle-codegen", tree_around(arena, self.dli_fname).private_folder);
    const char *disabled = getenv("HEDDLE_DISABLE");
    struct stat build;
    if (stat(program, &build) != 0)
        return true;
    codegen.disabled_passes = disabled && *disabled ? arena_printf(arena, "%s", disabled) : NULL;
    codegen.identity =
        arena_printf(arena, "%s %jd %jd.%ld %" PRIx64 " %s", HEDDLE_VERSION,
                     (intmax_t)build.st_size, (intmax_t)build.st_mtim.tv_sec, build.st_mtim.tv_nsec,
                     host.processor.hash, disabled ? disabled : "");
    codegen.program = program;
    return true;
}

typedef struct Job {
    Arena arena;
    Bailout bailout;
    const Source *source;
    const char *kernel, *shape;
    int input, output, log, copy; // 0 until they are opened
} Job;

static Bytes generate(Job *job)
{
    Arena *arena = &job->arena;
    job->input = memory_file(arena, job->source->text);
    job->output = memory_file(arena, (Bytes){0});
    job->log = memory_file(arena, (Bytes){0});
    Words command = {0};
    WORDS_ADD(arena, &command, codegen.program, "--kernel", job->kernel, "--block", job->shape,
              "--features", host.processor.lacking);
    if (codegen.disabled_passes)
        WORDS_ADD(arena, &command, "--disable", codegen.disabled_passes);
    if (cpu_tool.probe_sets)
        WORDS_ADD(arena, &command, "--probes", arena_printf(arena, "%u", cpu_tool.probe_sets));
    WORDS_ADD(arena, &command, "-o", descriptor_path(arena, STDOUT_FILENO),
              descriptor_path(arena, job->input));
    Redirection files = {.output = descriptor_path(arena, job->output),
                         .errors = descriptor_path(arena, job->log),
                         .inherited = job->input};
    pid_t process = process_start(arena, command, files);
    errno = 0;
    int status = process_wait(process);
    bool was_reaped = errno == ECHILD; // by the program, which may wait for any child

    Bytes object = file_read(arena, files.output), log = file_read(arena, files.errors);
    if (object.size && (was_reaped ? !log.size : status == 0))
        return object;
    // Linux kills the largest process when memory runs out.
    job->bailout.out_of_memory = status == 128 + SIGKILL || tells_of_shortage(log.data);
    if (log.size)
        bail_out(&job->bailout, "%.*s", (int)log.size - (log.data[log.size - 1] == '\n'), log.data);
    bail_out(&job->bailout, "heddle-codegen ended with status %d", status);
}

// The loader knows a library by its path, and descriptors are reused. So each load spells the path
// in its own way: a number, in binary, whose digits are "/" and "./".
static const char *unique_path(Job *job, int descriptor)
{
    const char *path = arena_printf(&job->arena, "/proc/%d/fd/", (int)getpid());
    for (uint64_t bits = unique_id(); bits; bits >>= 1)
        path = arena_printf(&job->arena, "%s%s", path, bits & 1 ? "./" : "/");
    return arena_printf(&job->arena, "%s%d", path, descriptor);
}

static bool open_library(Code *code, const char *path)
{
    if (!path || !(code->library = dlopen(path, RTLD_NOW | RTLD_LOCAL)))
        return false;
    if (!(code->kernel = dlsym(code->library, CPU_KERNEL_SYMBOL)))
        code_unload(code);
    return code->kernel;
}

// A file on disk is better, since debuggers and profilers can read its line tables. But it may have
// been dropped meanwhile, or lie where no code may run.
static void open_entry(Job *job, Code *code, StoreEntry entry)
{
    if (open_library(code, entry.path))
        return;
    job->copy = memory_file(&job->arena, entry.contents);
    if (open_library(code, unique_path(job, job->copy)))
        return;
    const char *reason = dlerror();
    job->bailout.out_of_memory = !reason || tells_of_shortage(reason);
    bail_out(&job->bailout, "%s", reason ? reason : "out of memory");
}

static bool run_job(Job *job, Code *code)
{
    Arena *arena = &job->arena;
    if (setjmp(job->bailout.jump))
        return false;
    if (!codegen.program)
        bail_out(&job->bailout, "heddle-codegen is missing from the tree of Heddle's driver");
    StoreKey source = job->source->hash;
    const char *name =
        arena_printf(arena, "%" PRIx64 ".%" PRIx64 " %s %s %u %s", source.high64, source.low64,
                     job->kernel, job->shape, cpu_tool.probe_sets, codegen.identity);
    StoreKey key = store_key(name);
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (store_is_exposed(&codegen.cache) && !atomic_flag_test_and_set(&has_warned))
        report("not caching kernels in '%s', " STORE_EXPOSED, codegen.cache.root);
    StoreEntry entry = store_find(arena, &codegen.cache, key);
    if (!entry.contents.data)
        entry = store_put(arena, &codegen.cache, key, generate(job));
    open_entry(job, code, entry);
    return true;
}

CUresult code_load(Code *code, const Source *source, const char *kernel, const uint32_t block[3])
{
    char shape[36] = "any";
    if (block)
        sprintf(shape, "%u,%u,%u", block[0], block[1], block[2]);
    Job job = {.arena.bailout = &job.bailout, .source = source, .kernel = kernel, .shape = shape};
    bool is_loaded = run_job(&job, code);
    const int descriptors[] = {job.input, job.output, job.log, job.copy};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] > 0)
            close(descriptors[i]);
    arena_release(&job.arena);
    if (is_loaded)
        return CUDA_SUCCESS;
    report("cannot compile kernel %s: %s", kernel, job.bailout.message);
    REQUIRE(codegen.program, JIT_COMPILER_NOT_FOUND);
    return job.bailout.out_of_memory ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_INVALID_PTX;
}

void code_unload(Code *code)
{
    if (code->library)
        dlclose(code->library);
    *code = (Code){0};
}
