// `heddle prof`: runs a program under the profiler, and reports when it has ended.
#include "base/file.h"
#include "cli/commands.h"
#include "cli/watch.h"
#include "prof/command/profile.h"

#include <heddle/nvtx_listener.h>
#include <stdlib.h>

static const char USAGE[] =
    "usage: heddle prof [OPTION]... PROGRAM [ARGUMENT]...\n"
    "  -o, --output STEM   write STEM.json and STEM.html (default: heddle-prof)\n"
    "  --time-only         count nothing, so that kernels run at their full speed\n";

typedef struct Request {
    const char *stem;
    bool counts;
    Words command;
} Request;

static Request parse_arguments(Arena *arena, Words arguments)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'},
        {"time-only", no_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    Request request = {.stem = "heddle-prof", .counts = true};
    ToolArguments line = tool_arguments(arena, "heddle prof", USAGE, arguments);
    for (int option; (option = next_option(&line, "+ho:", options)) != -1;)
        if (option == 'o')
            request.stem = optarg;
        else
            request.counts = false;
    request.command = watched_command(arena, &line);
    return request;
}

int command_prof(Arena *arena, const Tree *tree, Words arguments)
{
    Request request = parse_arguments(arena, arguments);
    const char *timeline_path = arena_printf(arena, "%s.json", request.stem);
    FILE *timeline = open_output(timeline_path);
    set_variable(PROF_COUNTS_VARIABLE, request.counts ? "1" : NULL);
    set_variable(__HEDDLE_NVTX_VARIABLE,
                 arena_printf(arena, "%s/libheddle-prof.so", tree->private_folder));
    Watched watched = watch_program(arena, tree, "prof", request.command);
    Profile profile = read_profile(arena, arena_printf(arena, "%s/" RECORDS_FILE, watched.folder),
                                   request.command);
    folder_remove(watched.folder);

    // The files come first, since whoever reads standard error may have gone.
    write_timeline(timeline, arena, &profile);
    close_output(timeline, timeline_path);
    const char *page_path = arena_printf(arena, "%s.html", request.stem);
    if (profile.has_counts) {
        FILE *page = open_output(page_path);
        write_page(page, arena, &profile);
        close_output(page, page_path);
    }

    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    if (profile.totals.count)
        print_summary(stderr, arena, &profile);
    else
        fprintf(stderr, "heddle prof: the program %s\n",
                profile.device ? "gave the device no work" : "never started Heddle's driver");
    fprintf(stderr, "\nTimeline, for ui.perfetto.dev: %s\n", timeline_path);
    if (profile.has_counts)
        fprintf(stderr, "Source with its counts: %s\n", page_path);
    return watched.status;
}
