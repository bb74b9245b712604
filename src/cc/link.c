// Runs the host compiler as the linker, and ar.
#include "cc/link.h"

#include "cc/commands.h"

#include <fnmatch.h>
#include <unistd.h>

const char *link_search_flag(Job *job)
{
    return arena_printf(job->arena, "-L%s", job->tree.libraries);
}

static const char *runtime_library(const Options *options)
{
    if (!options->cudart || text_equal(options->cudart, "static"))
        return "-lcudart_static";
    return text_equal(options->cudart, "shared") ? "-lcudart" : NULL;
}

static bool tree_has(Job *job, const char *name, const char *extension)
{
    return access(arena_printf(job->arena, "%s/lib%s%s", job->tree.libraries, name, extension),
                  F_OK) == 0;
}

// The linker might find NVIDIA's own, which cannot work with our runtime.
static void refuse_missing_libraries(Job *job)
{
    static const char pattern[] =
        "@(cublas|cufft|curand|cudnn|cusparse|cusolver|cutensor|cupti|npp|nccl|"
        "nvrtc|nvJitLink|nvjpeg|nvToolsExt|nvidia-ml)*";
    VEC_EACH (flag, &job->options.libraries) {
        const char *name = text_after(*flag, "-l");
        if (name && fnmatch(pattern, name, FNM_EXTMATCH) == 0 && !tree_has(job, name, ".so") &&
            !tree_has(job, name, ".a"))
            bail_out(job->arena->bailout, "%s: Heddle does not have this CUDA library", *flag);
    }
}

// The loader would take a path with a colon for two, and the second for a relative one.
static void add_run_path(Job *job, Words *command)
{
    const char *folder = job->tree.libraries;
    if (!strchr(folder, ':')) {
        WORDS_ADD(job->arena, command, "-Xlinker", arena_printf(job->arena, "-rpath=%s", folder));
        return;
    }
    VEC_EACH (flag, command)
        if (text_after(*flag, "-l") && tree_has(job, *flag + strlen("-l"), ".so"))
            bail_out(job->arena->bailout,
                     "%s: no program can load a library from '%s', which has a colon in it", *flag,
                     folder);
}

// A program with no CUDA source has no other record of where our driver is.
static const char *tree_object(Job *job)
{
    const char *source = arena_printf(job->arena, "%s/heddle/tree.h", job->tree.include);
    const char *object = job_temporary(job, ".o");
    job_run(job, command_for_generated_source(job, source, object));
    return object;
}

void link_program(Job *job, Words objects, const char *output)
{
    Arena *arena = job->arena;
    const Options *options = &job->options;
    refuse_missing_libraries(job);
    // Our folder is searched first, since one of the user's may hold NVIDIA's libraries too.
    Words compiler = command_for_host_compiler(job), command = {0};
    WORDS_ADD(arena, &command, compiler.items[0], link_search_flag(job));
    words_add(arena, &command, compiler.items + 1, compiler.count - 1);
    WORDS_ADD(arena, &command, options->shared ? "-shared" : NULL, "-o", output);
    VEC_EACH (flag, &options->linker_flags)
        WORDS_ADD(arena, &command, "-Xlinker", *flag);

    // As with nvcc, the order of objects and libraries does not matter.
    WORDS_ADD(arena, &command, "-Wl,--start-group");
    words_extend(arena, &command, objects);
    WORDS_ADD(arena, &command, tree_object(job));
    words_extend(arena, &command, options->libraries);
    WORDS_ADD(arena, &command, "-lcudadevrt", runtime_library(options), "-lrt", "-lpthread", "-ldl",
              "-Wl,--end-group");
    // These are left out when -ccbin names a C compiler.
    if (!strstr(basename(job->host_compiler), "++"))
        WORDS_ADD(arena, &command, "-lstdc++", "-lm");
    add_run_path(job, &command);
    job_run(job, command);
}

void link_archive(Job *job, Words objects, const char *output)
{
    Words command = {0};
    WORDS_ADD(job->arena, &command, job->options.archiver ? job->options.archiver : "ar", "crs");
    words_extend(job->arena, &command, job->options.archiver_flags);
    WORDS_ADD(job->arena, &command, output);
    words_extend(job->arena, &command, objects);
    // ar would keep the members of an earlier build.
    if (!job->options.dry_run)
        file_remove_regular(output);
    job_run(job, command);
}
