// The processes and the kernels that the CPU device's tests share.
#include "scenario.h"

#include "base/process.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define KERNEL(name, body)                                                 \
    ".visible .entry " #name "(.param .u64 address, .param .u32 number) {" \
    ".reg .u64 a; .reg .u32 n, x; .reg .f32 f; .reg .pred p;"              \
    "ld.param.u64 a, [address]; ld.param.u32 n, [number];" body "}\n"
#define AWAIT_NUMBER "again: ld.volatile.u32 x, [a]; setp.ne.u32 p, x, n; @p bra again;"

// clang-format off
static const char kernels[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
    KERNEL(add, "red.add.u32 [a], n;")
    KERNEL(third, "ld.f32 f, [a]; div.rn.f32 f, f, 3.0; st.f32 [a], f;")
    KERNEL(await, AWAIT_NUMBER)
    KERNEL(await_but_last_strays, "mov.u32 x, %ctaid.x; setp.eq.u32 p, x, n; @p st.u32 [8], x;" AWAIT_NUMBER);
// clang-format on

Arena test_arena;
const char *scratch;
static CUmodule loaded;

void scenario_fail(const char *file, int line, const char *condition)
{
    printf("%s:%d: %s is false\n", file, line, condition);
    exit(EXIT_FAILURE);
}

CUresult load_kernels(CUmodule *module)
{
    return cuModuleLoadData(module, kernels);
}

void open_device(void)
{
    CUcontext context;
    OK(cuInit(0));
    OK(cuCtxCreate(&context, NULL, 0, 0));
    OK(load_kernels(&loaded));
}

CUresult launch(const char *kernel, unsigned blocks, CUstream stream, void *address,
                uint32_t number)
{
    CUfunction function;
    CUresult status = cuModuleGetFunction(&function, loaded, kernel);
    void *arguments[] = {&address, &number};
    return status ? status
                  : cuLaunchKernel(function, blocks, 1, 1, 1, 1, 1, 0, stream, arguments, NULL);
}

uint32_t *new_words(size_t count)
{
    void *words;
    OK(cuMemAllocHost(&words, count * sizeof(uint32_t)));
    return memset(words, 0, count * sizeof(uint32_t));
}

int make_scratch(void **state)
{
    (void)state;
    scratch = folder_make_temporary(&test_arena, NULL);
    return setenv("HEDDLE_CACHE_DIR", scratch, true) || setenv("HEDDLE_DEVICE", "cpu", true);
}

int remove_scratch(void **state)
{
    (void)state;
    folder_remove(scratch);
    arena_release(&test_arena);
    return 0;
}

static const char *log_path(pid_t process)
{
    return arena_printf(&test_arena, "%s/log.%d", scratch, (int)process);
}

pid_t scenario_start(void (*scenario)(void), const char *setting)
{
    fflush(NULL);
    pid_t process = fork();
    assert_true(process >= 0);
    if (process)
        return process;
    const int caught_by_cmocka[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS};
    for (size_t i = 0; i < COUNT_OF(caught_by_cmocka); i++)
        signal(caught_by_cmocka[i], SIG_DFL);
    alarm(120); // a hang is a failure
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    CHECK(freopen(log_path(getpid()), "w", stderr));
    CHECK(!setting || putenv((char *)setting) == 0);
    scenario();
    exit(EXIT_SUCCESS);
}

const char *scenario_finish(pid_t process, int status)
{
    int ended_with = process_wait(process);
    const char *log = file_read(&test_arena, log_path(process)).data;
    if (ended_with != status)
        fail_msg("status %d, after: %s", ended_with, log);
    return log;
}
