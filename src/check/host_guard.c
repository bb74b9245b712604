// Catches host code that uses device memory. The pages carry a protection key, which a thread holds
// only while it is in the driver; the device's own threads inherit it there. Where the processor
// has no such keys, nothing is caught.
#include "check/check.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

// Each guarded buffer takes two of a process's 65,530 mappings.
enum { MAX_GUARDED = 8192 };

static int key = -1;
static atomic_uint guarded_count;
static struct sigaction earlier_action;

int host_guard_open(void)
{
    if (key < 0)
        return 0;
    int rights = pkey_get(key);
    pkey_set(key, 0);
    return rights;
}

void host_guard_restore(int rights)
{
    if (key >= 0)
        pkey_set(key, rights);
}

// The gaps between allocations are wider than a page.
static bool set_key(uint64_t start, uint64_t size, int new_key)
{
    uint64_t first = start & -(uint64_t)getpagesize();
    return !pkey_mprotect((void *)first, start + size - first, PROT_READ | PROT_WRITE, new_key);
}

void host_guard_place(Buffer *buffer)
{
    MemoryKind kind = buffer->kind;
    if (key >= 0 && kind <= MEMORY_GRAPH && guarded_count < MAX_GUARDED &&
        set_key(buffer->start, buffer->size, key)) {
        buffer->is_guarded = true;
        guarded_count++;
    }
}

void host_guard_lift(Buffer *buffer)
{
    if (atomic_exchange(&buffer->is_guarded, false)) {
        set_key(buffer->start, buffer->size, 0);
        guarded_count--;
    }
}

// The frame after the one that returns from a signal holds no return address, but the faulting
// instruction's own.
static HostStack stack_of_fault(void)
{
    HostStack stack = host_stack();
    struct sigaction action;
    sigaction(SIGSEGV, NULL, &action);
    for (int i = 1; i < stack.depth; i++)
        if ((uintptr_t)stack.frames[i - 1] == (uintptr_t)action.sa_restorer)
            stack.frames[i] = (char *)stack.frames[i] + 1;
    return stack;
}

static void report_use(uint64_t address)
{
    Buffer *buffer = buffer_nearest(address);
    report_finding(NULL, &(Report){FINDING_DEVICE_POINTER,
                                   "host code uses device memory, which crashes with a GPU",
                                   .traces = {trace_of_host("used", stack_of_fault())},
                                   .buffer = buffer, .has_address = true, .address = address});
    if (buffer)
        host_guard_lift(buffer);
    buffer_release(buffer);
}

// The fault comes from the program's own code, which holds none of our locks. It then goes on.
static void on_fault(int number, siginfo_t *info, void *machine)
{
    if (info->si_code == SEGV_PKUERR && (int)info->si_pkey == key) {
        if (is_checked_process())
            report_use((uintptr_t)info->si_addr);
        set_key((uintptr_t)info->si_addr, 1, 0);
    } else if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (earlier_action.sa_flags & SA_SIGINFO) {
        earlier_action.sa_sigaction(number, info, machine);
    } else {
        earlier_action.sa_handler(number);
    }
}

void host_guard_prepare(void)
{
    key = pkey_alloc(0, 0);
}

void host_guard_start(void)
{
    if (key < 0)
        return;
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &earlier_action);
    pkey_set(key, PKEY_DISABLE_ACCESS);
}
