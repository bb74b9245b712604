// The results for a terminal. Each starts as a compiler's message does, so editors can follow it.
#include "check/command/results.h"

#include "cli/source.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct Printer {
    FILE *out;
    Arena *arena;
    Map *sources;
} Printer;

// Names and source stay text, whatever a terminal would make of their control characters.
static void print_plainly(FILE *out, const char *text)
{
    for (; *text; text++)
        fputc(iscntrl((unsigned char)*text) ? ' ' : *text, out);
}

static void print_place(FILE *out, Remark remark)
{
    if (!remark.file)
        return;
    print_plainly(out, remark.file);
    fprintf(out, ":%u: ", remark.line);
}

// Without its indentation. Empty if the file cannot be read.
static const char *source_of(Printer printer, Remark remark)
{
    if (!remark.file)
        return "";
    const Words *lines = source_lines(printer.arena, printer.sources, remark.file);
    const char *line = source_line(lines, remark.line);
    return line + strspn(line, " \t");
}

static void print_remark(Printer printer, Remark remark)
{
    FILE *out = printer.out;
    fputs("  ", out);
    print_place(out, remark);
    print_plainly(out, remark.text);
    fputc('\n', out);
    const char *source = source_of(printer, remark);
    if (!*source)
        return;
    fprintf(out, "  %6u | ", remark.line);
    print_plainly(out, source);
    fputc('\n', out);
}

// Those that look as if they might touch memory.
static void print_merged_lines(Printer printer, Remark remark)
{
    remark.text = "or does so here: the compiler has merged the accesses of these lines";
    while (++remark.line <= remark.last_line)
        if (strpbrk(source_of(printer, remark), "[*>"))
            print_remark(printer, remark);
}

void print_results(FILE *out, Arena *arena, Results results)
{
    Printer printer = {out, arena, &(Map){0}};
    VEC_EACH (result, &results) {
        print_place(out, result->place);
        fprintf(out, "%s%s: %s", is_warning(result) ? "warning: " : "", KINDS[result->kind].name,
                result->summary);
        if (result->count > 1)
            fprintf(out, " (%" PRIu64 " times)", result->count);
        fputc('\n', out);
        VEC_EACH (remark, &result->remarks) {
            print_remark(printer, *remark);
            print_merged_lines(printer, *remark);
        }
        fputc('\n', out);
    }
}
