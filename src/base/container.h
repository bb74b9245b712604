// Heddle's code container: what an executable embeds, and what a "cubin" or "fatbin" file holds.
// Every release reads what earlier ones wrote: docs/formats.md has the layout.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ImageKind {
    IMAGE_PTX = 1,
    // Only the device linker reads these.
    IMAGE_BITCODE = 2,         // relocatable code, for the release and the LLVM that wrote it
    IMAGE_RELOCATABLE_PTX = 3, // the same code, for any other
    IMAGE_WRITER = 4,          // names that release and that LLVM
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
