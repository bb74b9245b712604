// Records in a program which Heddle built it, so that the static runtime finds that Heddle's driver
// even when something else did the link.
#ifndef HEDDLE_TREE_H
#define HEDDLE_TREE_H

#ifdef __HEDDLE_TREE__
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak, visibility("default"))) const char __heddle_tree[] = __HEDDLE_TREE__;
#endif

#endif
