// Line tables for the entry function, so that gdb and perf can name the user's source lines.
#pragma once

#include "base/map.h"
#include "codegen/llvm.h"
#include "simt/ir.h"

typedef struct Lines {
    Arena *arena;
    LLVMDIBuilderRef builder;
    LLVMMetadataRef subprogram;
    Map scopes; // by file
} Lines;

Lines lines_begin(const IrFunction *kernel, Ref entry);

// Applies to what `b` builds next. A location with no file keeps the one before it.
void lines_set(Lines *lines, Builder b, IrLocation location);
void lines_end(Lines *lines);
