// Reads and writes whole files, and makes and removes folders.
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void fail(Arena *arena, const char *action, const char *path)
{
    bail_out_for(arena->bailout, errno, "cannot %s '%s'", action, path);
}

static bool descriptor_read(Arena *arena, int descriptor, Bytes *bytes)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    // The size is only a first guess, since a pipe has none.
    size_t size = 0, capacity = status.st_size + 1;
    char *data = arena_alloc(arena, capacity, 1);
    for (;;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, data + size, capacity - size));
        if (count <= 0) {
            *bytes = (Bytes){data, size};
            return count == 0;
        }
        size += count;
        if (size == capacity) {
            data = memcpy(arena_alloc(arena, capacity, 2), data, size);
            capacity *= 2;
        }
    }
}

bool descriptor_try_take(Arena *arena, int descriptor, Bytes *bytes)
{
    Bailout *outer = arena->bailout, inner;
    arena->bailout = &inner;
    if (setjmp(inner.jump)) {
        arena->bailout = outer;
        close(descriptor);
        if (outer)
            outer->out_of_memory = true;
        bail_out(outer, "%s", inner.message);
    }
    bool done = descriptor_read(arena, descriptor, bytes);
    arena->bailout = outer;
    close(descriptor);
    return done;
}

Bytes descriptor_take(Arena *arena, int descriptor)
{
    Bytes bytes;
    if (!descriptor_try_take(arena, descriptor, &bytes))
        bail_out_for(arena->bailout, errno, "cannot read a file");
    return bytes;
}

bool file_try_read(Arena *arena, const char *path, Bytes *bytes)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && descriptor_try_take(arena, descriptor, bytes);
}

Bytes file_read(Arena *arena, const char *path)
{
    Bytes bytes;
    if (!file_try_read(arena, path, &bytes))
        fail(arena, "read", path);
    return bytes;
}

bool descriptor_write(int descriptor, Bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data + done, bytes.size - done));
        if (count < 0)
            return false;
        done += count;
    }
    return true;
}

bool file_try_write(const char *path, Bytes bytes)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return false;
    bool done = descriptor_write(descriptor, bytes);
    if (close(descriptor) == 0 && done)
        return true;
    int error = errno;
    file_remove_regular(path);
    errno = error;
    return false;
}

void file_write(Arena *arena, const char *path, Bytes bytes)
{
    if (!file_try_write(path, bytes))
        fail(arena, "write", path);
}

void file_write_text(Arena *arena, const char *path, const char *text)
{
    file_write(arena, path, (Bytes){text, strlen(text)});
}

int memory_file(Arena *arena, Bytes contents)
{
    int lowest = memfd_create("heddle", MFD_CLOEXEC), file = -1;
    if (lowest >= 0) {
        file = fcntl(lowest, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(lowest);
    }
    if (file >= 0 && descriptor_write(file, contents))
        return file;
    int error = errno;
    if (file >= 0)
        close(file);
    bail_out_for(arena->bailout, error, "cannot make a file in memory");
}

const char *descriptor_path(Arena *arena, int descriptor)
{
    return arena_printf(arena, "/proc/self/fd/%d", descriptor);
}

struct timespec file_time_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now;
}

bool file_changed_since(const char *path, struct timespec start)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           (status.st_ctim.tv_sec != start.tv_sec ? status.st_ctim.tv_sec > start.tv_sec
                                                  : status.st_ctim.tv_nsec > start.tv_nsec);
}

void file_remove_regular(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

void folder_make(Arena *arena, const char *path)
{
    const char *parent = path_folder(arena, path);
    if (access(parent, F_OK) != 0 && strcmp(parent, path) != 0)
        folder_make(arena, parent);
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        fail(arena, "make the folder", path);
}

const char *folder_make_temporary(Arena *arena, const char *parent)
{
    if (!parent)
        parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = P_tmpdir;
    char absolute[PATH_MAX];
    char *path =
        realpath(parent, absolute) ? arena_printf(arena, "%s/heddle-XXXXXX", absolute) : NULL;
    // The umask may have taken some of the mode away.
    if (!path || !mkdtemp(path) || chmod(path, S_IRWXU) != 0)
        fail(arena, "make a temporary folder in", parent);
    return path;
}

uint64_t folder_size(const char *path)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return 0;
    uint64_t size = 0;
    for (FTSENT *entry; (entry = fts_read(walk));)
        size += entry->fts_info == FTS_F ? entry->fts_statp->st_size : 0;
    fts_close(walk);
    return size;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

// Libraries call this, and glibc's fts_open crashes if memory runs out.
void folder_remove(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *path_as_operand(Arena *arena, const char *path)
{
    // A lone dash is standard input or output.
    return (*path == '-' || *path == '@') && path[1] ? arena_printf(arena, "./%s", path) : path;
}

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? arena_strndup(arena, path, slash == path ? 1 : slash - path) : ".";
}

const char *path_stem(Arena *arena, const char *path)
{
    const char *name = basename(path);
    return arena_strndup(arena, name, path_extension(name) - name);
}

const char *path_extension(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}
