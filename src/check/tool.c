// Where the checker joins the driver and the CPU device, and what it does when the program ends.
#include "check/check.h"

#include "driver/tool.h"

#include <stdlib.h>
#include <unistd.h>

Settings settings;

static pid_t checked_process;

bool is_checked_process(void)
{
    return checked_process == getpid();
}

void *or_die(void *memory)
{
    if (!memory)
        bail_out(NULL, "the checker has run out of memory");
    return memory;
}

static bool is_other(const Runner *runner, uint64_t address)
{
    return (uintptr_t)runner != address;
}

static void on_fault(Fault fault)
{
    host_guard_open(); // a signal's handler starts without the key, and this one never returned
    Runner *runner = all_runners(is_other, (uintptr_t)current_runner) ? NULL : current_runner;
    current_runner = NULL;
    if (runner && fault.kind == CPU_FAULT_DEADLOCK)
        hang_report_barriers(runner);
    // A surface that traps, as the program has asked it to, gives no address.
    if (runner && fault.has_address && !runner->launch->has_findings)
        report_finding(runner, &(Report){FINDING_OUT_OF_BOUNDS,
                                         "the kernel hands a bad address to printf or the like",
                                         .has_address = true, .address = (uintptr_t)fault.address});
}

static bool read_settings(void)
{
    const char *folder = getenv(TOOL_FOLDER_VARIABLE), *seconds = getenv(CHECK_HANG_VARIABLE);
    if (!folder || !seconds) {
        complain("the checker is started by `heddle check`");
        return false;
    }
    settings = (Settings){.folder = or_die(strdup(folder)),
                          .wants_leaks = getenv(CHECK_LEAKS_VARIABLE),
                          .wants_coverage = getenv(CHECK_COVERAGE_VARIABLE),
                          .hang_nanoseconds = strtoull(seconds, NULL, 10) * 1000000000};
    return true;
}

static bool prepare(CpuTool *hooks)
{
    if (!read_settings() || !reports_open())
        return false;
    host_stack(); // loads its library now, and not under a lock
    host_guard_prepare();
    checked_process = getpid();
    *hooks = (CpuTool){
        .probe_sets =
            CPU_PROBE_ACCESSES | CPU_PROBE_SYNCS | (settings.wants_coverage ? CPU_PROBE_LINES : 0),
        .probes = {[CPU_EVENT_LOAD] = probe_access,
                   [CPU_EVENT_STORE] = probe_access,
                   [CPU_EVENT_ATOMIC] = probe_access,
                   [CPU_EVENT_OBSERVED] = probe_observed,
                   [CPU_EVENT_FENCE] = probe_fence,
                   [CPU_EVENT_ARRIVE] = probe_arrive,
                   [CPU_EVENT_DEPART] = probe_depart,
                   [CPU_EVENT_WARP_SYNC] = probe_warp_sync,
                   [CPU_EVENT_SHUFFLE] = probe_shuffle,
                   [CPU_EVENT_COMMIT] = probe_commit,
                   [CPU_EVENT_AWAIT] = probe_await,
                   [CPU_EVENT_SPIN] = probe_spin,
                   [CPU_EVENT_LINE] = probe_line},
        .load_module = settings.wants_coverage ? coverage_add_module : NULL,
        .begin_launch = launch_begin,
        .end_launch = launch_end,
        .begin_block = block_begin,
        .end_block = block_end,
        .fault = on_fault,
        .begin_native = check_native,
        .isolates_memory = true,
        .allocate = buffer_allocate,
        .free = buffer_free,
        .write = buffer_write,
    };
    return true;
}

static void wrap(DriverTable *table, bool uses_cpu)
{
    (void)uses_cpu; // `heddle check` has asked for it
    wrap_calls(table);
    host_guard_start();
}

const Tool heddle_tool = {prepare, wrap};

static void report_if_leaked(const Buffer *buffer)
{
    MemoryKind kind = buffer->kind;
    bool is_the_programs = kind == MEMORY_DEVICE || kind == MEMORY_POOLED || kind == MEMORY_HEAP ||
                           kind == MEMORY_PINNED || (kind == MEMORY_MANAGED && !buffer->name);
    if (is_the_programs && !buffer->is_freed)
        report_finding(NULL,
                       &(Report){FINDING_LEAK, "this memory is never freed", .buffer = buffer});
}

// After the program's own destructors, which may free memory.
static __attribute__((destructor)) void finish(void)
{
    if (!is_checked_process())
        return;
    if (settings.wants_leaks)
        buffers_visit(report_if_leaked);
    if (settings.wants_coverage)
        coverage_write();
}
