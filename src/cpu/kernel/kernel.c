// Runs a kernel on a seat: the services that it may call, and what becomes of its faults.
#include "cpu/kernel/kernel.h"

#include "cpu/kernel/block.h"
#include "cpu/kernel/output.h"
#include "cpu/machine/fault.h"
#include "cpu/machine/thread.h"
#include "cpu/queue/scheduler.h"
#include "cpu/texture/image.h"

#include <stdio.h>
#include <string.h>

static const struct {
    CUresult error;
    const char *text; // NULL where the kernel has said why itself
} faults[] = {
    [CPU_FAULT_TRAP] = {CUDA_ERROR_LAUNCH_FAILED, "executed a trap"},
    [CPU_FAULT_ASSERT] = {CUDA_ERROR_ASSERT, NULL},
    [CPU_FAULT_ADDRESS] = {CUDA_ERROR_ILLEGAL_ADDRESS, "used an illegal address"},
    [CPU_FAULT_MISALIGNED] = {CUDA_ERROR_MISALIGNED_ADDRESS, "used a misaligned address"},
    [CPU_FAULT_INSTRUCTION] = {CUDA_ERROR_ILLEGAL_INSTRUCTION, "executed an illegal instruction"},
    [CPU_FAULT_CALL] = {CUDA_ERROR_INVALID_PC, "called through a bad function pointer"},
    [CPU_FAULT_STACK] = {CUDA_ERROR_ILLEGAL_ADDRESS,
                         "overflowed its stack, whose size is cudaLimitStackSize"},
    [CPU_FAULT_DEADLOCK] = {CUDA_ERROR_LAUNCH_FAILED,
                            "has threads that wait for one another, and would hang a GPU"},
    [CPU_FAULT_OUT_OF_MEMORY] = {CUDA_ERROR_OUT_OF_MEMORY, "ran out of memory for its threads"},
};

static const KernelTask *kernel_of(const CpuLaunch *launch)
{
    return (const KernelTask *)((const char *)launch - offsetof(KernelTask, launch));
}

static int32_t serve_printf(const CpuLaunch *launch, const char *format, const void *arguments)
{
    return output_printf(format, arguments,
                         kernel_of(launch)->task.context->limits[CU_LIMIT_PRINTF_FIFO_SIZE]);
}

static void *serve_malloc(const CpuLaunch *launch, uint64_t size)
{
    CUcontext context = kernel_of(launch)->task.context;
    size_t capacity = context->limits[CU_LIMIT_MALLOC_HEAP_SIZE];
    if (!cpu_tool.isolates_memory)
        return heap_allocate(&context->heap, capacity, size);
    // The heap grows by enough that the gaps take no room from the program.
    char *start = size > capacity ? NULL : heap_allocate(&context->heap, 3 * capacity, size + 32);
    if (start)
        TELL_TOOL(allocate, &(Allocation){.start = start, .size = size, .kind = MEMORY_HEAP});
    return start;
}

// A GPU passes over a bad pointer, so it is no fault.
static void serve_free(const CpuLaunch *launch, void *pointer)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (pointer)
        TELL_TOOL(free, pointer);
    if (!heap_free(&kernel_of(launch)->task.context->heap, pointer) &&
        !atomic_flag_test_and_set(&has_warned))
        report("kernel %s freed %p, which is not a live result of malloc", kernel_of(launch)->name,
               pointer);
}

// In the words that a GPU uses, since people and scripts search for them. The line is put together
// first, because a bad pointer must not fault while the stream is locked.
static void serve_assert(const CpuLaunch *launch, const uint32_t block[3], const uint32_t thread[3],
                         const char *condition, const char *file, uint32_t line,
                         const char *function)
{
    (void)launch;
    char text[8192];
    snprintf(text, sizeof text,
             "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
             line, function, block[0], block[1], block[2], thread[0], thread[1], thread[2],
             condition);
    fputs(text, stderr);
}

static void serve_image(uint64_t bits, uint64_t handle, LaneMask lanes, CpuLanes *out,
                        const CpuLanes *in)
{
    ImageRequest request = {.bits = bits};
    if (!is_image((void *)handle))
        fault_raise((Fault){.kind = CPU_FAULT_ADDRESS});
    ImageAccess *access = request.action == IMAGE_QUERY  ? image_query
                          : request.action < IMAGE_QUERY ? image_sample
                                                         : surface_access;
    access((Image *)handle, request, lanes, out, in);
}

static void serve_fault(const CpuLaunch *launch, CpuFault kind)
{
    (void)launch;
    fault_raise((Fault){.kind = kind});
}

const CpuServices kernel_services = {
    .vprintf = serve_printf,
    .malloc = serve_malloc,
    .free = serve_free,
    .report_assert = serve_assert,
    .access_image = serve_image,
    .nanoseconds = host_nanoseconds,
    .fault = serve_fault,
};

static uint64_t claim_blocks(void *task, uint64_t *first)
{
    return task_claim(task, first);
}

static void run_blocks(void *argument)
{
    Seat *seat = argument;
    KernelTask *kernel = (KernelTask *)seat->task;
    if (!seat->runner && !(seat->runner = block_runner_create(seat->index)))
        fault_raise((Fault){.kind = CPU_FAULT_OUT_OF_MEMORY});
    if (kernel->code->flushes)
        thread_flush_subnormals();
    block_runner_run(seat->runner, kernel->code, &kernel->launch, claim_blocks, kernel);
}

static void begin_launch(Task *task)
{
    KernelTask *kernel = (KernelTask *)task;
    kernel->launch.stream_id = task->stream_id;
    kernel->launch.tool_state = cpu_tool.begin_launch(kernel->name, kernel->code, &kernel->launch);
    if (!kernel->launch.tool_state && context_fail(task->context, CUDA_ERROR_OUT_OF_MEMORY))
        report("the tool has no memory for kernel %s", kernel->name);
}

void kernel_run(Task *task, Seat *seat)
{
    KernelTask *kernel = (KernelTask *)task;
    if (cpu_tool.begin_launch && !visit_enter(&kernel->visit, begin_launch, task))
        return;
    report_fault(kernel->name, run_as_kernel(task->context, run_blocks, seat));
    if (cpu_tool.begin_launch && visit_leave(&kernel->visit) && kernel->launch.tool_state)
        TELL_TOOL(end_launch, &kernel->launch);
}

// Weak, since the driver does not bring the C++ library into a process.
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status)
    __attribute__((weak));

void report_fault(const char *name, Fault fault)
{
    if (!faults[fault.kind].text)
        return;
    bool is_mangled = __cxa_demangle && strncmp(name, "_Z", 2) == 0;
    char *plain = is_mangled ? __cxa_demangle(name, NULL, NULL, &(int){0}) : NULL;
    char place[32] = "";
    if (fault.has_address)
        snprintf(place, sizeof place, ", %p", fault.address);
    bool is_checkable = fault.kind == CPU_FAULT_ADDRESS || fault.kind == CPU_FAULT_MISALIGNED;
    report("kernel %s %s%s%s", plain ? plain : name, faults[fault.kind].text, place,
           is_checkable && !cpu_tool.fault ? "; heddle check finds the line" : "");
    free(plain);
}

Fault run_as_kernel(CUcontext context, void (*function)(void *), void *argument)
{
    const Fault none = {.kind = CPU_FAULT_NONE};
    Fault fault = context->error ? none : fault_guard(function, argument);
    if (!fault.kind)
        return none;
    TELL_TOOL(fault, fault);
    return context_fail(context, faults[fault.kind].error) ? fault : none;
}
