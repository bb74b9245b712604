// heddle-cc: compiles and links CUDA programs, with nvcc's command line.
#include "base/signals.h"
#include "cc/build.h"
#include "cc/commands.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

// Build systems match the second and third lines.
static void print_version(void)
{
    printf("heddle-cc %s, with Clang %s\n"
           "Not from NVIDIA; stands in for nvcc: NVIDIA (R) Cuda compiler driver\n"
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

// A file of ours must not take the number of one that our parent closed.
static void fill_standard_streams(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

int main(int argc, char **argv)
{
    Bailout bailout = {0};
    Arena arena = {.bailout = &bailout};
    Job job = {.arena = &arena};
    fill_standard_streams();
    signals_defer();
    int status = run_and_report(&job, argc, (const char *const *)argv);
    if (job.scratch)
        folder_remove(job.scratch);
    arena_release(&arena);
    signals_resume();
    return status;
}
