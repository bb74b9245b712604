// The tool is named in the environment, so the program's own children are watched too.
#include "cli/watch.h"

#include "base/file.h"
#include "base/process.h"
#include "cli/commands.h"
#include "driver/tool.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static volatile pid_t program;
static volatile sig_atomic_t early_signal; // from before the program's number was known

// The terminal sends its signals to the program by itself.
static void pass_on(int number, siginfo_t *info, void *machine)
{
    (void)machine;
    if (!program)
        early_signal = number;
    else if (info->si_code != SI_KERNEL)
        kill(program, number);
}

void set_variable(const char *name, const char *value)
{
    if (value ? setenv(name, value, true) : unsetenv(name))
        err(EXIT_FAILURE, "cannot set %s", name);
}

static int run_and_wait(Arena *arena, Words command)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    struct sigaction earlier[COUNT_OF(signals)];
    // One that is ignored stays so, for the program to inherit.
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (!sigaction(signals[i], NULL, &earlier[i]) && earlier[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    program = process_start(arena, command, (Redirection){0});
    if (early_signal)
        kill(program, early_signal);
    int status = process_wait(program);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &earlier[i], NULL);
    return status;
}

// For the usual reasons why a file that is there cannot be run.
static const char *advice_for(const char *name)
{
    if (text_equal(path_extension(name), ".cu"))
        return " (to compile a source first, put `heddle run` before it)";
    return !strchr(name, '/') && !access(name, X_OK) ? " (for the file here, put ./ before it)"
                                                     : "";
}

Watched watch_program(Arena *arena, const Tree *tree, const char *tool, Words command)
{
    // The program may change its working folder.
    const char *folder = folder_make_temporary(arena, NULL);
    char *absolute = realpath(folder, NULL);
    set_variable(TOOL_FOLDER_VARIABLE, absolute);
    free(absolute);
    set_variable("HEDDLE_HOME", tree->root);
    set_variable("HEDDLE_TOOL", tool);

    Bailout bailout;
    Arena starting = {.bailout = &bailout};
    if (setjmp(bailout.jump)) {
        folder_remove(getenv(TOOL_FOLDER_VARIABLE));
        const char *name = command.items[0];
        errx(strchr(name, '/') && !access(name, F_OK) ? EXIT_CANNOT_RUN : EXIT_NOT_FOUND, "%s%s",
             bailout.message, advice_for(name));
    }
    Watched watched = {run_and_wait(&starting, command), folder};
    arena_release(&starting);
    return watched;
}

Words watched_files(Arena *arena, const Watched *watched, const char *prefix)
{
    Words paths = {0};
    DIR *folder = opendir(watched->folder);
    if (!folder)
        err(EXIT_FAILURE, "cannot read '%s'", watched->folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (text_after(entry->d_name, prefix))
            WORDS_ADD(arena, &paths, arena_printf(arena, "%s/%s", watched->folder, entry->d_name));
    closedir(folder);
    return paths;
}

ToolArguments tool_arguments(Arena *arena, const char *name, const char *usage, Words arguments)
{
    ToolArguments line = {.usage = usage};
    WORDS_ADD(arena, &line.words, name);
    words_extend(arena, &line.words, arguments);
    return line;
}

static _Noreturn void leave_with_usage(const ToolArguments *line, int status)
{
    fputs(line->usage, status ? stderr : stdout);
    exit(status);
}

int next_option(const ToolArguments *line, const char *letters, const struct option *options)
{
    int option = getopt_long(line->words.count, (char **)line->words.items, letters, options, NULL);
    if (option == 'h' || option == '?')
        leave_with_usage(line, option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
    return option;
}

Words watched_command(Arena *arena, const ToolArguments *line)
{
    Words command = {0};
    words_add(arena, &command, line->words.items + optind, line->words.count - optind);
    if (!command.count)
        leave_with_usage(line, EXIT_USAGE);
    return command;
}

FILE *open_output(const char *path)
{
    int file = path ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : -1;
    FILE *out = file < 0 ? NULL : fdopen(file, "w");
    if (path && !out)
        err(EXIT_USAGE, "cannot write '%s'", path);
    return out;
}

void close_output(FILE *out, const char *path)
{
    bool has_failed = fflush(out) != 0 || ferror(out);
    // A pipe or a terminal has no length.
    if (has_failed || (ftruncate(fileno(out), ftell(out)) != 0 && errno != EINVAL) ||
        fclose(out) != 0)
        err(EXIT_FAILURE, "cannot write '%s'", path);
}
