// The parts of the profiler's library, which runs inside the program.
#pragma once

#include "client/table.h"
#include "prof/record.h"

struct CpuTool;

// tool.c
extern DriverTable
    inner; // the back end's own; empty before cuInit, and in the child of a later fork

uint64_t now(void);

// Fills in the process and the sizes. It may be called before cuInit.
void write_record(Record record, const char *name, const char *file);

// calls.c
// The CPU device tells of its kernels by itself, also of those in graphs.
void wrap_calls(DriverTable *table, bool times_kernels);

// timer.c
typedef struct Timer Timer;

// Times what the stream is given until timer_stop. NULL if it is being captured, or is in error.
Timer *timer_start(CUstream stream, Record record, const char *name);

// Takes the result of the call that was timed, and returns it. Accepts NULL.
CUresult timer_stop(Timer *timer, CUresult result);

// Writes the records of the work that has finished.
void timers_collect(void);

// Before a context may end: waits for its timed work, and gives back its events.
void timers_leave(CUcontext context);
void timers_leave_device(CUdevice device);

// launch.c
void watch_launches(struct CpuTool *hooks, bool counts);
void write_counts(void);

// nvtx.c
void end_open_ranges(void);
void forget_open_ranges(void); // in the child of a fork
