// Maps host addresses to the driver's handles. Behind one lock stands a sorted index of every
// symbol, and in front of it a small cache for each thread, which is all that a launch touches.
#include "runtime/registry.h"

#include "client/unwrap.h"

#include <pthread.h>
#include <stdatomic.h>

// Where a handle is valid: in one context, until a module is unloaded or a device is reset.
typedef struct Scope {
    unsigned long long context_id;
    unsigned generation;
} Scope;

typedef struct Symbol {
    SymbolInfo info;
    Module *module;
    struct Symbol *next;
    Scope scope; // of `resolved`
    Resolved resolved;
    void *managed; // where host code reaches a __managed__ variable
    unsigned managed_generation;
} Symbol;

struct Module {
    const void *code;
    CUlibrary library;
    bool has_complained;
    Symbol *symbols;
    Module *next;
};

static struct {
    pthread_mutex_t lock;
    Module *modules;
    size_t symbol_count;
    Symbol **index; // sorted by host address; NULL after a change
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Atomic unsigned generation = 1;
static _Atomic bool is_exiting;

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

Module *registry_add_module(const void *code)
{
    Module *module = allocate_or_complain(sizeof *module);
    if (!module)
        return NULL;
    pthread_mutex_lock(&registry.lock);
    *module = (Module){.code = code, .next = registry.modules};
    registry.modules = module;
    pthread_mutex_unlock(&registry.lock);
    return module;
}

void registry_add_symbol(Module *module, SymbolInfo info)
{
    Symbol *symbol = module ? allocate_or_complain(sizeof *symbol) : NULL;
    if (!symbol)
        return;
    pthread_mutex_lock(&registry.lock);
    *symbol = (Symbol){.info = info, .module = module, .next = module->symbols};
    module->symbols = symbol;
    registry.symbol_count++;
    drop_index();
    pthread_mutex_unlock(&registry.lock);
}

void registry_remove_module(Module *module)
{
    // Unloading waits for kernels that may never end, and destructors may yet launch more.
    if (!module || is_exiting)
        return;
    pthread_mutex_lock(&registry.lock);
    Module **link = &registry.modules;
    while (*link != module)
        link = &(*link)->next;
    *link = module->next;
    for (Symbol *symbol = module->symbols, *next; symbol; symbol = next) {
        next = symbol->next;
        free(symbol);
        registry.symbol_count--;
    }
    drop_index();
    pthread_mutex_unlock(&registry.lock);

    if (module->library) {
        registry_forget_handles();
        driver()->cuLibraryUnload(module->library);
    }
    free(module);
}

void registry_forget_handles(void)
{
    generation++;
}

// Lookup, under the lock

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

// Loading, under the lock

static void note_exit(void)
{
    is_exiting = true;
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
    // Exit handlers run last to first, so this one precedes the one that removes the module.
    atexit(note_exit);
    return cudaSuccess;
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

static Status resolve(SymbolKind kind, const void *host, Scope scope, Symbol **found)
{
    TRY(find_symbol(kind, host, found));
    Symbol *symbol = *found;
    if (same_scope(symbol->scope, scope))
        return cudaSuccess;
    CUmodule module;
    TRY(load_module(symbol, &module));
    Resolved resolved;
    CUresult result = ask_driver(module, symbol->info, &resolved);
    // The compiler registers some variables that it then optimises away.
    TRY(result == CUDA_ERROR_NOT_FOUND ? UNKNOWN_SYMBOL[kind] : (Status)result);
    symbol->resolved = resolved;
    symbol->scope = scope;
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

static bool holds(const CacheEntry *entry, SymbolKind kind, const void *host, Scope scope)
{
    return entry->host == host && entry->kind == kind && same_scope(entry->scope, scope);
}

Status registry_find(SymbolKind kind, const void *host, Resolved *resolved)
{
    Scope scope = {this_thread.context_id, generation};
    CacheEntry *entry = cache_entry(host);
    if (!holds(entry, kind, host, scope)) {
        Symbol *symbol;
        pthread_mutex_lock(&registry.lock);
        Status status = resolve(kind, host, scope, &symbol);
        if (status == cudaSuccess)
            *entry = (CacheEntry){host, kind, scope, symbol->resolved};
        pthread_mutex_unlock(&registry.lock);
        TRY(status);
    }
    *resolved = entry->resolved;
    return cudaSuccess;
}

static Status resolve_managed(Symbol *symbol, unsigned now)
{
    if (symbol->managed_generation == now)
        return cudaSuccess;
    TRY(enter_context());
    TRY(resolve(SYMBOL_VARIABLE, symbol->info.host, (Scope){this_thread.context_id, now}, &symbol));
    symbol->managed = (void *)symbol->resolved.address;
    symbol->managed_generation = now;
    return cudaSuccess;
}

Status registry_find_managed(const void *shadow, void **pointer)
{
    Scope scope = {ANY_CONTEXT, generation};
    CacheEntry *entry = cache_entry(shadow);
    if (!holds(entry, SYMBOL_VARIABLE, shadow, scope)) {
        Symbol *symbol;
        pthread_mutex_lock(&registry.lock);
        Status status = find_symbol(SYMBOL_VARIABLE, shadow, &symbol);
        if (status == cudaSuccess)
            status = resolve_managed(symbol, scope.generation);
        if (status == cudaSuccess)
            *entry = (CacheEntry){
                shadow, SYMBOL_VARIABLE, scope, {.address = address_of(symbol->managed)}};
        pthread_mutex_unlock(&registry.lock);

        static atomic_flag has_complained = ATOMIC_FLAG_INIT;
        if (status != cudaSuccess && !atomic_flag_test_and_set(&has_complained))
            complain("cannot reach a __managed__ variable: %s", cudaGetErrorString(status));
        TRY(status);
    }
    *pointer = (void *)entry->resolved.address;
    return cudaSuccess;
}

Status registry_find_kernel_handle(const void *host, CUkernel *kernel)
{
    Symbol *symbol;
    pthread_mutex_lock(&registry.lock);
    Status status = find_symbol(SYMBOL_KERNEL, host, &symbol);
    if (status == cudaSuccess)
        status = load_library(symbol->module);
    if (status == cudaSuccess)
        status = driver()->cuLibraryGetKernel(kernel, symbol->module->library, symbol->info.name);
    pthread_mutex_unlock(&registry.lock);
    return status;
}

const void *registry_host_of(CUfunction function)
{
    const void *host = NULL;
    pthread_mutex_lock(&registry.lock);
    EACH_SYMBOL (symbol)
        if (symbol->info.kind == SYMBOL_KERNEL && symbol->resolved.function == function)
            host = symbol->info.host;
    pthread_mutex_unlock(&registry.lock);
    return host;
}
