// Heddle's code container: what an executable embeds, and what a "cubin" or "fatbin" file holds.
//
// Every release reads what earlier ones wrote. All numbers are little-endian.
//
//     header       8 bytes of magic, u32 version, u32 image count, u64 size of the whole
//     each image   u16 kind, u16 flags, u32 target, u64 offset from the header, u64 size
//     contents     each followed by a NUL that its size leaves out, and padded to 8 bytes
//
// A reader passes over kinds that it does not know, so a new kind needs no new version.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ImageKind {
    IMAGE_PTX = 1,
    IMAGE_BITCODE = 2, // relocatable device code, which only the device linker reads
} ImageKind;

typedef struct Image {
    ImageKind kind;
    uint32_t target;   // 10 * major + minor, as in compute_80
    bool is_specific;  // runs on that very capability alone, as sm_90a does
    const char *bytes; // followed by a NUL, when read from a container
    size_t size;
} Image;

typedef enum ContainerStatus {
    CONTAINER_OK,
    CONTAINER_FOREIGN, // not a container: perhaps PTX text, or NVIDIA's machine code
    CONTAINER_TOO_NEW,
    CONTAINER_DAMAGED,
    CONTAINER_NO_IMAGE,
} ContainerStatus;

// A checked view of bytes that the caller keeps.
typedef struct Container {
    const char *bytes;
    size_t size;
    uint32_t image_count;
} Container;

// For the interfaces that give an address and no length.
#define CONTAINER_SIZE_UNKNOWN SIZE_MAX

// Needs no alignment, and reads nothing past the first byte that differs from the magic.
ContainerStatus container_open(Container *container, const void *bytes, size_t available);

Image container_image(const Container *container, uint32_t index);

// The image with the highest target that a device of this capability runs. If it runs none, the one
// with the lowest: whether that is of use is for the device to say.
ContainerStatus container_pick(const Container *container, ImageKind kind, uint32_t capability,
                               Image *image);

// Completes a sentence whose subject is the input: "is damaged".
const char *container_status_text(ContainerStatus status);

size_t container_size(const Image *images, uint32_t count);

// `out` has room for container_size() bytes.
void container_write(void *out, const Image *images, uint32_t count);
