// A tool is a library of Heddle's own that cuInit loads when HEDDLE_TOOL names it: NAME stands for
// libheddle-NAME.so in the tree's private folder. It is private to one release.
#pragma once

#include "client/table.h"

// Names the folder where the tool, in each process of the program, leaves its files.
#define TOOL_FOLDER_VARIABLE "HEDDLE_TOOL_FOLDER"

struct CpuTool;

typedef struct Tool {
    // Before the back end starts. The hooks count only if that is the CPU device. False, after a
    // line on standard error, fails cuInit.
    bool (*prepare)(struct CpuTool *hooks);
    // After it has started. Keeps a copy of the table, and replaces the entries that it watches. A
    // NULL entry must stay NULL.
    void (*wrap)(DriverTable *table, bool uses_cpu);
} Tool;

// What the library exports.
extern EXPORT const Tool heddle_tool;
