// Loads from and stores to surfaces, and what kernels may ask about any image.
#include "cpu/machine/fault.h"
#include "cpu/texture/image.h"

#include <string.h>

// NULL for an access that is to be dropped. Moves `in` past the layer and the coordinates.
static char *locate(const Image *image, ImageRequest request, const CpuLanes **in, unsigned lane)
{
    const ImageLevel *level = image->levels;
    int64_t element = image->channel_count * image->channel_bytes;
    bool counts_elements =
        request.action == IMAGE_STORE_FORMATTED || request.action == IMAGE_LOCATE_ELEMENT;
    int64_t size = counts_elements ? element : request.value_count * request.value_bytes;
    int64_t at[3] = {0}, last[3] = {level->size[0] * element / size * size - size,
                                    level->size[1] - 1, level->size[2] - 1};
    if (request.has_layer)
        at[2] = (uint32_t)(*(*in)++)[lane];
    for (unsigned i = 0; i < request.coordinate_count; i++)
        at[i] = (int32_t)(*(*in)++)[lane];
    if (counts_elements)
        at[0] *= element;
    if (at[0] % size)
        fault_raise((Fault){.kind = CPU_FAULT_MISALIGNED});
    for (int i = 0; i < 3; i++) {
        if (at[i] >= 0 && at[i] <= last[i])
            continue;
        if (request.detail == IMAGE_TRAP)
            fault_raise((Fault){.kind = CPU_FAULT_ADDRESS});
        if (request.detail == IMAGE_ZERO || last[i] < 0)
            return NULL;
        at[i] = at[i] < 0 ? 0 : last[i];
    }
    return level->start + at[0] + at[1] * level->row_pitch + at[2] * level->slice_pitch;
}

void surface_access(const Image *image, ImageRequest request, LaneMask lanes, CpuLanes *out,
                    const CpuLanes *in)
{
    if (!image->is_surface || !image->level_count)
        fault_raise((Fault){.kind = CPU_FAULT_ADDRESS});
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = __builtin_ctz(lanes), bytes = request.value_bytes;
        const CpuLanes *values = in;
        char *address = locate(image, request, &values, lane);
        Texel texel = {0};
        if (request.action >= IMAGE_LOCATE_BYTES) {
            out[0][lane] = (uintptr_t)address;
            continue;
        }
        for (unsigned i = 0; i < request.value_count; i++) {
            if (request.action == IMAGE_LOAD)
                out[i][lane] = 0;
            if (request.action == IMAGE_STORE_FORMATTED)
                texel.bits[i] = values[i][lane];
            else if (address && request.action == IMAGE_LOAD)
                memcpy(&out[i][lane], address + i * bytes, bytes);
            else if (address)
                memcpy(address + i * bytes, &values[i][lane], bytes);
        }
        if (address && request.action == IMAGE_STORE_FORMATTED)
            texel_write(image, address, texel);
    }
}

static uint32_t answer(const Image *image, ImageQuery query, uint32_t level)
{
    const CUDA_TEXTURE_DESC *sampling = &image->sampling;
    switch (query) {
    case IMAGE_WIDTH:
    case IMAGE_HEIGHT:
    case IMAGE_DEPTH: return level < image->level_count ? image->levels[level].size[query] : 0;
    case IMAGE_LAYER_COUNT: return image->levels->size[2];
    case IMAGE_LEVEL_COUNT: return image->level_count;
    case IMAGE_SAMPLE_COUNT:
    case IMAGE_MEMORY_LAYOUT: return 1; // rows, one after another
    case IMAGE_IS_NORMALIZED: return !!(sampling->flags & CU_TRSF_NORMALIZED_COORDINATES);
    case IMAGE_FILTER_MODE: return sampling->filterMode;
    case IMAGE_IS_TEXTURE: return !image->is_surface;
    case IMAGE_IS_SURFACE: return image->is_surface;
    }
    return 0;
}

void image_query(const Image *image, ImageRequest request, LaneMask lanes, CpuLanes *out,
                 const CpuLanes *in)
{
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = __builtin_ctz(lanes);
        out[0][lane] = answer(image, request.detail, request.has_level ? in[0][lane] : 0);
    }
}
