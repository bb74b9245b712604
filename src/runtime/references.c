// Texture and surface references: the variables at file scope that CUDA 12 dropped.
//
// A program sets a texture's modes by assigning to its members, before or after binding it. So the
// bound ones are remembered, and each launch passes on what has changed since.
#include "runtime/references.h"

#include "runtime/registry.h"
#include "runtime/textures.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

typedef struct Binding {
    const struct textureReference *reference;
    CUcontext context;
    unsigned long long context_id; // which a reset changes
    Element element;
    size_t offset;                   // from the aligned address that was really bound
    struct textureReference applied; // as the driver knows it
    struct Binding *next;
} Binding;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Binding *bindings;
static _Atomic bool any_was_bound;

// The link to the reference's binding in the thread's context, even from before a reset; or the
// list's last link.
static Binding **find_binding(const struct textureReference *reference)
{
    Binding **link = &bindings;
    CUcontext context = current_context();
    while (*link && ((*link)->reference != reference || (*link)->context != context))
        link = &(*link)->next;
    return link;
}

static Status apply_modes(const struct textureReference *modes, Resolved target, Element element)
{
    struct cudaTextureDesc sampling = {
        .filterMode = modes->filterMode,
        .readMode = target.reads_normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
        .sRGB = modes->sRGB,
        .normalizedCoords = modes->normalized,
        .disableTrilinearOptimization = modes->disableTrilinearOptimization,
    };
    CUDA_TEXTURE_DESC described;
    TRY(describe_sampling(&sampling, element, &described));
    CUtexref texture = target.texture;
    TRY(driver()->cuTexRefSetFlags(texture, described.flags));
    TRY(driver()->cuTexRefSetFilterMode(texture, described.filterMode));
    for (int axis = 0; axis < 3; axis++)
        TRY(driver()->cuTexRefSetAddressMode(texture, axis,
                                             (CUaddress_mode)modes->addressMode[axis]));
    TRY(driver()->cuTexRefSetMaxAnisotropy(texture, modes->maxAnisotropy));
    TRY(driver()->cuTexRefSetMipmapFilterMode(texture, (CUfilter_mode)modes->mipmapFilterMode));
    TRY(driver()->cuTexRefSetMipmapLevelBias(texture, modes->mipmapLevelBias));
    return driver()->cuTexRefSetMipmapLevelClamp(texture, modes->minMipmapLevelClamp,
                                                 modes->maxMipmapLevelClamp);
}

static Status refresh(Binding *binding)
{
    if (binding->context_id != this_thread.context_id)
        return cudaSuccess;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): any changed bit is a change
    if (memcmp(binding->reference, &binding->applied, sizeof binding->applied) == 0)
        return cudaSuccess;
    Resolved target;
    TRY(registry_find(SYMBOL_TEXTURE, binding->reference, &target));
    TRY(apply_modes(binding->reference, target, binding->element));
    binding->applied = *binding->reference;
    return cudaSuccess;
}

Status refresh_texture_references(void)
{
    if (!atomic_load_explicit(&any_was_bound, memory_order_relaxed))
        return cudaSuccess;
    Status status = cudaSuccess;
    pthread_mutex_lock(&lock);
    for (Binding *binding = bindings; binding && status == cudaSuccess; binding = binding->next)
        status = refresh(binding);
    pthread_mutex_unlock(&lock);
    return status;
}

void forget_texture_reference(const void *reference)
{
    // In the child of a fork, the lock may be held for ever.
    if (!any_was_bound || start_driver() != cudaSuccess)
        return;
    pthread_mutex_lock(&lock);
    for (Binding **link = &bindings, *binding; (binding = *link);) {
        if (binding->reference == reference) {
            *link = binding->next;
            free(binding);
        } else {
            link = &binding->next;
        }
    }
    pthread_mutex_unlock(&lock);
}

// The steps before and after the driver's call that binds the memory.

static Status begin_binding(const struct textureReference *reference,
                            const struct cudaChannelFormatDesc *format, Binding *binding,
                            CUtexref *texture)
{
    Resolved target;
    TRY(registry_find(SYMBOL_TEXTURE, reference, &target));
    *texture = target.texture;
    *binding =
        (Binding){reference, current_context(), this_thread.context_id, .applied = *reference};
    TRY(element_from_channels(format, &binding->element));
    TRY(driver()->cuTexRefSetFormat(*texture, binding->element.format, binding->element.channels));
    return apply_modes(reference, target, binding->element);
}

