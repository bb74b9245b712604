// `heddle exec` and `heddle env`: the variables through which build systems find a CUDA toolkit.
#include "cli/commands.h"

#include "base/process.h"
#include "cli/watch.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Setting {
    const char *name;
    const char *below_toolkit; // or NULL for the root of the tree
    bool is_search_path;
} Setting;

static const Setting SETTINGS[] = {
    {"HEDDLE_HOME", NULL, false},
    {"CUDA_HOME", "", false},
    {"CUDA_PATH", "", false},
    {"CUDA_ROOT", "", false},
    {"CUDA_BIN_PATH", "", false},    // CMake's FindCUDA
    {"CUDAToolkit_ROOT", "", false}, // CMake's FindCUDAToolkit
    {"CUDACXX", "/bin/nvcc", false}, // CMake's CUDA language
    {"PATH", "/bin", true},
    {"LD_LIBRARY_PATH", "/lib64", true},
    {"LIBRARY_PATH", "/lib64", true},
    {"C_INCLUDE_PATH", "/include", true},
    {"CPLUS_INCLUDE_PATH", "/include", true},
};

// On a search path, it goes before what is there.
static const char *value_of(Arena *arena, const Tree *tree, const Setting *setting)
{
    if (!setting->below_toolkit)
        return tree->root;
    const char *value = arena_printf(arena, "%s%s", tree->toolkit, setting->below_toolkit);
    // The loader takes either for a separator.
    if (setting->is_search_path && strpbrk(value, ":;"))
        bail_out(arena->bailout, "'%s' has a colon or semicolon in it, so it cannot go on %s",
                 value, setting->name);
    return value;
}

int command_exec(Arena *arena, const Tree *tree, Words arguments)
{
    for (const Setting *setting = SETTINGS; setting < SETTINGS + COUNT_OF(SETTINGS); setting++) {
        const char *value = value_of(arena, tree, setting), *old = getenv(setting->name);
        // An empty entry would stand for the working folder.
        if (setting->is_search_path && old && *old)
            value = arena_printf(arena, "%s:%s", value, old);
        set_variable(setting->name, value);
    }
    process_try_replace(arena, arguments);
    err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run '%s'", arguments.items[0]);
}

int command_env(Arena *arena, const Tree *tree, Words arguments)
{
    (void)arguments;
    Words lines = {0}; // all or none
    for (const Setting *setting = SETTINGS; setting < SETTINGS + COUNT_OF(SETTINGS); setting++) {
        const char *name = setting->name;
        const char *old = arena_printf(arena, "\"${%s:+:$%s}\"", name, name);
        WORDS_ADD(arena, &lines, "export ", name, "=",
                  shell_quote(arena, value_of(arena, tree, setting)),
                  setting->is_search_path ? old : NULL, "\n");
    }
    fputs(words_join(arena, lines, ""), stdout);
    return EXIT_SUCCESS;
}
