// Reads the findings, and gives names to their kernels, variables and host code.
#include "check/command/results.h"

#include "base/demangle.h"
#include "base/file.h"
#include "base/map.h"
#include "base/process.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

const KindText KINDS[] = {
#define KIND(id, name, description) {name, description},
    FINDING_KINDS(KIND)
#undef KIND
};

typedef struct Reader {
    Arena *arena;
    const char *scratch;        // a file
    const char *working_folder; // with a slash at its end
    Map *functions;             // of Remark, by object and address
    Result *result;
} Reader;

// A short path is easier to read, and is how code-review services find a file of the repository.
static void add_remark(const Reader *reader, Remark remark)
{
    const char *below = remark.file ? text_after(remark.file, reader->working_folder) : NULL;
    if (remark.file)
        remark.file = arena_printf(reader->arena, "%s", below ? below : remark.file);
    remark.text = arena_printf(reader->arena, "%s", remark.text);
    VEC_PUSH(reader->arena, &reader->result->remarks, remark);
    if (!reader->result->place.file)
        reader->result->place = (Remark){remark.file, remark.line, NULL, remark.last_line};
}

static void add_note(const Reader *reader, const char *text)
{
    add_remark(reader, (Remark){.text = text});
}

// The function as the text. A line is known only if the program has debugging information.
static Remark run_addr2line(const Reader *reader, const HostFrame *frame)
{
    Arena *arena = reader->arena;
    Words command = {0};
    WORDS_ADD(arena, &command, "addr2line", "--functions", "--demangle", "--exe", frame->object,
              arena_printf(arena, "0x%" PRIx64, frame->address));
    process_run(arena, command, (Redirection){.output = reader->scratch, .errors = "/dev/null"});
    Words lines = text_split(arena, file_read(arena, reader->scratch).data, "\n");
    if (lines.count < 2 || text_equal(lines.items[0], "??"))
        return (Remark){.text = arena_printf(arena, "%s", frame->object)};
    const char *place = lines.items[1], *colon = strrchr(place, ':');
    uint32_t line = colon ? strtoul(colon + 1, NULL, 10) : 0;
    return (Remark){line ? arena_strndup(arena, place, colon - place) : NULL, line, lines.items[0],
                    0};
}

// Findings share most of their frames.
static Remark look_up(const Reader *reader, const HostFrame *frame)
{
    const char *key = arena_printf(reader->arena, "%" PRIx64 " %s", frame->address, frame->object);
    void **slot = map_slot(reader->arena, reader->functions, key, strlen(key));
    if (!*slot) {
        Remark function = run_addr2line(reader, frame);
        *slot = arena_copy(reader->arena, &function, 1, sizeof function);
    }
    return *(const Remark *)*slot;
}

// A template's name starts with its result.
static bool is_of_runtime(Remark function)
{
    static const char *const patterns[] = {
        "?(* )cuda@(Malloc|Host|Launch|Memcpy|Memset|Free)*",
        "*__device_stub__*",
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (!fnmatch(patterns[i], function.text, FNM_EXTMATCH))
            return true;
    return function.file && strstr(function.file, "/src/runtime/");
}

// The caller of the outermost function of CUDA's runtime, which is linked into the program.
static void add_host_code(const Reader *reader, const HostFrame *frames, const char *deed)
{
    Remark caller = {0};
    for (unsigned i = 0; i < FINDING_FRAMES && *frames[i].object; i++) {
        Remark remark = look_up(reader, &frames[i]);
        if (is_of_runtime(remark))
            caller.text = NULL;
        else if (!caller.text)
            caller = remark;
    }
    if (!caller.text)
        return;
    caller.text = arena_printf(reader->arena, "%s in %s", deed, caller.text);
    add_remark(reader, caller);
}

static void add_step(const Reader *reader, const Step *step)
{
    Arena *arena = reader->arena;
    const SourceLine *own = &step->place, *user = &step->user_place;
    const char *text =
        *step->kernel ? arena_printf(arena, "%s in %s", step->text, demangle(arena, step->kernel))
                      : step->text;
    if (*step->host_code->object) {
        add_host_code(reader, step->host_code, text);
        return;
    }
    if (!*own->file) {
        add_note(reader,
                 own->line ? arena_printf(arena, "line %u of the PTX: %s", own->line, text) : text);
        return;
    }
    if (user->line != own->line || !text_equal(user->file, own->file))
        add_remark(reader,
                   (Remark){user->file, user->line,
                            "in a library's code that is called at this line or soon after", 0});
    add_remark(reader, (Remark){own->file, own->line, text, step->last_line});
}

static void describe(const Reader *reader, const Finding *finding)
{
    Arena *arena = reader->arena;
    *reader->result = (Result){finding->kind, finding->key, finding->count,
                               .summary = arena_printf(arena, "%s", finding->summary)};
    if (*finding->kernel)
        add_note(reader, arena_printf(arena, "in %s", demangle(arena, finding->kernel)));
    for (uint32_t i = 0; i < finding->step_count; i++)
        add_step(reader, &finding->steps[i]);
    if (*finding->variable)
        add_note(reader, arena_printf(arena, "%s, %s", finding->memory,
                                      demangle(arena, finding->variable)));
    else if (*finding->memory)
        add_note(reader, finding->memory);
    add_host_code(reader, finding->allocated_by, "allocated");
}

static void add_finding(Reader *reader, Results *results, const Finding *finding)
{
    VEC_EACH (result, results)
        if (result->key == finding->key) {
            result->count += finding->count;
            return;
        }
    VEC_PUSH(reader->arena, results, (Result){0});
    reader->result = &VEC_LAST(results);
    describe(reader, finding);
}

// One at a time, since each is large. Results keep no pointer into one.
static void read_findings(Reader *reader, Results *results, const char *path)
{
    static Finding finding;
    FILE *file = fopen(path, "re");
    if (!file)
        bail_out_for(reader->arena->bailout, errno, "cannot read '%s'", path);
    while (fread(&finding, sizeof finding, 1, file))
        add_finding(reader, results, &finding);
    fclose(file);
}

Results read_results(Arena *arena, const Watched *watched)
{
    char *folder = realpath(".", NULL);
    Reader reader = {arena, arena_printf(arena, "%s/lines", watched->folder),
                     arena_printf(arena, "%s/", folder ? folder : "."), &(Map){0}, NULL};
    free(folder);
    Results results = {0};
    Words files = watched_files(arena, watched, FINDINGS_PREFIX);
    VEC_EACH (path, &files)
        read_findings(&reader, &results, *path);
    return results;
}
