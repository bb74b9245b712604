// Maps host addresses to the driver's handles. Behind one lock stands a sorted index of every
// symbol, and in front of it a small cache for each thread, which is all that a launch touches.
//
// Code is registered and removed under the dynamic loader's lock, which a driver may want. So the
// registry's lock is never held across a call of the driver.
#include "runtime/registry.h"

#include "client/unwrap.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

// Where a handle is valid: in one context, until a module is unloaded or a device is reset.
typedef struct Scope {
    unsigned long long context_id;
    unsigned generation;
} Scope;

// The function to which a kernel was last resolved in a context.
typedef struct Instance {
    CUcontext context;
    CUfunction function;
    struct Instance *next;
} Instance;

typedef struct Symbol {
    SymbolInfo info;
    Module *module;
    struct Symbol *next;

    // Under the module's lock.
    Scope scope;
    Resolved resolved;

    // For searches, which hold only the registry's.
    Instance *instances;
    void *_Atomic managed; // where host code reaches a __managed__ variable
    atomic_uint managed_generation;
} Symbol;

struct Module {
    const void *code;
    Symbol *symbols;
    Module *next;
    atomic_uint references; // one while it is registered, and one for each borrowed symbol

    pthread_mutex_t lock; // for loading, and for the following
    CUlibrary library;
    bool has_complained;
};

static struct {
    pthread_mutex_t lock;
    Module *modules;
    size_t symbol_count;
    Symbol **index; // sorted by host address; NULL after a change
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Atomic unsigned generation = 1;
static _Atomic bool is_exiting;

// The C++ ABI's form of atexit, whose handlers run at exit or when their owner is finalised.
int __cxa_atexit(void (*handler)(void *), void *argument, void *owner);
void __cxa_finalize(void *owner);

static const Status UNKNOWN_SYMBOL[] = {
    [SYMBOL_KERNEL] = cudaErrorInvalidDeviceFunction,
    [SYMBOL_VARIABLE] = cudaErrorInvalidSymbol,
    [SYMBOL_TEXTURE] = cudaErrorInvalidTexture,
    [SYMBOL_SURFACE] = cudaErrorInvalidSurface,
};

// Registration

static void drop_index(void)
{
    free(registry.index);
    registry.index = NULL;
}

// Registration cannot report an error, so the calls that miss what it lost do.
static _Atomic bool has_lost_symbols;

static void *allocate_or_complain(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory && !atomic_exchange(&has_lost_symbols, true))
        complain("out of memory while registering device code");
    return memory;
}

static void lock_registry(void)
{
    pthread_mutex_lock(&registry.lock);
}

static void unlock_registry(void)
{
    pthread_mutex_unlock(&registry.lock);
}

// The child of a fork cannot use CUDA, but it removes modules when it exits.
static void prepare_for_forks(void)
{
    pthread_atfork(lock_registry, unlock_registry, unlock_registry);
}

Module *registry_add_module(const void *code)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    Module *module = allocate_or_complain(sizeof *module);
    if (!module)
        return NULL;
    lock_registry();
    *module = (Module){
        .code = code, .next = registry.modules, .references = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
    registry.modules = module;
    unlock_registry();
    return module;
}

void registry_add_symbol(Module *module, SymbolInfo info)
{
    Symbol *symbol = module ? allocate_or_complain(sizeof *symbol) : NULL;
    if (!symbol)
        return;
    lock_registry();
    *symbol = (Symbol){.info = info, .module = module, .next = module->symbols};
    module->symbols = symbol;
    registry.symbol_count++;
    drop_index();
    unlock_registry();
}

static void release_module(Module *module)
{
    if (--module->references)
        return;
    __cxa_finalize(module);
    if (module->library) {
        registry_forget_handles();
        driver()->cuLibraryUnload(module->library);
    }
    for (Symbol *symbol; (symbol = module->symbols); free(symbol)) {
        module->symbols = symbol->next;
        for (Instance *instance; (instance = symbol->instances); free(instance))
            symbol->instances = instance->next;
    }
    free(module);
}

void registry_remove_module(Module *module, void (*forget_texture)(const void *host))
{
    // Unloading waits for kernels that may never end, and other threads may yet launch more.
    if (!module || is_exiting)
        return;
    for (const Symbol *symbol = module->symbols; symbol; symbol = symbol->next)
        if (symbol->info.kind == SYMBOL_TEXTURE)
            forget_texture(symbol->info.host);

    lock_registry();
    Module **link = &registry.modules;
    while (*link != module)
        link = &(*link)->next;
    *link = module->next;
    for (const Symbol *symbol = module->symbols; symbol; symbol = symbol->next)
        registry.symbol_count--;
    drop_index();
    unlock_registry();
    release_module(module);
}

void registry_forget_handles(void)
{
    generation++;
}

// Lookup, under the registry's lock

