// Turns objects into an executable or a library.
#pragma once

#include "cc/job.h"

// The flag that makes the linker search our libraries. CMake looks for its text in the link
// command.
const char *link_search_flag(Job *job);

void link_program(Job *job, Words objects, const char *output);
void link_archive(Job *job, Words objects, const char *output);
