// Runs Clang over a CUDA source, once for the host and once for each target, all at the same time.
// The host pass needs the device code only when it has parsed everything, and waits for it on a
// pipe.
#include "cc/compile.h"

#include "base/depfile.h"
#include "cc/commands.h"
#include "cc/diagnostics.h"
#include "cc/prelude.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Pass {
    pid_t process;
    int log; // in memory, since it may have to say that the disk is full
    const char *dependency_file;
} Pass;

// The passes over one source.
typedef struct Compilation {
    Job *job;
    const char *source;
    VEC(Pass) passes;
    Words preludes;
    bool failed;
} Compilation;

static bool wants_dependencies(const Options *options)
{
    return options->write_dependencies || options->phase == PHASE_DEPENDENCIES;
}

// `action` is -c, -S or -E. With no output, the result is printed.
static void start_pass(Compilation *unit, Words command, const char *action, const char *output,
                       int inherited)
{
    Job *job = unit->job;
    Pass pass = {.log = memory_file(job->arena, (Bytes){0})};
    if (wants_dependencies(&job->options)) {
        pass.dependency_file = job_temporary(job, ".d");
        WORDS_ADD(job->arena, &command, job->options.user_dependencies_only ? "-MMD" : "-MD", "-MT",
                  "target", "-MF", pass.dependency_file);
    }
    WORDS_ADD(job->arena, &command, action, unit->source, output ? "-o" : NULL, output);
    Redirection files = {.errors = descriptor_path(job->arena, pass.log), .inherited = inherited};
    pass.process = job_start(job, command, files);
    VEC_PUSH(job->arena, &unit->passes, pass);
}

static void wait_for(Compilation *unit, Pass *pass)
{
    unit->failed |= !job_wait(pass->process);
    pass->process = 0;
}

static void finish(Compilation *unit, Words *dependencies)
{
    Arena *arena = unit->job->arena;
    Words logs = {0};
    VEC_EACH (pass, &unit->passes) {
        wait_for(unit, pass);
        WORDS_ADD(arena, &logs, descriptor_take(arena, pass->log).data);
    }
    VEC_EACH (prelude, &unit->preludes)
        unlink(*prelude);
    fputs(diagnostics_merge(arena, logs), stderr);
    if (unit->failed)
        job_fail(unit->job);
    if (unit->job->options.dry_run)
        return;
    // A rule starts with the source, but Clang lists a precompiled prelude's files before it.
    if (!words_contain(*dependencies, unit->source))
        WORDS_ADD(arena, dependencies, unit->source);
    VEC_EACH (pass, &unit->passes)
        if (pass->dependency_file)
            depfile_parse(arena, file_read(arena, pass->dependency_file).data, dependencies);
}

