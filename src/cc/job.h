// One run of heddle-cc: what it was asked, where it works, and how it runs other programs.
// Every failure takes the arena's bailout, with no message if a program has already printed one.
#pragma once

#include "base/file.h"
#include "base/process.h"
#include "base/tree.h"
#include "cc/options.h"
#include "cc/targets.h"

typedef struct Job {
    Arena *arena;
    Options options;
    Tree tree;
    Targets targets;
    const char *host_compiler;
    Words host_libraries;               // Clang's options for them, once they have been asked for
    const char *scratch;                // removed at the end
    const char *users_temporary_folder; // or NULL
    Words intermediates;                // names that are taken
} Job;

// Fills in all but the arena and the options.
void job_prepare(Job *job);

// For the programs that are started from now on. NULL is the system's default.
void job_set_temporary_folder(Job *job, const char *folder);

// A new path for a file that -keep keeps, named after the source.
const char *job_intermediate(Job *job, const char *source, const char *suffix);

// A new path for a file that is never kept.
const char *job_temporary(Job *job, const char *suffix);

// Prints a line under -v, in the form that CMake parses.
void job_announce(const Job *job, const char *line);

// Returns 0 in a dry run, and job_wait() takes that for success.
pid_t job_start(Job *job, Words command, Redirection redirection);
bool job_wait(pid_t process);

void job_run(Job *job, Words command);

// The first line that a program prints. It runs in a dry run too.
const char *job_ask(Job *job, const char *program, const char *argument);
// The same, but NULL if the program refuses the question.
const char *job_try_ask(Job *job, const char *program, const char *argument);

_Noreturn void job_fail(Job *job);