// NOLINTBEGIN(bugprone-macro-parentheses): `symbol` is a declarator
#define EACH_SYMBOL(symbol)                                                \
    for (Module *owner_ = registry.modules; owner_; owner_ = owner_->next) \
        for (Symbol *symbol = owner_->symbols; symbol; symbol = symbol->next)
// NOLINTEND(bugprone-macro-parentheses)

static int compare_symbols(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)(*(Symbol *const *)a)->info.host;
    uintptr_t right = (uintptr_t)(*(Symbol *const *)b)->info.host;
    return (left > right) - (left < right);
}

static Status build_index(void)
{
    registry.index = calloc(registry.symbol_count + 1, sizeof *registry.index);
    if (!registry.index)
        return cudaErrorMemoryAllocation;
    size_t count = 0;
    EACH_SYMBOL (symbol)
        registry.index[count++] = symbol;
    qsort(registry.index, count, sizeof *registry.index, compare_symbols);
    return cudaSuccess;
}

// Host code names a __managed__ variable by where it really is.
static Symbol *find_by_managed_address(const void *pointer)
{
    EACH_SYMBOL (symbol)
        if (pointer && symbol->managed == pointer)
            return symbol;
    return NULL;
}

static Status find_symbol(SymbolKind kind, const void *host, Symbol **symbol)
{
    if (!registry.index)
        TRY(build_index());
    const Symbol *key = &(Symbol){.info.host = host};
    Symbol **found = bsearch(&key, registry.index, registry.symbol_count, sizeof *registry.index,
                             compare_symbols);
    *symbol = found ? *found : kind == SYMBOL_VARIABLE ? find_by_managed_address(host) : NULL;
    if (!*symbol && has_lost_symbols)
        return cudaErrorMemoryAllocation;
    return *symbol && (*symbol)->info.kind == kind ? cudaSuccess : UNKNOWN_SYMBOL[kind];
}

// The symbol lasts until its module is released, even if another thread calls exit() meanwhile.
static Status borrow_symbol(SymbolKind kind, const void *host, Symbol **symbol)
{
    lock_registry();
    Status status = find_symbol(kind, host, symbol);
    if (status == cudaSuccess)
        (*symbol)->module->references++;
    unlock_registry();
    return status;
}

// Loading, under the module's lock

static void note_exit(void *module)
{
    if (((Module *)module)->references) // otherwise release_module is dropping this handler
        is_exiting = true;
}

// The handler that removes a module runs in exit() and in dlclose() alike. This one tells them
// apart: as the later it runs first, and since no library owns it, dlclose() passes it over.
static Status watch_for_exit(Module *module)
{
    return __cxa_atexit(note_exit, module, module) ? cudaErrorMemoryAllocation : cudaSuccess;
}

static Status load_library(Module *module)
{
    if (module->library)
        return cudaSuccess;
    Code code = {module->code, CONTAINER_SIZE_UNKNOWN};
    TRY(unwrap_code(driver(), &code));
    if (code.bytes == module->code) {
        complain("device code that nvcc built is not supported; rebuild it with heddle-cc");
        return cudaErrorInvalidKernelImage;
    }
    CUlibrary library;
    TRY(driver()->cuLibraryLoadData(&library, code.bytes, NULL, NULL, 0, NULL, NULL, 0));
    module->library = library;
    return watch_for_exit(module);
}

static Status load_module(Symbol *symbol, CUmodule *loaded)
{
    Module *module = symbol->module;
    Status status = load_library(module);
    if (status == cudaSuccess)
        status = driver()->cuLibraryGetModule(loaded, module->library);
    // Few programs check a launch, and then every kernel of the file would do nothing in silence.
    bool blames_code = status == cudaErrorInvalidPtx || status == cudaErrorUnsupportedPtxVersion ||
                       status == cudaErrorNoKernelImageForDevice ||
                       status == cudaErrorJitCompilerNotFound;
    if (blames_code && !module->has_complained) {
        complain("cannot load the device code of %s: %s", symbol->info.name,
                 cudaGetErrorString(status));
        module->has_complained = true;
    }
    return status;
}

static CUresult ask_driver(CUmodule module, SymbolInfo info, Resolved *resolved)
{
    *resolved = (Resolved){.reads_normalized = info.reads_normalized};
    switch (info.kind) {
    case SYMBOL_KERNEL:
        return driver()->cuModuleGetFunction(&resolved->function, module, info.name);
    case SYMBOL_VARIABLE:
        return driver()->cuModuleGetGlobal(&resolved->address, &resolved->size, module, info.name);
    case SYMBOL_TEXTURE: return driver()->cuModuleGetTexRef(&resolved->texture, module, info.name);
    case SYMBOL_SURFACE: return driver()->cuModuleGetSurfRef(&resolved->surface, module, info.name);
    }
    return CUDA_ERROR_UNKNOWN;
}

static bool same_scope(Scope a, Scope b)
{
    return a.context_id == b.context_id && a.generation == b.generation;
}

