// heddle-cc: compiles and links CUDA programs, with nvcc's command line.
#include "cc/build.h"
#include "cc/commands.h"

#include <signal.h>
#include <stdlib.h>

static volatile sig_atomic_t fatal_signal;

static void note_signal(int number)
{
    if (number != SIGPIPE)
        fatal_signal = number;
}

// A terminal or make signals our children too. They end, and the job fails and removes its files.
// Unlike an ignored signal, a caught one is not passed on to the programs that we start.
static void defer_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (signal(numbers[i], note_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

// Build systems match the second and third lines.
static void print_version(void)
{
    printf("heddle-cc %s, with Clang %s\n"
           "Takes the options of nvcc: NVIDIA (R) Cuda compiler driver, but is not NVIDIA's\n"
           "Cuda compilation tools, release %d.%d, V%d.%d.%d\n",
           HEDDLE_VERSION, HEDDLE_LLVM_VERSION, CUDA_MAJOR, CUDA_MINOR, CUDA_MAJOR, CUDA_MINOR,
           CUDA_BUILD);
}

static Words words_of_variable(Arena *arena, const char *name)
{
    const char *value = getenv(name);
    return shell_split(arena, value ? value : "");
}

static int run(Job *job, int argc, const char *const *argv)
{
    Arena *arena = job->arena;
    Words arguments = words_of_variable(arena, "NVCC_PREPEND_FLAGS");
    words_add(arena, &arguments, argv + 1, argc - 1);
    words_extend(arena, &arguments, words_of_variable(arena, "NVCC_APPEND_FLAGS"));
    job->options = options_parse(arena, arguments);

    if (job->options.help) {
        options_print_help(stdout);
    } else if (job->options.version) {
        print_version();
    } else if (job->options.list_architectures || job->options.list_codes) {
        targets_list(stdout, job->options.list_codes ? "sm_" : "compute_");
    } else {
        job_prepare(job);
        return build(job);
    }
    return EXIT_SUCCESS;
}

static int run_and_report(Job *job, int argc, const char *const *argv)
{
    Bailout *bailout = job->arena->bailout;
    if (setjmp(bailout->jump) == 0)
        return run(job, argc, argv);
    if (*bailout->message)
        fprintf(stderr, "heddle-cc: error: %s\n", bailout->message);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    Bailout bailout = {0};
    Arena arena = {.bailout = &bailout};
    Job job = {.arena = &arena};
    defer_signals();
    int status = run_and_report(&job, argc, (const char *const *)argv);
    if (job.scratch)
        folder_remove(job.scratch);
    arena_release(&arena);
    if (fatal_signal) {
        signal(fatal_signal, SIG_DFL);
        raise(fatal_signal);
    }
    return status;
}
