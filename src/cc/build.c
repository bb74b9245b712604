// Checks the inputs, names the outputs and orders the steps.
#include "cc/build.h"

#include "base/depfile.h"
#include "cc/compile.h"
#include "cc/device_link.h"
#include "cc/link.h"

#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

typedef VEC(Source) Sources;

static const struct {
    const char *pattern;
    Language language;
} FILE_NAMES[] = {
    {"*.@(o|obj|a|lib|so|so.+([0-9.]))", LANGUAGE_NONE},
    {"*.cu", LANGUAGE_CUDA},
    {"*.c", LANGUAGE_C},
    {"*.@(cc|cpp|cxx|c++|C)", LANGUAGE_CXX},
    {"*.ptx", LANGUAGE_PTX},
};

#define HOST_LANGUAGES (1 << LANGUAGE_CUDA | 1 << LANGUAGE_C | 1 << LANGUAGE_CXX)
#define LINKABLE (HOST_LANGUAGES | 1 << LANGUAGE_NONE)
#define DEVICE_LANGUAGES (1 << LANGUAGE_CUDA | 1 << LANGUAGE_PTX)

static const struct {
    const char *action;
    unsigned languages;
    const char *extension; // of the output for each source
    const char *product;   // the default name, if all inputs go into one output
} PHASES[] = {
    [PHASE_LINK] = {"linking", LINKABLE, .product = "a.out"},
    [PHASE_RUN] = {"-run", LINKABLE, .product = "a.out"},
    [PHASE_LIBRARY] = {"-lib", LINKABLE, .product = "a.a"},
    [PHASE_DEVICE_LINK] = {"-dlink", LINKABLE, .product = "a_dlink.o"},
    [PHASE_COMPILE] = {"-c", LINKABLE, .extension = ".o"},
    [PHASE_PTX] = {"-ptx", 1 << LANGUAGE_CUDA, .extension = ".ptx"},
    [PHASE_CUBIN] = {"-cubin", DEVICE_LANGUAGES, .extension = ".cubin"},
    [PHASE_FATBIN] = {"-fatbin", DEVICE_LANGUAGES, .extension = ".fatbin"},
    [PHASE_PREPROCESS] = {"-E", HOST_LANGUAGES, .extension = ".o"},
    [PHASE_DEPENDENCIES] = {"-M", HOST_LANGUAGES, .extension = ".o"},
};

static Language language_of(Job *job, const char *path)
{
    const char *forced = job->options.language;
    size_t row = 0;
    while (row < COUNT_OF(FILE_NAMES) && fnmatch(FILE_NAMES[row].pattern, path, FNM_EXTMATCH) != 0)
        row++;
    bool is_known = row < COUNT_OF(FILE_NAMES);
    if (is_known && (!forced || FILE_NAMES[row].language == LANGUAGE_NONE))
        return FILE_NAMES[row].language;
    if (!forced)
        bail_out(job->arena->bailout, "'%s': unknown kind of file (-x cu compiles it as CUDA)",
                 path);
    return text_equal(forced, "cu")  ? LANGUAGE_CUDA
           : text_equal(forced, "c") ? LANGUAGE_C
                                     : LANGUAGE_CXX;
}

static void check_input(Job *job, const char *path)
{
    struct stat input;
    if (stat(path, &input) != 0)
        bail_out(job->arena->bailout, "cannot read '%s': %s", path, strerror(errno));
    if (S_ISDIR(input.st_mode))
        bail_out(job->arena->bailout, "'%s' is a folder", path);
}

// The path as other programs are to get it.
static const char *checked_output(Job *job, const char *path)
{
    struct stat input, output;
    if (stat(path, &output) == 0 && S_ISREG(output.st_mode))
        VEC_EACH (source, &job->options.inputs)
            if (stat(*source, &input) == 0 && input.st_dev == output.st_dev &&
                input.st_ino == output.st_ino)
                bail_out(job->arena->bailout, "the output would overwrite the input '%s'", *source);
    return path_as_operand(job->arena, path);
}

static Sources classify_inputs(Job *job)
{
    const Options *options = &job->options;
    Bailout *bailout = job->arena->bailout;
    const char *action = PHASES[options->phase].action;
    Sources sources = {0};
    uint32_t compiled = 0;
    VEC_EACH (path, &options->inputs) {
        if (!options->dry_run)
            check_input(job, *path);
        Source source = {*path, language_of(job, *path)};
        if (!(PHASES[options->phase].languages >> source.language & 1))
            bail_out(bailout, "'%s' is not a kind of file that %s takes", *path, action);
        compiled += source.language != LANGUAGE_NONE;
        VEC_PUSH(job->arena, &sources, source);
    }
    if (sources.count == 0)
        bail_out(bailout, "no input files (--help lists the options)");
    if (compiled > 1 && options->output && !PHASES[options->phase].product)
        bail_out(bailout, "-o names one file, but %s writes one for each source", action);
    return sources;
}