static Status finish_binding(Binding binding, size_t *offset)
{
    if (offset)
        *offset = binding.offset;
    else
        REQUIRE(binding.offset == 0); // the kernel could not allow for it
    pthread_mutex_lock(&lock);
    Binding **link = find_binding(binding.reference);
    if (!*link)
        *link = calloc(1, sizeof **link);
    Status status = *link ? cudaSuccess : cudaErrorMemoryAllocation;
    if (*link) {
        binding.next = (*link)->next;
        **link = binding;
        any_was_bound = true;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

Status rt_cudaBindTexture(size_t *offset, const struct textureReference *reference,
                          const void *pointer, const struct cudaChannelFormatDesc *format,
                          size_t bytes)
{
    Binding binding;
    CUtexref texture;
    TRY(begin_binding(reference, format, &binding, &texture));
    // The default size stands for the rest of the allocation.
    CUdeviceptr address = address_of(pointer), base;
    size_t allocated;
    if (bytes == UINT_MAX &&
        driver()->cuMemGetAddressRange(&base, &allocated, address) == CUDA_SUCCESS)
        bytes = base + allocated - address;
    TRY(driver()->cuTexRefSetAddress(&binding.offset, texture, address, bytes));
    return finish_binding(binding, offset);
}

Status rt_cudaBindTexture2D(size_t *offset, const struct textureReference *reference,
                            const void *pointer, const struct cudaChannelFormatDesc *format,
                            size_t width, size_t height, size_t pitch)
{
    Binding binding;
    CUtexref texture;
    TRY(begin_binding(reference, format, &binding, &texture));
    int device, alignment;
    TRY(rt_cudaGetDevice(&device));
    TRY(driver()->cuDeviceGetAttribute(&alignment, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, device));
    binding.offset = address_of(pointer) % alignment;
    size_t element_size = (size_t)format->x / 8 * binding.element.channels;
    CUDA_ARRAY_DESCRIPTOR shape = {width + binding.offset / element_size, height,
                                   binding.element.format, binding.element.channels};
    TRY(driver()->cuTexRefSetAddress2D(texture, &shape, address_of(pointer) - binding.offset,
                                       pitch));
    return finish_binding(binding, offset);
}

Status rt_cudaBindTextureToArray(const struct textureReference *reference, cudaArray_const_t array,
                                 const struct cudaChannelFormatDesc *format)
{
    Binding binding;
    CUtexref texture;
    TRY(begin_binding(reference, format, &binding, &texture));
    TRY(driver()->cuTexRefSetArray(texture, (CUarray)array, CU_TRSA_OVERRIDE_FORMAT));
    return finish_binding(binding, NULL);
}

Status rt_cudaBindTextureToMipmappedArray(const struct textureReference *reference,
                                          cudaMipmappedArray_const_t mipmap,
                                          const struct cudaChannelFormatDesc *format)
{
    Binding binding;
    CUtexref texture;
    TRY(begin_binding(reference, format, &binding, &texture));
    TRY(driver()->cuTexRefSetMipmappedArray(texture, (CUmipmappedArray)mipmap,
                                            CU_TRSA_OVERRIDE_FORMAT));
    return finish_binding(binding, NULL);
}

// Fetching from an unbound texture is undefined, so the driver need not hear of this.
Status rt_cudaUnbindTexture(const struct textureReference *reference)
{
    Resolved target;
    TRY(registry_find(SYMBOL_TEXTURE, reference, &target));
    pthread_mutex_lock(&lock);
    Binding **link = find_binding(reference), *binding = *link;
    if (binding)
        *link = binding->next;
    pthread_mutex_unlock(&lock);
    free(binding);
    return cudaSuccess;
}

Status rt_cudaGetTextureAlignmentOffset(size_t *offset, const struct textureReference *reference)
{
    REQUIRE(offset);
    pthread_mutex_lock(&lock);
    Binding *binding = *find_binding(reference);
    bool is_bound = binding && binding->context_id == this_thread.context_id;
    if (is_bound)
        *offset = binding->offset;
    pthread_mutex_unlock(&lock);
    return is_bound ? cudaSuccess : cudaErrorInvalidTextureBinding;
}

Status rt_cudaGetTextureReference(const struct textureReference **reference, const void *symbol)
{
    REQUIRE(reference);
    Resolved target;
    TRY(registry_find(SYMBOL_TEXTURE, symbol, &target));
    *reference = symbol;
    return cudaSuccess;
}

Status rt_cudaBindSurfaceToArray(const struct surfaceReference *reference, cudaArray_const_t array,
                                 const struct cudaChannelFormatDesc *format)
{
    Resolved target;
    Element element;
    TRY(registry_find(SYMBOL_SURFACE, reference, &target));
    TRY(element_from_channels(format, &element));
    return driver()->cuSurfRefSetArray(target.surface, (CUarray)array, 0);
}

Status rt_cudaGetSurfaceReference(const struct surfaceReference **reference, const void *symbol)
{
    REQUIRE(reference);
    Resolved target;
    TRY(registry_find(SYMBOL_SURFACE, symbol, &target));
    *reference = symbol;
    return cudaSuccess;
}
