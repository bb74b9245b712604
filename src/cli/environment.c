// `heddle exec` and `heddle env`: the variables through which build systems find a CUDA toolkit.
#include "cli/commands.h"

#include "base/process.h"

#include <err.h>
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

static const char *value_of(Arena *arena, const Tree *tree, const Setting *setting)
{
    if (!setting->below_toolkit)
        return tree->root;
    const char *value = arena_printf(arena, "%s%s", tree->toolkit, setting->below_toolkit);
    const char *old = setting->is_search_path ? getenv(setting->name) : NULL;
    if (setting->is_search_path && strchr(value, ':'))
        bail_out(arena->bailout, "'%s' has a colon in it, so it cannot go on %s", value,
                 setting->name);
    // An empty entry would stand for the working folder.
    return old && *old ? arena_printf(arena, "%s:%s", value, old) : value;
}

int command_exec(Arena *arena, const Tree *tree, Words arguments)
{
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        if (setenv(SETTINGS[i].name, value_of(arena, tree, &SETTINGS[i]), true) != 0)
            err(EXIT_FAILURE, "cannot set %s", SETTINGS[i].name);
    process_replace(arena, arguments);
}

int command_env(Arena *arena, const Tree *tree, Words arguments)
{
    (void)arguments;
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        printf("export %s=%s\n", SETTINGS[i].name,
               shell_quote(arena, value_of(arena, tree, &SETTINGS[i])));
    return EXIT_SUCCESS;
}
