// One page of HTML that needs no other file: the times, and each kernel's source with its counts.
#include "prof/command/profile.h"

#include "cli/source.h"

enum { CONTEXT_LINES = 3 };

extern const char page_start[];
__asm__(".pushsection .rodata\n"
        "page_start: .incbin \"page.html\"\n"
        ".byte 0\n"
        ".popsection");

static const char LEGEND[] = "<p><b>Lanes</b> is how many of a warp's 32 threads were active. "
                             "<b>Global</b> counts the warps' requests "
                             "to global memory, <b>Sectors</b> how many pieces of 32 bytes each "
                             "touched, and <b>Needed</b> how few would "
                             "have held the data. <b>Shared</b> counts the requests to shared "
                             "memory, <b>Passes</b> how many each took, and "
                             "<b>Conflicts</b> all the passes that were spent waiting for a bank. "
                             "<span class=warm>Amber</span> is at least 1.5 times the least "
                             "possible, and <span class=hot>red</span> 3 times. "
                             "The times include the counting.</p>\n";

typedef struct Page {
    FILE *out;
    Arena *arena;
    Map sources;
} Page;

static void put_text(FILE *out, const char *text)
{
    for (; *text; text++)
        if (*text == '<' || *text == '&')
            fputs(*text == '<' ? "&lt;" : "&amp;", out);
        else
            fputc(*text, out);
}

static void put_cells(FILE *out, const char *tag, const char *const *texts, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        fprintf(out, "<%s>%s", tag, texts[i]);
}

static void put_times(const Page *page, const Profile *profile)
{
    FILE *out = page->out;
    fputs("<table><thead><tr>", out);
    put_cells(out, "th", time_titles, TIME_COLUMNS);
    fputs("<th>Kind<th class=text>Name<tbody>\n", out);
    VEC_EACH (total, &profile->totals) {
        fputs("<tr>", out);
        put_cells(out, "td", time_figures(page->arena, total).items, TIME_COLUMNS);
        fprintf(out, "<td>%s<td class=text>", kind_names[total->kind]);
        if (total->lines.count)
            fprintf(out, "<a href=#k%td>", total - profile->totals.items);
        put_text(out, total->name);
        fputs(total->lines.count ? "</a>\n" : "\n", out);
    }
    fputs("</table>\n", out);
}

static const char *heat(uint64_t cost, uint64_t least)
{
    return !least || 2 * cost < 3 * least ? "" : cost < 3 * least ? " class=warm" : " class=hot";
}

static void put_counts(const Page *page, const Counts *counts)
{
    const char *heats[COUNT_COLUMNS] = {
        heat(32 * counts->visits, counts->lanes),
        "",
        heat(counts->sectors, counts->needed_sectors),
        "",
        "",
        heat(counts->wavefronts, counts->wavefronts - counts->conflicts),
        ""};
    Words figures = count_figures(page->arena, counts);
    for (unsigned i = 0; i < COUNT_COLUMNS; i++)
        fprintf(page->out, "<td%s>%s", heats[i], figures.items[i]);
}

static void put_line(const Page *page, const Words *source, uint64_t number, const Counts *counts)
{
    fputs("<tr>", page->out);
    put_counts(page, counts);
    fprintf(page->out, "<td class=number>%u<td class=text>", (unsigned)number);
    put_text(page->out, source_line(source, number));
    fputc('\n', page->out);
}

// The lines from `first` up to `end`, which have no counts.
static void put_context(const Page *page, const Words *source, uint64_t first, uint64_t end)
{
    for (uint64_t number = first; number < end && number <= source->count; number++)
        put_line(page, source, number, &(Counts){0});
}

// Returns where the next file's lines start.
static const Entry *put_file(Page *page, const Entry *first, const Entry *end)
{
    FILE *out = page->out;
    const Words *source = source_lines(page->arena, &page->sources, first->path);
    fputs("<thead><tr>", out);
    put_cells(out, "th", count_titles, COUNT_COLUMNS);
    fputs("<th><th class=text>", out);
    put_text(out, *first->file ? first->file : "lines of the PTX");
    fputs(source->count || !*first->file ? "<tbody>\n" : " (cannot be read)<tbody>\n", out);

    uint64_t next = max_u64(first->record.place, CONTEXT_LINES + 1) - CONTEXT_LINES;
    const Entry *line = first;
    for (; line < end && text_equal(line->path, first->path); line++) {
        uint64_t number = line->record.place;
        if (number > next + UINT64_C(2) * CONTEXT_LINES + 1) {
            put_context(page, source, next, next + CONTEXT_LINES);
            fprintf(out, "<tr class=gap><td colspan=%d><td class=number>&vellip;<td>\n",
                    COUNT_COLUMNS);
            next = number - CONTEXT_LINES;
        }
        put_context(page, source, next, number);
        put_line(page, source, number, &line->record.counts);
        next = number + 1;
    }
    put_context(page, source, next, next + 1);
    return line;
}

static void put_kernel(Page *page, const Total *kernel, ptrdiff_t index)
{
    fprintf(page->out, "<h2 id=k%td>", index);
    put_text(page->out, kernel->name);
    fputs("</h2>\n<table class=source>", page->out);
    const Entry *end = kernel->lines.items + kernel->lines.count;
    for (const Entry *line = kernel->lines.items; line < end;)
        line = put_file(page, line, end);
    fputs("<tr class=sum>", page->out);
    put_counts(page, &kernel->counts);
    fputs("<td><td class=text>the whole kernel</table>\n", page->out);
}

void write_page(FILE *out, Arena *arena, const Profile *profile)
{
    Page page = {.out = out, .arena = arena};
    fprintf(out, "%s<h1>", page_start);
    put_text(out, profile->command);
    fputs("</h1>\n", out);
    put_times(&page, profile);
    fputs(LEGEND, out);
    VEC_EACH (total, &profile->totals)
        if (total->lines.count)
            put_kernel(&page, total, total - profile->totals.items);
    fputs("</html>\n", out);
}
