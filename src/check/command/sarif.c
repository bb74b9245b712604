// The results as SARIF 2.1.0, which code-review services read.
#include "check/command/results.h"

#include <ctype.h>
#include <err.h>
#include <jansson.h>
#include <stdlib.h>

static const char *uri_of(Arena *arena, const char *path)
{
    char *uri = ARENA_ARRAY(arena, char, sizeof "file://" + 3 * strlen(path));
    char *end = stpcpy(uri, *path == '/' ? "file://" : "");
    for (const unsigned char *next = (const unsigned char *)path; *next; next++)
        end += sprintf(end, isalnum(*next) || strchr("/-._~", *next) ? "%c" : "%%%02X", *next);
    return uri;
}

// A single brace would start a placeholder, and the names of lambdas have them. A name may also be
// in any encoding, and JSON only in UTF-8.
static json_t *message_of(Arena *arena, const char *text)
{
    char *doubled = ARENA_ARRAY(arena, char, 2 * strlen(text) + 1), *end = doubled;
    for (const char *next = text; *next; *end++ = *next++)
        if (*next == '{' || *next == '}')
            *end++ = *next;
    json_t *string = json_string(doubled);
    return json_pack("{s:o}", "text", string ? string : json_string(uri_of(arena, text)));
}

static json_t *location_of(Arena *arena, Remark remark)
{
    return json_pack("{s:{s:{s:s}, s:{s:I, s:I}}, s:o*}", "physicalLocation", "artifactLocation",
                     "uri", uri_of(arena, remark.file), "region", "startLine",
                     (json_int_t)remark.line, "endLine",
                     (json_int_t)max_u64(remark.line, remark.last_line), "message",
                     remark.text ? message_of(arena, remark.text) : NULL);
}

static json_t *result_of(Arena *arena, const Result *result)
{
    Words lines = {0};
    json_t *places = json_array(), *related = json_array();
    WORDS_ADD(arena, &lines, result->summary);
    if (result->place.file)
        json_array_append_new(places, location_of(arena, result->place));
    VEC_EACH (remark, &result->remarks) {
        WORDS_ADD(arena, &lines, remark->text);
        if (!remark->file)
            continue;
        json_t *location = location_of(arena, *remark);
        json_object_set_new(location, "id", json_integer(json_array_size(related)));
        json_array_append_new(related, location);
    }
    return json_pack("{s:s, s:i, s:s, s:o, s:o, s:o, s:I}", "ruleId", KINDS[result->kind].name,
                     "ruleIndex", result->kind, "level", is_warning(result) ? "warning" : "error",
                     "message", message_of(arena, words_join(arena, lines, "\n")), "locations",
                     places, "relatedLocations", related, "occurrenceCount",
                     (json_int_t)result->count);
}

void write_sarif(FILE *out, Arena *arena, Results results)
{
    json_t *rules = json_array(), *list = json_array();
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        json_array_append_new(rules,
                              json_pack("{s:s, s:o}", "id", KINDS[i].name, "shortDescription",
                                        message_of(arena, KINDS[i].description)));
    VEC_EACH (result, &results)
        json_array_append_new(list, result_of(arena, result));
    json_t *log = json_pack("{s:s, s:s, s:[{s:{s:{s:s, s:s, s:o}}, s:o}]}", "$schema",
                            "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                            "runs", "tool", "driver", "name", "heddle check", "version",
                            HEDDLE_VERSION, "rules", rules, "results", list);
    if (json_dumpf(log, out, JSON_INDENT(2)) != 0)
        err(EXIT_FAILURE, "cannot write the SARIF file");
    fputc('\n', out);
    json_decref(log);
}
