// A command has two entries in the cache. The first lists the files that its prelude reads. The
// second is the header, under a key that also holds the state of those files. The first use of a
// command leaves only an empty list, so that one which never comes again costs nothing.
#include "cc/prelude.h"

#include "base/depfile.h"
#include "base/rivals.h"
#include "base/store.h"

#include <stdlib.h>
#include <sys/stat.h>

static const StoreLayout LISTS = {"prelude-lists", ".d", 16, 512 << 10};
static const StoreLayout HEADERS = {"preludes", ".pch", 1, 192 << 20};

static const char *const SEARCH_PATHS[] = {"CPATH", "CPLUS_INCLUDE_PATH"};

// Options whose path may be joined to them. Any other path is a word of its own.
static const char *const PATH_PREFIXES[] = {"-I", "-isystem", "-fplugin="};

// The user's own would be read before heddle/dialect.h.
static bool has_other_includes(Words command)
{
    unsigned count = 0;
    VEC_EACH (word, &command)
        count += text_after(*word, "-include") || text_after(*word, "--include") ||
                 text_after(*word, "-imacros");
    return count > 1;
}

// All that decides which files are read, and what is made of them.
static Words inputs_of(Job *job, Words command)
{
    Arena *arena = job->arena;
    Words words = {0};
    WORDS_ADD(arena, &words, job->tree.compiler);
    words_extend(arena, &words, command);
    for (size_t i = 0; i < COUNT_OF(SEARCH_PATHS); i++) {
        const char *folders = getenv(SEARCH_PATHS[i]);
        WORDS_ADD(arena, &words, SEARCH_PATHS[i]);
        words_extend(arena, &words, text_split(arena, folders ? folders : "", ":"));
    }
    return words;
}

static const char *path_in(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(PATH_PREFIXES); i++)
        if (text_after(word, PATH_PREFIXES[i]))
            return text_after(word, PATH_PREFIXES[i]);
    return word;
}

static const char *state_of(Arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return "absent";
    return arena_printf(arena, "%jx.%jx.%jx.%lx", (uintmax_t)status.st_ino,
                        (uintmax_t)status.st_size, (uintmax_t)status.st_ctim.tv_sec,
                        status.st_ctim.tv_nsec);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static StoreKey header_key(Arena *arena, Words command, Words files)
{
    Words states = {0};
    VEC_EACH (file, &files)
        WORDS_ADD(arena, &states, state_of(arena, *file));
    Spellings spellings = spellings_of(arena, files);
    VEC_EACH (word, &command) {
        const char *path = path_in(*word);
        bool is_tool = *path == '/' && !is_folder(path);
        WORDS_ADD(arena, &states, *word, is_tool ? state_of(arena, path) : NULL);
        Words rivals = rivals_in(arena, path, &spellings);
        VEC_EACH (rival, &rivals)
            WORDS_ADD(arena, &states, *rival, state_of(arena, *rival));
    }
    return store_key(shell_join(arena, states));
}

static Words files_in(Arena *arena, Bytes list)
{
    Words files = {0};
    depfile_parse(arena, arena_strndup(arena, list.data, list.size), &files);
    return files;
}

// Returns the list of files, or nothing if the header is not fit to keep. A warning would be lost.
static Bytes precompile(Job *job, Words command, const char *output)
{
    Arena *arena = job->arena;
    const char *list = job_temporary(job, ".d");
    int log = memory_file(arena, (Bytes){0});
    // The source is standard input, since a file would become a dependency of every compilation.
    WORDS_ADD(arena, &command, "-Xclang", "-emit-pch", "-fpch-instantiate-templates", "-MD", "-MT",
              "header", "-MF", list, "-S", "-", "-o", output);
    struct timespec start = file_time_now();
    Redirection redirection = {.errors = descriptor_path(arena, log), .has_no_input = true};
    bool is_built = job_wait(job_start(job, command, redirection));
    if (descriptor_take(arena, log).size || !is_built)
        return (Bytes){0};
    Bytes text = file_read(arena, list);
    Words files = files_in(arena, text);
    VEC_EACH (file, &files)
        if (file_changed_since(*file, start))
            return (Bytes){0};
    return text;
}

static const char *find_or_precompile(Job *job, Arena *arena, Words command)
{
    Store lists = store_open(arena, LISTS), headers = store_open(arena, HEADERS);
    Words inputs = inputs_of(job, command);
    StoreKey list_key = store_key(shell_join(arena, inputs));
    StoreEntry list = store_find(arena, &lists, list_key);
    if (!list.contents.data) {
        store_put(arena, &lists, list_key, (Bytes){"", 0});
        return NULL;
    }

    // Clang gets a copy, which no other process can drop from the cache meanwhile.
    const char *path = job_temporary(job, ".pch");
    StoreEntry header =
        store_find(arena, &headers, header_key(arena, inputs, files_in(arena, list.contents)));
    if (header.contents.data)
        return file_try_write(path, header.contents) ? path : NULL;
    Bytes new_list = precompile(job, command, path);
    if (!new_list.data)
        return NULL;
    store_put(arena, &headers, header_key(arena, inputs, files_in(arena, new_list)),
              file_read(arena, path));
    store_put(arena, &lists, list_key, new_list);
    return path;
}

const char *precompiled_prelude(Job *job, Words command)
{
    if (job->options.dry_run || has_other_includes(command))
        return NULL;
    // A header is many megabytes, and a job may have hundreds of passes.
    Arena arena = {.bailout = job->arena->bailout};
    const char *path = find_or_precompile(job, &arena, command);
    arena_release(&arena);
    return path;
}
