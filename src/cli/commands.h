// The subcommands of `heddle`. Each returns its exit status, or takes the arena's bailout.
#pragma once

#include "base/text.h"
#include "base/tree.h"

enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 }; // as a shell has them

int command_run(Arena *arena, const Tree *tree, Words arguments);
int command_check(Arena *arena, const Tree *tree, Words arguments);
int command_prof(Arena *arena, const Tree *tree, Words arguments);
int command_info(Arena *arena, const Tree *tree, Words arguments);
int command_exec(Arena *arena, const Tree *tree, Words arguments);
int command_env(Arena *arena, const Tree *tree, Words arguments);
