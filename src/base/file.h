// Whole files, folders and paths. A failure takes the arena's bailout, and names the path.
#pragma once

#include "base/arena.h"

#include <time.h>

typedef struct Bytes {
    const char *data; // followed by a NUL, when read from a file
    size_t size;
} Bytes;

Bytes file_read(Arena *arena, const char *path);

// Returns false, with errno set, where file_read() would bail out.
bool file_try_read(Arena *arena, const char *path, Bytes *bytes);

// These read the rest of an open file and close it, also on failure.
Bytes descriptor_take(Arena *arena, int descriptor);
bool descriptor_try_take(Arena *arena, int descriptor, Bytes *bytes);

// A file that could not be written whole is removed.
void file_write(Arena *arena, const char *path, Bytes bytes);
void file_write_text(Arena *arena, const char *path, const char *text);

// These return false, with errno set, unless everything was written.
bool file_try_write(const char *path, Bytes bytes);
bool descriptor_write(int descriptor, Bytes bytes);

// The descriptor of a new file that needs no disk. It is none of the standard three, even if the
// program has closed those.
int memory_file(Arena *arena, Bytes contents);

// Opens the same file anew. It is also good for a Redirection.
const char *descriptor_path(Arena *arena, int descriptor);

// Whether a file was written after a moment, and so perhaps while a program was reading it.
struct timespec file_time_now(void);
bool file_changed_since(const char *path, struct timespec start);

// Spares a path such as /dev/null.
void file_remove_regular(const char *path);

// Makes the missing parents too.
void folder_make(Arena *arena, const char *path);

// The absolute path of a new private folder inside `parent`, or inside the system's folder for
// them if that is NULL.
const char *folder_make_temporary(Arena *arena, const char *parent);

// The total size of the files below it.
uint64_t folder_size(const char *path);

// Removes what it can of a folder and its contents.
void folder_remove(const char *path);

// The same path, spelled so that no program takes it for an option or a file of options.
const char *path_as_operand(Arena *arena, const char *path);

// The parts of "folder/stem.extension". The extension includes its dot, and may be empty.
const char *path_folder(Arena *arena, const char *path);
const char *path_stem(Arena *arena, const char *path);
const char *path_extension(const char *path);