// CMake learns the toolkit's layout and its default architecture from these lines.
static void announce_toolkit(Job *job)
{
    Arena *arena = job->arena;
    const char *include = arena_printf(arena, "-I%s", job->tree.include);
    const char *cccl = arena_printf(arena, "%s/cccl", job->tree.include);
    job_announce(job, arena_printf(arena, "_HERE_=%s/bin", job->tree.toolkit));
    job_announce(job, arena_printf(arena, "TOP=%s", job->tree.toolkit));
    job_announce(job,
                 arena_printf(arena, "NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice", job->tree.toolkit));
    job_announce(job, arena_printf(arena, "INCLUDES=\"%s\"", include));
    job_announce(job, arena_printf(arena, "SYSTEM_INCLUDES=\"-isystem\" \"%s\"", cccl));
    job_announce(job,
                 arena_printf(arena, "LIBRARIES=%s", shell_quote(arena, link_search_flag(job))));
    VEC_EACH (target, &job->targets)
        job_announce(job, arena_printf(arena, "TARGET=-arch compute_%u", target->announced));
}

static const char *in_output_folder(Job *job, const char *name)
{
    const char *folder = job->options.output_folder;
    return folder ? arena_printf(job->arena, "%s/%s", folder, name) : name;
}

static const char *with_extension(Arena *arena, const char *path, const char *extension)
{
    return arena_printf(arena, "%.*s%s", (int)(path_extension(path) - path), path, extension);
}

// Writes to `path`, or prints if there is none.
static void write_rule(Job *job, const char *target, Words dependencies, const char *path)
{
    const Options *options = &job->options;
    if (options->dry_run)
        return;
    const char *rule =
        depfile_format(job->arena, options->dependency_target ? options->dependency_target : target,
                       dependencies, options->phony_dependencies);
    if (options->dependency_file || path)
        file_write_text(job->arena, options->dependency_file ? options->dependency_file : path,
                        rule);
    else
        fputs(rule, stdout);
}

static void build_separately(Job *job, Source source)
{
    Arena *arena = job->arena;
    const Options *options = &job->options;
    const char *usual = in_output_folder(
        job, with_extension(arena, basename(source.path), PHASES[options->phase].extension));
    const char *output = options->output ? options->output : usual;
    bool prints = !options->output &&
                  (options->phase == PHASE_PREPROCESS || options->phase == PHASE_DEPENDENCIES);

    Words dependencies = {0};
    compile_source(job, source, prints ? NULL : checked_output(job, output), &dependencies);
    if (options->phase == PHASE_DEPENDENCIES)
        write_rule(job, usual, dependencies, options->output);
    else if (options->write_dependencies)
        write_rule(job, output, dependencies, with_extension(arena, output, ".d"));
}

static void build_together(Job *job, Sources sources, const char *output)
{
    const Options *options = &job->options;
    Words objects = {0}, dependencies = {0};
    VEC_EACH (source, &sources) {
        const char *object = source->path;
        if (source->language != LANGUAGE_NONE) {
            object = job_intermediate(job, source->path, ".o");
            compile_source(job, *source, object, &dependencies);
        }
        WORDS_ADD(job->arena, &objects, object);
    }
    words_extend(job->arena, &dependencies, options->files_read);
    if (options->write_dependencies)
        write_rule(job, output, dependencies, with_extension(job->arena, output, ".d"));

    if (options->phase == PHASE_LIBRARY) {
        link_archive(job, objects, output);
    } else if (options->phase == PHASE_DEVICE_LINK) {
        device_link(job, objects, output, true);
    } else {
        const char *linked = job_intermediate(job, output, "_dlink.o");
        if (!options->no_device_link && device_link(job, objects, linked, false))
            WORDS_ADD(job->arena, &objects, linked);
        link_program(job, objects, output);
    }
}

static int run_program(Job *job, const char *path)
{
    Words command = {0};
    WORDS_ADD(job->arena, &command,
              strchr(path, '/') ? path : arena_printf(job->arena, "./%s", path));
    words_extend(job->arena, &command, job->options.run_arguments);
    job_set_temporary_folder(job, job->users_temporary_folder);
    pid_t process = job_start(job, command, (Redirection){0});
    return process ? process_wait(process) : 0;
}

int build(Job *job)
{
    const Options *options = &job->options;
    announce_toolkit(job);
    Sources sources = classify_inputs(job);
    const char *product = PHASES[options->phase].product;
    if (!product) {
        VEC_EACH (source, &sources)
            if (source->language != LANGUAGE_NONE)
                build_separately(job, *source);
        return 0;
    }
    const char *output =
        checked_output(job, options->output ? options->output : in_output_folder(job, product));
    build_together(job, sources, output);
    return options->phase == PHASE_RUN ? run_program(job, output) : 0;
}
