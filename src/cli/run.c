// `heddle run`. The cache has an entry for each command line: the program, a NUL, and its manifest.
#include "cli/commands.h"

#include "base/depfile.h"
#include "base/process.h"
#include "base/signals.h"
#include "base/store.h"
#include "cli/manifest.h"

#include <err.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const StoreLayout PROGRAMS = {"programs", "", 4, 128 << 20};

typedef struct Build {
    Arena *arena;
    const Tree *tree;
    Words command;
    const char *scratch;
    Bytes program;        // empty if the compiler failed
    const char *manifest; // NULL if the program must not be kept
} Build;

static StoreKey key_of(Arena *arena, Words compile)
{
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here))
        err(EXIT_FAILURE, "cannot name the working folder");
    Words key = {0}, variables = search_variables(arena);
    WORDS_ADD(arena, &key, here);
    WORDS_ADD(arena, &variables, "PATH", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS");
    VEC_EACH (variable, &variables)
        WORDS_ADD(arena, &key, *variable, getenv(*variable));
    words_extend(arena, &key, compile);
    return store_key(shell_join(arena, key));
}

static bool is_fresh(Arena *arena, Bytes entry)
{
    if (!entry.data)
        return false;
    const char *manifest = (const char *)memrchr(entry.data, '\0', entry.size) + 1;
    size_t size = entry.data + entry.size - manifest;
    return manifest_holds(arena, arena_strndup(arena, manifest, size));
}

// The words of every command that the compiler runs, in which its many options have one form.
static Words commands_run(const Build *build)
{
    Arena *arena = build->arena;
    Words dry_run = {0};
    words_extend(arena, &dry_run, build->command);
    WORDS_ADD(arena, &dry_run, "--dryrun");
    int log = memory_file(arena, (Bytes){0});
    process_run(arena, dry_run, (Redirection){.errors = descriptor_path(arena, log)});
    return shell_split(arena, descriptor_take(arena, log).data);
}

static Words files_read(const Build *build, const char *rule, const char *trace)
{
    Arena *arena = build->arena;
    const Tree *tree = build->tree;
    Words files = {0}, linked = text_split(arena, trace, "\n");
    WORDS_ADD(arena, &files, tree->compiler,
              arena_printf(arena, "%s/heddle-plugin.so", tree->private_folder),
              arena_printf(arena, "%s/device-math.bc", tree->private_folder));
    // A shared library is read afresh by every run, and the compiler's own objects are gone.
    VEC_EACH (file, &linked)
        if (fnmatch("*.so*(.+([0-9]))", *file, FNM_EXTMATCH) != 0 && access(*file, F_OK) == 0 &&
            !words_contain(files, *file))
            WORDS_ADD(arena, &files, *file);
    depfile_parse(arena, rule, &files);
    return files;
}

static int compile(Build *build)
{
    Arena *arena = build->arena;
    build->scratch = folder_make_temporary(arena, NULL);
    const char *program = arena_printf(arena, "%s/program", build->scratch);
    const char *rule = arena_printf(arena, "%s/sources", build->scratch);
    WORDS_ADD(arena, &build->command, "-link", "-o", program, "-MD", "-MF", rule, "-Xlinker",
              "--trace");
    int trace = memory_file(arena, (Bytes){0});
    struct timespec start = file_time_now();
    int status =
        process_run(arena, build->command, (Redirection){.output = descriptor_path(arena, trace)});
    if (status != 0)
        return status;
    if (access(program, F_OK) != 0)
        bail_out(arena->bailout, "those options make no program to run");
    Words files =
        files_read(build, file_read(arena, rule).data, descriptor_take(arena, trace).data);
    build->manifest = manifest_write(arena, files, commands_run(build), start);
    build->program = file_read(arena, program);
    return 0;
}

static int compile_or_report(Build *build)
{
    if (setjmp(build->arena->bailout->jump) == 0)
        return compile(build);
    warnx("%s", build->arena->bailout->message);
    return EXIT_FAILURE;
}

// Leaves no temporary file, however it ends.
static int compile_tidily(Build *build)
{
    Bailout bailout;
    build->arena->bailout = &bailout;
    signals_defer();
    int status = compile_or_report(build);
    build->arena->bailout = NULL;
    if (build->scratch)
        folder_remove(build->scratch);
    signals_resume();
    return status;
}

static StoreEntry keep(const Build *build, const Store *store, StoreKey key)
{
    if (!build->manifest)
        return (StoreEntry){build->program, NULL};
    size_t size = build->program.size + 1 + strlen(build->manifest);
    char *entry = arena_alloc(build->arena, size + 1, 1);
    stpcpy((char *)mempcpy(entry, build->program.data, build->program.size) + 1, build->manifest);
    return store_put(build->arena, store, key, (Bytes){entry, size});
}

// The file may have been dropped meanwhile, or lie where no code may run.
static _Noreturn void start_program(Arena *arena, StoreEntry entry, Words arguments)
{
    Words command = {0};
    VEC_PUSH(arena, &command, entry.path);
    words_extend(arena, &command, arguments);
    if (entry.path)
        process_try_replace(arena, command);
    command.items[0] = descriptor_path(arena, memory_file(arena, entry.contents));
    process_replace(arena, command);
}

// As in `heddle run app.cu 100`: after a file, a word that is neither an option nor a file.
static bool has_stray_word(const char *const *words, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (access(words[i - 1], F_OK) == 0 && words[i][0] != '-' && access(words[i], F_OK) != 0)
            return true;
    return false;
}

int command_run(Arena *arena, const Tree *tree, Words arguments)
{
    Build build = {.arena = arena, .tree = tree};
    Words program_arguments = {0};
    uint32_t split = 0;
    while (split < arguments.count && !text_equal(arguments.items[split], "--"))
        split++;
    WORDS_ADD(arena, &build.command, tree->compiler, "-O2");
    words_add(arena, &build.command, arguments.items, split);
    if (split < arguments.count)
        words_add(arena, &program_arguments, arguments.items + split + 1,
                  arguments.count - split - 1);

    Store store = store_open(arena, PROGRAMS);
    if (store_is_exposed(&store))
        warnx("not caching programs in '%s', " STORE_EXPOSED, store.root);
    StoreKey key = key_of(arena, build.command);
    store_lock(arena, &store, key); // so that the ranks of one job compile only once
    StoreEntry entry = store_find(arena, &store, key);
    if (!is_fresh(arena, entry.contents)) {
        int status = compile_tidily(&build);
        if (status != 0 && has_stray_word(arguments.items, split))
            warnx("the program's own arguments go after --");
        if (status != 0)
            return status;
        entry = keep(&build, &store, key);
    }
    start_program(arena, entry, program_arguments);
}
