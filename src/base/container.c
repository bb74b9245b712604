// Reads and writes the code container. It allocates nothing, since the static runtime holds a copy.
#include "base/container.h"

#include "base/util.h"

#include <assert.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the records are copied as they lie");

enum { VERSION = 1, ALIGNMENT = 8, FLAG_SPECIFIC = 1 };

// The first byte starts no PTX text and no ELF file.
static const char MAGIC[8] = "\x89HEDDLE";

typedef struct Header {
    char magic[sizeof MAGIC];
    uint32_t version, image_count;
    uint64_t size;
} Header;

typedef struct Entry {
    uint16_t kind, flags;
    uint32_t target;
    uint64_t offset, size;
} Entry;

static size_t entry_offset(uint32_t index)
{
    return sizeof(Header) + index * sizeof(Entry);
}

static Entry read_entry(const char *bytes, uint32_t index)
{
    Entry entry;
    memcpy(&entry, bytes + entry_offset(index), sizeof entry);
    return entry;
}

ContainerStatus container_open(Container *container, const void *bytes, size_t available)
{
    const char *start = bytes;
    if (available < sizeof MAGIC || strncmp(start, MAGIC, sizeof MAGIC) != 0)
        return CONTAINER_FOREIGN;

    Header header;
    if (available < sizeof header)
        return CONTAINER_DAMAGED;
    memcpy(&header, start, sizeof header);
    if (header.version > VERSION)
        return CONTAINER_TOO_NEW;
    size_t contents = entry_offset(header.image_count);
    if (header.version == 0 || header.size > available || header.size < contents)
        return CONTAINER_DAMAGED;

    for (uint32_t i = 0; i < header.image_count; i++) {
        Entry entry = read_entry(start, i);
        if (entry.offset < contents || entry.offset >= header.size ||
            entry.size >= header.size - entry.offset || start[entry.offset + entry.size] != '\0')
            return CONTAINER_DAMAGED;
    }
    *container = (Container){start, header.size, header.image_count};
    return CONTAINER_OK;
}

Image container_image(const Container *container, uint32_t index)
{
    assert(index < container->image_count);
    Entry entry = read_entry(container->bytes, index);
    return (Image){.kind = entry.kind,
                   .target = entry.target,
                   .is_specific = entry.flags & FLAG_SPECIFIC,
                   .bytes = container->bytes + entry.offset,
                   .size = entry.size};
}

// Higher is better. Images that the device runs score above zero, and the others below.
static int64_t fit(Image image, uint32_t capability)
{
    bool runs = image.is_specific ? image.target == capability : image.target <= capability;
    int64_t demands = 1 + 2 * (int64_t)image.target + image.is_specific;
    return runs ? demands : -demands;
}

ContainerStatus container_pick(const Container *container, ImageKind kind, uint32_t capability,
                               Image *image)
{
    int64_t best = INT64_MIN;
    for (uint32_t i = 0; i < container->image_count; i++) {
        Image candidate = container_image(container, i);
        if (candidate.kind == kind && fit(candidate, capability) > best) {
            best = fit(candidate, capability);
            *image = candidate;
        }
    }
    return best == INT64_MIN ? CONTAINER_NO_IMAGE : CONTAINER_OK;
}

const char *container_status_text(ContainerStatus status)
{
    static const char *const texts[] = {
        [CONTAINER_OK] = "is a Heddle code container",
        [CONTAINER_FOREIGN] = "was not built by heddle-cc",
        [CONTAINER_TOO_NEW] = "was built by a newer release of Heddle",
        [CONTAINER_DAMAGED] = "is damaged or cut short",
        [CONTAINER_NO_IMAGE] = "holds no device code of the kind needed",
    };
    return texts[status];
}

static size_t padded_size(const Image *image)
{
    return align_up(image->size + 1, ALIGNMENT);
}

size_t container_size(const Image *images, uint32_t count)
{
    size_t size = entry_offset(count);
    for (uint32_t i = 0; i < count; i++)
        size += padded_size(&images[i]);
    return size;
}

void container_write(void *out, const Image *images, uint32_t count)
{
    char *start = out;
    Header header = {
        .version = VERSION, .image_count = count, .size = container_size(images, count)};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    memset(start, 0, header.size);
    memcpy(start, &header, sizeof header);

    size_t offset = entry_offset(count);
    for (uint32_t i = 0; i < count; i++) {
        const Image *image = &images[i];
        Entry entry = {.kind = image->kind,
                       .flags = image->is_specific ? FLAG_SPECIFIC : 0,
                       .target = image->target,
                       .offset = offset,
                       .size = image->size};
        memcpy(start + entry_offset(i), &entry, sizeof entry);
        memcpy(start + offset, image->bytes, image->size);
        offset += padded_size(image);
    }
}