static Status note_instance(Symbol *kernel, CUfunction function)
{
    CUcontext context = current_context();
    lock_registry();
    Instance **link = &kernel->instances;
    while (*link && (*link)->context != context)
        link = &(*link)->next;
    Instance *instance = *link ? *link : (*link = calloc(1, sizeof **link));
    if (instance)
        *instance = (Instance){context, function, instance->next};
    unlock_registry();
    return instance ? cudaSuccess : cudaErrorMemoryAllocation;
}

static Status bring_into_scope(Symbol *symbol, Scope scope)
{
    if (same_scope(symbol->scope, scope))
        return cudaSuccess;
    CUmodule module;
    TRY(load_module(symbol, &module));
    Resolved resolved;
    CUresult result = ask_driver(module, symbol->info, &resolved);
    // The compiler registers some variables that it then optimises away.
    TRY(result == CUDA_ERROR_NOT_FOUND ? UNKNOWN_SYMBOL[symbol->info.kind] : (Status)result);
    // Again at a symbol's first use, since a handler from before main() runs too late.
    if (!symbol->scope.generation)
        TRY(watch_for_exit(symbol->module));
    if (symbol->info.kind == SYMBOL_KERNEL)
        TRY(note_instance(symbol, resolved.function));
    symbol->resolved = resolved;
    symbol->scope = scope;
    return cudaSuccess;
}

static Status resolve(Symbol *symbol, Scope scope, Resolved *resolved)
{
    pthread_mutex_lock(&symbol->module->lock);
    Status status = bring_into_scope(symbol, scope);
    *resolved = symbol->resolved;
    pthread_mutex_unlock(&symbol->module->lock);
    return status;
}

static Status resolve_managed(Symbol *symbol, Scope scope, Resolved *resolved)
{
    if (symbol->managed_generation != scope.generation) {
        TRY(enter_context());
        TRY(resolve(symbol, (Scope){this_thread.context_id, scope.generation}, resolved));
        symbol->managed = (void *)resolved->address;
        symbol->managed_generation = scope.generation;
    }
    *resolved = (Resolved){.address = address_of(symbol->managed)};
    return cudaSuccess;
}

// The thread's cache

typedef struct CacheEntry {
    const void *host;
    SymbolKind kind;
    Scope scope;
    Resolved resolved;
} CacheEntry;

enum { CACHE_BITS = 5 };

// A managed variable has one address in every context.
static const unsigned long long ANY_CONTEXT = ~0ull;

static CacheEntry *cache_entry(const void *host)
{
    static _Thread_local CacheEntry cache[1 << CACHE_BITS];
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return &cache[(uintptr_t)host * golden_ratio >> (64 - CACHE_BITS)];
}

static Status find_in_scope(SymbolKind kind, const void *host, Scope scope, Resolved *resolved)
{
    CacheEntry *entry = cache_entry(host);
    if (entry->host != host || entry->kind != kind || !same_scope(entry->scope, scope)) {
        Symbol *symbol;
        TRY(borrow_symbol(kind, host, &symbol));
        Status status =
            (scope.context_id == ANY_CONTEXT ? resolve_managed : resolve)(symbol, scope, resolved);
        release_module(symbol->module);
        TRY(status);
        *entry = (CacheEntry){host, kind, scope, *resolved};
    }
    *resolved = entry->resolved;
    return cudaSuccess;
}

Status registry_find(SymbolKind kind, const void *host, Resolved *resolved)
{
    return find_in_scope(kind, host, (Scope){this_thread.context_id, generation}, resolved);
}

Status registry_find_managed(const void *shadow, void **pointer)
{
    static atomic_flag has_complained = ATOMIC_FLAG_INIT;
    Resolved variable;
    Status status =
        find_in_scope(SYMBOL_VARIABLE, shadow, (Scope){ANY_CONTEXT, generation}, &variable);
    if (status == cudaSuccess)
        *pointer = (void *)variable.address;
    else if (!atomic_flag_test_and_set(&has_complained))
        complain("cannot reach a __managed__ variable: %s", cudaGetErrorString(status));
    return status;
}

Status registry_find_kernel_handle(const void *host, CUkernel *kernel)
{
    Symbol *symbol;
    TRY(borrow_symbol(SYMBOL_KERNEL, host, &symbol));
    Module *module = symbol->module;
    pthread_mutex_lock(&module->lock);
    Status status = load_library(module);
    if (status == cudaSuccess)
        status = driver()->cuLibraryGetKernel(kernel, module->library, symbol->info.name);
    pthread_mutex_unlock(&module->lock);
    release_module(module);
    return status;
}

const void *registry_host_of(CUfunction function)
{
    // The handle of a context that has ended may by now be another kernel's.
    const char *name;
    if (driver()->cuFuncGetName(&name, function) != CUDA_SUCCESS)
        return NULL;
    const void *host = NULL;
    lock_registry();
    EACH_SYMBOL (symbol)
        for (const Instance *instance = symbol->instances; instance; instance = instance->next)
            if (instance->function == function && strcmp(symbol->info.name, name) == 0)
                host = symbol->info.host;
    unlock_registry();
    return host;
}
