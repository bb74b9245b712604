// Finds the root of the tree, so that it may be moved.
#include "base/tree.h"

#include "base/file.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

Tree tree_around(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    const char *folder = realpath(path, resolved) ? resolved : "/";
    // Where /lib is a link into /usr, a stray file would take "/" for the root of an installed
    // tree.
    bool may_be_slash = text_after(folder, "/bin/") || text_after(folder, "/lib/");
    while (!text_equal(folder, "/")) {
        folder = path_folder(arena, folder);
        if (text_equal(folder, "/") && !may_be_slash)
            break;
        const char *toolkit = arena_printf(arena, "%s/lib/heddle/toolkit", folder);
        if (access(toolkit, F_OK) == 0)
            return (Tree){.root = folder,
                          .compiler = arena_printf(arena, "%s/bin/heddle-cc", folder),
                          .private_folder = path_folder(arena, toolkit),
                          .toolkit = toolkit,
                          .include = arena_printf(arena, "%s/include", toolkit),
                          .libraries = arena_printf(arena, "%s/lib64", toolkit)};
    }
    bail_out(arena->bailout, "cannot find lib/heddle: was this program copied out of its tree?");
}
