// Device printf: splits the format, and leaves each conversion to the C library.
#include "cpu/kernel/output.h"

#include "cpu/entry.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ARGUMENTS = 32, MAX_SPECIFICATION = 48 };

static struct {
    pthread_mutex_t lock;
    char *text;
    size_t length, room;
    atomic_bool is_pending;
} output = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void write_out(void)
{
    if (output.length)
        fwrite(output.text, 1, output.length, stdout);
    fflush(stdout);
    free(output.text);
    output.text = NULL;
    output.length = output.room = 0;
}

static bool grow(size_t length)
{
    size_t room = 2 * (output.length + length + 1);
    char *text = realloc(output.text, room);
    if (text) {
        output.text = text;
        output.room = room;
    }
    return text;
}

// With no memory to keep it in, the text appears early.
PRINTF_LIKE(1) static void append(const char *format, ...)
{
    for (bool is_done = false; !is_done;) {
        va_list values, again;
        va_start(values, format);
        va_copy(again, values);
        size_t left = output.room - output.length;
        int length = vsnprintf(left ? output.text + output.length : NULL, left, format, values);
        if ((is_done = length >= 0 && (size_t)length < left)) {
            output.length += length;
        } else if ((is_done = length < 0 || !grow(length))) {
            write_out();
            vprintf(format, again);
        }
        va_end(again);
        va_end(values);
    }
}

// One call's walk over its format and arguments.
typedef struct Printer {
    bool is_trial; // a run that only reads what the real one will
    const char *arguments;
    size_t offset;
    int count;
} Printer;

static uint64_t next_argument(Printer *printer, size_t size)
{
    uint64_t value = 0;
    printer->offset = align_up(printer->offset, size) + size;
    memcpy(&value, printer->arguments + printer->offset - size, size);
    printer->count++;
    return *(volatile uint64_t *)&value; // so that the trial run's read is not optimised away
}

static void print_text(Printer *printer, const char *text, size_t length)
{
    if (!printer->is_trial)
        append("%.*s", (int)length, text);
}

// Replaces each `*` in the flags, width and precision by its argument. Returns the length.
static size_t expand_stars(Printer *printer, const char *from, size_t length, char *to)
{
    char *end = to;
    for (size_t i = 0; i < length; i++) {
        if (from[i] != '*') {
            *end++ = from[i];
            continue;
        }
        int value = next_argument(printer, sizeof(int));
        if (value < 0 && end[-1] == '.')
            end--; // a negative precision is none
        else
            end += sprintf(end, "%d", value);
    }
    *end = '\0';
    return end - to;
}

static void print_string(Printer *printer, const char *specification, const char *text)
{
    const char *dot = strchr(specification, '.');
    size_t limit = dot ? strtoul(dot + 1, NULL, 10) : SIZE_MAX;
    if (!printer->is_trial)
        append(specification, text ? text : "(null)");
    else if (text)
        *(volatile size_t *)&limit = strnlen(text, limit);
}

// `start` points at a percent sign. Returns the end of the conversion.
static const char *print_conversion(Printer *printer, const char *start)
{
    size_t length = 1 + strspn(start + 1, "-+ #0123456789.*");
    const char *size = start + length, *letter = size + strspn(size, "hlzjtL");
    const char *end = letter + (*letter != '\0');
    if (*letter == '%') {
        print_text(printer, "%", 1);
        return end;
    }
    if (!*letter ||
        !strchr("diouxXcsp"
                "aAeEfFgG",
                *letter) ||
        length > MAX_SPECIFICATION || printer->count >= MAX_ARGUMENTS) {
        print_text(printer, start, end - start);
        return end;
    }

    char specification[MAX_SPECIFICATION * 12];
    char *tail = specification + expand_stars(printer, start, length, specification);
    bool is_integer = strchr("diouxX", *letter);
    bool is_wide = is_integer ? size < letter && *size != 'h' : *letter != 'c';
    const char *own_size = is_wide ? "ll" : size[0] != 'h' ? "" : size[1] == 'h' ? "hh" : "h";
    sprintf(tail, "%s%c", is_integer ? own_size : "", *letter);
    union {
        uint64_t bits;
        double real;
        const char *pointer;
    } value = {next_argument(printer, is_wide ? 8 : 4)};

    if (*letter == 's')
        print_string(printer, specification, value.pointer);
    else if (printer->is_trial)
        return end;
    else if (*letter == 'p')
        append(specification, value.pointer);
    else if (!is_wide)
        append(specification, (int)value.bits);
    else if (is_integer)
        append(specification, (long long)value.bits);
    else
        append(specification, value.real);
    return end;
}

static int print(bool is_trial, const char *format, const void *arguments)
{
    Printer printer = {.is_trial = is_trial, .arguments = arguments};
    while (*format) {
        size_t length = strcspn(format, "%");
        print_text(&printer, format, length);
        format += length;
        if (*format)
            format = print_conversion(&printer, format);
    }
    return printer.count;
}

int output_printf(const char *format, const void *arguments, size_t capacity)
{
    if (!format)
        return -1;
    int count = print(true, format, arguments);
    HOLD(&output.lock);
    output.is_pending = true;
    print(false, format, arguments);
    if (output.length > capacity)
        write_out();
    return count;
}

void output_flush(void)
{
    if (!output.is_pending)
        return;
    HOLD(&output.lock);
    write_out();
    output.is_pending = false;
}