static uint32_t passes_at_once(const Options *options)
{
    uint32_t asked = options->threads ? strtoul(options->threads, NULL, 10) : 0;
    cpu_set_t cores;
    if (asked)
        return asked;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Bytes pack_images(Arena *arena, const Image *images, uint32_t count)
{
    size_t size = container_size(images, count);
    char *data = arena_alloc(arena, size, 1);
    container_write(data, images, count);
    return (Bytes){data, size};
}

// With no target, the command is for the host half. With no source, it is for the prelude alone.
static Words command_for_half(Job *job, const char *source, const Target *target)
{
    Words cuda = command_for_cuda(job, source);
    return target ? command_for_device_half(job, cuda, *target) : command_for_host_half(job, cuda);
}

// Preprocessing wants the prelude's text, but compiling is quicker with it precompiled.
static Words compile_command(Compilation *unit, const Target *target)
{
    Job *job = unit->job;
    Words command = command_for_half(job, unit->source, target);
    const char *prelude = precompiled_prelude(job, command_for_half(job, NULL, target));
    WORDS_ADD(job->arena, &unit->preludes, prelude);
    if (prelude)
        WORDS_ADD(job->arena, &command, "-Xclang", "-include-pch", "-Xclang", prelude);
    return command;
}

// An image, and the file that a pass writes it to.
typedef struct Product {
    ImageKind kind;
    Target target;
    const char *path;
} Product;

typedef VEC(Product) Products;

static const char *add_product(Compilation *unit, Products *products, ImageKind kind, Target target)
{
    Arena *arena = unit->job->arena;
    const char *suffix = arena_printf(arena, ".compute_%s.%s", target_name(arena, target),
                                      kind == IMAGE_BITCODE ? "bc" : "ptx");
    const char *path = job_intermediate(unit->job, unit->source, suffix);
    VEC_PUSH(arena, products, (Product){kind, target, path});
    return path;
}

static Bytes pack_products(Arena *arena, Products products, bool is_relocatable)
{
    VEC(Image) images = {0};
    VEC_EACH (product, &products) {
        Bytes code = file_read(arena, product->path);
        VEC_PUSH(arena, &images,
                 (Image){product->kind, product->target.compiled, product->target.is_specific,
                         code.data, code.size});
    }
    if (is_relocatable)
        VEC_PUSH(arena, &images, (Image){IMAGE_WRITER, .bytes = WRITER, .size = strlen(WRITER)});
    return pack_images(arena, images.items, images.count);
}

// The container with the code for each target, or nothing if a pass failed.
static Bytes compile_device_halves(Compilation *unit, bool is_relocatable)
{
    Job *job = unit->job;
    uint32_t first = unit->passes.count, limit = passes_at_once(&job->options);
    Products products = {0};
    VEC_EACH (target, &job->targets) {
        if (unit->passes.count - first >= limit)
            wait_for(unit, &unit->passes.items[unit->passes.count - limit]);
        Words command = compile_command(unit, target);
        if (is_relocatable)
            WORDS_ADD(job->arena, &command, "-mllvm",
                      arena_printf(job->arena, "-heddle-bitcode=%s",
                                   add_product(unit, &products, IMAGE_BITCODE, *target)));
        ImageKind kind = is_relocatable ? IMAGE_RELOCATABLE_PTX : IMAGE_PTX;
        start_pass(unit, command, "-S", add_product(unit, &products, kind, *target), 0);
    }
    for (uint32_t i = first; i < unit->passes.count; i++)
        wait_for(unit, &unit->passes.items[i]);
    if (unit->failed || job->options.dry_run)
        return (Bytes){0};
    return pack_products(job->arena, products, is_relocatable);
}

static void compile_cuda_object(Compilation *unit, const char *output)
{
    Job *job = unit->job;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        bail_out(job->arena->bailout, "cannot make a pipe: %s", strerror(errno));
    Words host = compile_command(unit, NULL);
    WORDS_ADD(job->arena, &host, "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
              descriptor_path(job->arena, ends[0]));
    start_pass(unit, host, "-c", output, ends[0]);
    close(ends[0]);

    Bytes container = compile_device_halves(unit, job->options.relocatable == SWITCH_ON);
    // This fails if the host pass did, or if it found nothing to register.
    descriptor_write(ends[1], container);
    close(ends[1]);

    // A host pass that needed no device code knows nothing of the others, and make must not take
    // its object for a good one.
    wait_for(unit, &unit->passes.items[0]);
    if (unit->failed)
        file_remove_regular(output);
}

static void compile_cuda(Compilation *unit, const char *output)
{
    Job *job = unit->job;
    const char *source = unit->source;
    const Target *oldest = &job->targets.items[0];
    switch (job->options.phase) {
    case PHASE_PREPROCESS:
        start_pass(unit, command_for_half(job, source, oldest), "-E", output, 0);
        break;
    case PHASE_PTX: start_pass(unit, compile_command(unit, oldest), "-S", output, 0); break;
    case PHASE_DEPENDENCIES:
        start_pass(unit, command_for_half(job, source, NULL), "-E", "/dev/null", 0);
        VEC_EACH (target, &job->targets)
            start_pass(unit, command_for_half(job, source, target), "-E", "/dev/null", 0);
        break;
    case PHASE_CUBIN:
    case PHASE_FATBIN: {
        Bytes container = compile_device_halves(unit, false);
        if (container.data)
            file_write(job->arena, output, container);
        break;
    }
    default: compile_cuda_object(unit, output); break;
    }
}

// The driver checks the text when it is loaded.
static void wrap_ptx(Job *job, const char *source, const char *output)
{
    if (job->options.dry_run)
        return;
    Bytes text = file_read(job->arena, source);
    if (strlen(text.data) != text.size)
        bail_out(job->arena->bailout, "'%s' is not UTF-8 text", source);
    Target target = job->targets.items[0];
    Image image = {IMAGE_PTX, target.compiled, target.is_specific, text.data, text.size};
    file_write(job->arena, output, pack_images(job->arena, &image, 1));
}

void compile_source(Job *job, Source source, const char *output, Words *dependencies)
{
    Compilation unit = {.job = job, .source = source.path};
    Phase phase = job->options.phase;
    if (source.language == LANGUAGE_CUDA) {
        compile_cuda(&unit, output);
    } else if (source.language == LANGUAGE_PTX) {
        wrap_ptx(job, source.path, output);
    } else {
        bool only_reads = phase == PHASE_PREPROCESS || phase == PHASE_DEPENDENCIES;
        start_pass(&unit, command_for_host_source(job, source.language == LANGUAGE_C),
                   only_reads ? "-E" : "-c", phase == PHASE_DEPENDENCIES ? "/dev/null" : output, 0);
    }
    finish(&unit, dependencies);
}
