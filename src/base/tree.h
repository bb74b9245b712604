// Where the parts of a built or installed Heddle lie. cmake/Tree.cmake lays them out.
#pragma once

#include "base/arena.h"

// Absolute paths.
typedef struct Tree {
    const char *root;
    const char *compiler;       // heddle-cc
    const char *private_folder; // what only Heddle's own programs use
    const char *toolkit;        // shaped like a CUDA toolkit
    const char *include, *libraries;
} Tree;

// From the path of any file in the tree. Bails out if it is in none.
Tree tree_around(Arena *arena, const char *path);

#define THIS_PROGRAM "/proc/self/exe"
