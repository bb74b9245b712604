// `heddle check`: runs a program under the checker, and reports when it has ended.
#include "base/file.h"
#include "check/command/results.h"
#include "cli/commands.h"

#include <err.h>
#include <stdlib.h>

enum { EXIT_FINDINGS = 1, MAX_SECONDS_DIGITS = 9 };

static const char USAGE[] =
    "usage: heddle check [OPTION]... PROGRAM [ARGUMENT]...\n"
    "  --leaks             also report memory that is never freed\n"
    "  --sarif FILE        also write the findings as SARIF\n"
    "  --coverage[=FILE]   write lcov data for device code (default: coverage.info)\n"
    "  --hang-seconds N    call it a deadlock when all blocks only wait for so long\n"
    "                      (default: 10; 0 waits for ever)\n";

typedef struct Request {
    bool wants_leaks;
    const char *sarif, *coverage, *hang_seconds;
    Words command;
} Request;

static Request parse_arguments(Arena *arena, Words arguments)
{
    static const struct option options[] = {
        {"leaks", no_argument, NULL, 'l'},          {"sarif", required_argument, NULL, 's'},
        {"coverage", optional_argument, NULL, 'c'}, {"hang-seconds", required_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},           {NULL, 0, NULL, 0},
    };
    Request request = {.hang_seconds = "10"};
    ToolArguments line = tool_arguments(arena, "heddle check", USAGE, arguments);
    for (int option; (option = next_option(&line, "+h", options)) != -1;)
        switch (option) {
        case 'l': request.wants_leaks = true; break;
        case 's': request.sarif = optarg; break;
        case 'c': request.coverage = optarg ? optarg : "coverage.info"; break;
        default: request.hang_seconds = optarg;
        }
    size_t digits = strspn(request.hang_seconds, "0123456789");
    if (!digits || digits > MAX_SECONDS_DIGITS || request.hang_seconds[digits])
        errx(EXIT_USAGE, "--hang-seconds takes a whole number, not '%s'", request.hang_seconds);
    request.command = watched_command(arena, &line);
    return request;
}

static void print_summary(bool was_checked, uint32_t findings, uint32_t warnings, int status)
{
    if (!was_checked)
        fputs("heddle check: nothing was checked, as the program never started Heddle's driver",
              stderr);
    else if (!findings)
        fputs("heddle check: no findings", stderr);
    else
        fprintf(stderr, "heddle check: %u finding%s", findings, findings == 1 ? "" : "s");
    if (warnings)
        fprintf(stderr, ", %u warning%s", warnings, warnings == 1 ? "" : "s");
    if (status)
        fprintf(stderr, "; the program ended with status %d", status);
    fputc('\n', stderr);
}

int command_check(Arena *arena, const Tree *tree, Words arguments)
{
    Request request = parse_arguments(arena, arguments);
    FILE *sarif = open_output(request.sarif), *coverage = open_output(request.coverage);
    set_variable("HEDDLE_DEVICE", "cpu");
    set_variable(CHECK_LEAKS_VARIABLE, request.wants_leaks ? "1" : NULL);
    set_variable(CHECK_COVERAGE_VARIABLE, coverage ? "1" : NULL);
    set_variable(CHECK_HANG_VARIABLE, request.hang_seconds);
    Watched watched = watch_program(arena, tree, "check", request.command);

    // The files come first, since whoever reads standard error may have gone.
    Results results = read_results(arena, &watched);
    bool was_checked = watched_files(arena, &watched, FINDINGS_PREFIX).count;
    if (coverage)
        write_lcov(coverage, arena, &watched);
    folder_remove(watched.folder);
    if (coverage)
        close_output(coverage, request.coverage);
    if (sarif) {
        write_sarif(sarif, arena, results);
        close_output(sarif, request.sarif);
    }

    uint32_t warnings = 0;
    VEC_EACH (result, &results)
        warnings += is_warning(result);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    print_results(stderr, arena, results);
    print_summary(was_checked, results.count - warnings, warnings, watched.status);
    return results.count > warnings ? EXIT_FINDINGS : watched.status;
}
