// Sets a job up, names its files and runs its commands.
#include "cc/job.h"

#include "cc/toolkit.h"

#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *find_host_compiler(Job *job)
{
    const char *name = job->options.host_compiler;
    if (!name)
        name = getenv("NVCC_CCBIN");
    if (!name || !*name)
        return "g++";
    struct stat status;
    bool is_folder = stat(name, &status) == 0 && S_ISDIR(status.st_mode);
    return is_folder ? arena_printf(job->arena, "%s/g++", name) : name;
}

// Whether a folder is where NVIDIA's toolkit keeps its headers or libraries, by its name alone.
static bool is_toolkit_folder(const char *path)
{
    return fnmatch(TOOLKIT_FOLDER "+(/)@(include|lib|lib64|targets)?(/*)", path, FNM_EXTMATCH) == 0;
}

// Many build files name the usual toolkit folder. Ours is searched anyway, and must be the one
// found.
static Words without_toolkit_folders(Arena *arena, Words flags)
{
    Words kept = {0};
    VEC_EACH (flag, &flags) {
        const char *path = *flag + strcspn(*flag, "/");
        const char *option = arena_strndup(arena, *flag, path - *flag);
        bool is_search =
            text_equal(option, "-I") || text_equal(option, "-isystem") || text_equal(option, "-L");
        if (!is_search || !is_toolkit_folder(path))
            VEC_PUSH(arena, &kept, *flag);
    }
    return kept;
}

static uint32_t native_capability(Job *job)
{
    const char *name = job->options.architecture;
    if (!name || !text_equal(name, "native"))
        return 0;
    const char *query = arena_printf(job->arena, "%s/bin/__nvcc_device_query", job->tree.toolkit);
    return strtoul(job_ask(job, query, NULL), NULL, 10);
}

static void check_options(Arena *arena, const Options *options)
{
    if (options->threads && options->threads[strspn(options->threads, "0123456789")])
        bail_out(arena->bailout, "--threads takes a number, not '%s'", options->threads);
    VEC_EACH (flag, &options->preprocessor) {
        const char *path = text_after(*flag, "--include=");
        if (path && strchr(path, '"'))
            bail_out(arena->bailout, "-include cannot name '%s', which has a double quote in it",
                     path);
    }
}

void job_set_temporary_folder(Job *job, const char *folder)
{
    if (folder ? setenv("TMPDIR", folder, true) : unsetenv("TMPDIR"))
        bail_out(job->arena->bailout, "cannot set TMPDIR: %s", strerror(errno));
}

void job_prepare(Job *job)
{
    Arena *arena = job->arena;
    Options *options = &job->options;
    options->preprocessor = without_toolkit_folders(arena, options->preprocessor);
    options->libraries = without_toolkit_folders(arena, options->libraries);
    options->host_flags = without_toolkit_folders(arena, options->host_flags);
    check_options(arena, options);

    job->tree = tree_around(arena, THIS_PROGRAM);
    job->host_compiler = find_host_compiler(job);
    job->scratch = folder_make_temporary(arena, NULL);
    // Whatever the compilers leave behind then goes with our own files.
    const char *users = getenv("TMPDIR");
    job->users_temporary_folder = users ? arena_printf(arena, "%s", users) : NULL;
    job_set_temporary_folder(job, job->scratch);
    job->targets = targets_reduce(arena, targets_requested(arena, options, native_capability(job)));
    if (options->keep && options->keep_folder)
        folder_make(arena, options->keep_folder);
}

static const char *new_path(Job *job, const char *folder, const char *stem, const char *suffix)
{
    const char *path = arena_printf(job->arena, "%s/%s%s", folder, stem, suffix);
    for (unsigned number = 2; words_contain(job->intermediates, path); number++)
        path = arena_printf(job->arena, "%s/%s.%u%s", folder, stem, number, suffix);
    VEC_PUSH(job->arena, &job->intermediates, path);
    return path;
}

const char *job_intermediate(Job *job, const char *source, const char *suffix)
{
    const char *kept_in = job->options.keep_folder ? job->options.keep_folder : ".";
    return new_path(job, job->options.keep ? path_as_operand(job->arena, kept_in) : job->scratch,
                    path_stem(job->arena, source), suffix);
}

const char *job_temporary(Job *job, const char *suffix)
{
    return new_path(job, job->scratch, arena_printf(job->arena, "%u", job->intermediates.count),
                    suffix);
}

void job_announce(const Job *job, const char *line)
{
    if (job->options.verbose)
        fprintf(stderr, "#$ %s\n", line);
}

pid_t job_start(Job *job, Words command, Redirection redirection)
{
    job_announce(job, shell_join(job->arena, command));
    return job->options.dry_run ? 0 : process_start(job->arena, command, redirection);
}

bool job_wait(pid_t process)
{
    int status = process ? process_wait(process) : 0;
    // A program that was killed, as for want of memory, could not say so itself.
    if (status == 128 + SIGKILL)
        fputs("heddle-cc: error: a compiler process was killed\n", stderr);
    return status == 0;
}

void job_run(Job *job, Words command)
{
    if (!job_wait(job_start(job, command, (Redirection){0})))
        job_fail(job);
}

static const char *ask(Job *job, const char *program, const char *argument, const char *errors)
{
    Words command = {0};
    WORDS_ADD(job->arena, &command, program, argument);
    int answer = memory_file(job->arena, (Bytes){0});
    Redirection redirection = {.output = descriptor_path(job->arena, answer), .errors = errors};
    int status = process_run(job->arena, command, redirection);
    const char *text = descriptor_take(job->arena, answer).data;
    return status ? NULL : arena_strndup(job->arena, text, strcspn(text, "\n"));
}

const char *job_ask(Job *job, const char *program, const char *argument)
{
    const char *answer = ask(job, program, argument, NULL);
    if (!answer)
        bail_out(job->arena->bailout, "'%s' failed to answer", program);
    return answer;
}

const char *job_try_ask(Job *job, const char *program, const char *argument)
{
    return ask(job, program, argument, "/dev/null");
}

void job_fail(Job *job)
{
    bail_out(job->arena->bailout, "%s", "");
}
