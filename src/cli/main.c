// heddle: the front door to everything but the compiler.
#include "cli/commands.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Command {
    const char *name, *arguments, *help;
    int (*run)(Arena *, const Tree *, Words);
} Command;

static const Command COMMANDS[] = {
    {"run", "FILE.cu [OPTION]... [-- ARGUMENT...]", "compile, cache and run a program",
     command_run},
    {"check", "[OPTION]... PROGRAM [ARGUMENT]...", "find memory errors and races in a program",
     command_check},
    {"prof", "[OPTION]... PROGRAM [ARGUMENT]...", "time a program's kernels, and find slow lines",
     command_prof},
    {"info", "", "list devices, versions and the cache", command_info},
    {"exec", "COMMAND [ARGUMENT]...", "run a command with Heddle as the CUDA toolkit",
     command_exec},
    {"env", "", "print those settings, for a shell", command_env},
};

// packaging/from_help.py makes the manual page and the shells' completions of this.
static void print_usage(FILE *out)
{
    enum { TEXT_COLUMN = 52 };
    fputs("Usage: heddle COMMAND [ARGUMENT]...\n"
          "Runs, checks and profiles CUDA programs, on a CPU or an NVIDIA GPU.\n\nCommands:\n",
          out);
    for (const Command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS); command++) {
        int width = fprintf(out, "  heddle %s %s", command->name, command->arguments);
        fprintf(out, "%*s%s\n", TEXT_COLUMN - width, "", command->help);
    }
    fputs("\nOptions:\n"
          "  -h, --help          print this text; check and prof have their own\n"
          "  --version           print the version\n"
          "\nEnvironment:\n"
          "  HEDDLE_DEVICE       cpu or gpu (the GPU, if there is one)\n"
          "  HEDDLE_THREADS      how many threads run kernels on the CPU (one for each core)\n"
          "  HEDDLE_CPU_DEVICES  how many devices the CPU appears as (1)\n"
          "  HEDDLE_CACHE_DIR    where compiled code is kept (~/.cache/heddle)\n"
          "  HEDDLE_HOME         the Heddle that a program uses (the one that built it)\n"
          "\nThe options of `heddle run` are those of heddle-cc: see `heddle-cc --help`.\n"
          "`man heddle` leads to the manual.\n",
          out);
}

static bool asks_for_help(const char *word)
{
    return text_equal(word, "--help") || text_equal(word, "-h");
}

static const Command *find_command(const char *name)
{
    for (const Command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS); command++)
        if (text_equal(name, command->name))
            return command;
    errx(EXIT_USAGE, "unknown command '%s' (--help lists them)", name);
}

static int dispatch(const Command *command, int count, const char *const *words)
{
    bool has_own_options = text_after(command->arguments, "[OPTION]");
    if (count > 0 && asks_for_help(words[0]) && !has_own_options) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if ((count > 0) != (*command->arguments != '\0'))
        errx(EXIT_USAGE, "usage: heddle %s %s", command->name, command->arguments);
    Arena arena = {0};
    Words arguments = {0};
    words_add(&arena, &arguments, words, count);
    Tree tree = tree_around(&arena, THIS_PROGRAM);
    int status = command->run(&arena, &tree, arguments);
    arena_release(&arena);
    return status;
}

static int obey(const char *first, int count, const char *const *rest)
{
    if (text_equal(first, "help") && count > 0)
        return dispatch(find_command(rest[0]), 1, (const char *const[]){"--help"});
    if (text_equal(first, "help") || asks_for_help(first))
        print_usage(stdout);
    else if (text_equal(first, "--version"))
        puts("heddle " HEDDLE_VERSION);
    else
        return dispatch(find_command(first), count, rest);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    int status = obey(argv[1], argc - 2, (const char *const *)argv + 2);
    if (fflush(stdout) != 0 || ferror(stdout))
        errx(EXIT_FAILURE, "cannot write to standard output");
    return status;
}
