// Keeps the traces, whose number grows with the program's code and not with its run.
#include "check/check.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <xxhash.h>

static struct {
    pthread_mutex_t lock;
    Arena arena;
    Map by_identity;
    VEC(const Trace *) by_number; // less one
} traces = {.lock = PTHREAD_MUTEX_INITIALIZER};

HostStack host_stack(void)
{
    HostStack stack;
    stack.depth = backtrace(stack.frames, STACK_DEPTH);
    return stack;
}

// Unlike dladdr, this does not take the loader's lock, whose holder may be waiting for a kernel.
CodeAddress code_address(void *address)
{
    struct dl_find_object found;
    if (_dl_find_object(address, &found))
        return (CodeAddress){NULL, (uintptr_t)address};
    const struct link_map *object = found.dlfo_link_map;
    return (CodeAddress){*object->l_name ? object->l_name : "/proc/self/exe",
                         (uintptr_t)address - object->l_addr};
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

uint64_t hash_stack(const HostStack *stack)
{
    uint64_t offsets[STACK_DEPTH] = {0};
    for (int i = 0; i < stack->depth; i++)
        offsets[i] = code_address(stack->frames[i]).offset;
    return XXH3_64bits(offsets, sizeof offsets);
}

// A line of PTX is one of its kernel.
uint64_t hash_site(const char *kernel, const CpuProbeTable *table, const CpuSite *site)
{
    return hash_text(site->place.file ? table->text + site->place.file : kernel,
                     (uint64_t)site->user_place.line << 32 | site->place.line);
}

static const char *keep(const char *text)
{
    return text ? arena_printf(&traces.arena, "%s", text) : NULL;
}

static const Trace *find_or_add(Trace model)
{
    uint64_t identity[] = {model.hash, (uintptr_t)model.deed,
                           model.kernel ? hash_text(model.kernel, 0) : 0};
    HOLD(&traces.lock);
    void **slot = map_slot(&traces.arena, &traces.by_identity, identity, sizeof identity);
    if (*slot)
        return *slot;
    Trace *trace = *slot = arena_copy(&traces.arena, &model, 1, sizeof model);
    trace->kernel = keep(model.kernel);
    trace->place.file = keep(model.place.file);
    trace->user_place.file = keep(model.user_place.file);
    if (traces.by_number.count < low_bits(TRACE_BITS)) {
        VEC_PUSH(&traces.arena, &traces.by_number, trace);
        trace->number = traces.by_number.count;
    }
    return trace;
}

const Trace *trace_of_host(const char *deed, HostStack stack)
{
    return find_or_add((Trace){deed, .host_code = stack, .hash = hash_stack(&stack)});
}

const Trace *trace_of_site(const char *kernel, const CpuProbeTable *table, const CpuSite *site)
{
    static const char *const deeds[] = {[CPU_EVENT_LOAD] = "read",
                                        [CPU_EVENT_STORE] = "written",
                                        [CPU_EVENT_ATOMIC] = "atomically changed"};
    return find_or_add((Trace){deeds[site->event], kernel, place_in(table, site->place),
                               place_in(table, site->user_place),
                               .hash = hash_site(kernel, table, site)});
}

const Trace *trace_numbered(uint32_t number)
{
    HOLD(&traces.lock);
    return traces.by_number.items[number - 1];
}
