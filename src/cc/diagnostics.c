// A message is a warning or an error with the lines around it: the chain of includes before it, and
// the source and notes after. Two are the same if their headlines are.
#include "cc/diagnostics.h"

#include "base/map.h"

#include <fnmatch.h>

static bool is_quoted_source(const char *line)
{
    return text_after(line + strspn(line, " 0123456789"), "| ");
}

static bool is_headline(const char *line)
{
    return !is_quoted_source(line) && (strstr(line, "error: ") || strstr(line, "warning: "));
}

static bool is_tally(const char *line)
{
    return fnmatch("[0-9]* generated when compiling for *.", line, 0) == 0 ||
           fnmatch("[0-9]*[rgs] generated.", line, 0) == 0;
}

const char *diagnostics_merge(Arena *arena, Words logs)
{
    Words merged = {0};
    Map first_log = {0}; // by headline; one pass may rightly repeat it, for each instantiation
    VEC_EACH (log, &logs) {
        Words lines = text_split(arena, *log, "\n"), includes = {0};
        bool is_new = true;
        VEC_EACH (line, &lines) {
            if (text_after(*line, "In file included from ")) {
                WORDS_ADD(arena, &includes, *line, "\n");
                continue;
            }
            if (is_headline(*line)) {
                void **first = map_slot(arena, &first_log, *line, strlen(*line));
                if (!*first)
                    *first = log;
                is_new = *first == log;
            }
            if (is_new && !is_tally(*line)) {
                words_extend(arena, &merged, includes);
                WORDS_ADD(arena, &merged, *line, "\n");
            }
            includes.count = 0;
        }
    }
    return words_join(arena, merged, "");
}
