// The few calls of oneDNN that a convolution takes. They are declared here, so that one build
// serves release 2 or 3 and needs neither.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DNNL_CPU = 1,
    DNNL_IN_ORDER = 1,
    DNNL_F32 = 3,
    DNNL_ANY_FORMAT = 1,
    DNNL_DIRECT = 1,
    DNNL_TRAINING = 64,
    DNNL_USER_SCRATCHPAD = 1,
    DNNL_QUERY_ARGUMENT = 255,
    DNNL_RUNTIME_SEQUENTIAL = 1,
    DNNL_RUNTIME_OPENMP = 2,
    DNNL_MOST_DIMENSIONS = 12,

    ARG_SRC = 1,
    ARG_DST = 17,
    ARG_WEIGHTS = 33,
    ARG_SCRATCHPAD = 80,
    ARG_DIFF = 128, // added to one of the first three
};

typedef int64_t Dims[DNNL_MOST_DIMENSIONS];

typedef struct {
    int major, minor, patch;
    const char *hash;
    unsigned cpu_runtime;
} Version;

typedef struct {
    int name;
    void *memory;
} Argument;

// Each returns zero on success, unless it returns something else.
#define COMMON_CALLS(CALL)                                                                        \
    CALL(int, engine_create, void **, int, size_t)                                                \
    CALL(int, stream_create, void **, void *, unsigned)                                           \
    CALL(int, stream_destroy, void *)                                                             \
    CALL(int, memory_create, void **, const void *, void *, void *)                               \
    CALL(int, memory_destroy, void *)                                                             \
    CALL(int, memory_desc_equal, const void *, const void *)                                      \
    CALL(size_t, memory_desc_get_size, const void *)                                              \
    CALL(int, primitive_attr_create, void **)                                                     \
    CALL(int, primitive_attr_set_scratchpad_mode, void *, int)                                    \
    CALL(int, reorder_primitive_desc_create, void **, const void *, void *, const void *, void *, \
         void *)                                                                                  \
    CALL(const void *, primitive_desc_query_md, void *, int, int)                                 \
    CALL(int, primitive_desc_destroy, void *)                                                     \
    CALL(int, primitive_create, void **, void *)                                                  \
    CALL(int, primitive_destroy, void *)                                                          \
    CALL(int, primitive_execute, void *, void *, int, const Argument *)

// The steps, the dilations, and the padding before and after.
#define GEOMETRY const Dims, const Dims, const Dims, const Dims

#define CALLS_OF_2(CALL)                                                                           \
    CALL(int, memory_desc_init_by_strides, void *, int, const Dims, int, const Dims)               \
    CALL(int, memory_desc_init_by_tag, void *, int, const Dims, int, int)                          \
    CALL(int, dilated_convolution_forward_desc_init, void *, int, int, void *, void *, void *,     \
         void *, GEOMETRY)                                                                         \
    CALL(int, dilated_convolution_backward_data_desc_init, void *, int, void *, void *, void *,    \
         GEOMETRY)                                                                                 \
    CALL(int, dilated_convolution_backward_weights_desc_init, void *, int, void *, void *, void *, \
         void *, GEOMETRY)                                                                         \
    CALL(int, primitive_desc_create, void **, void *, void *, void *, void *)

#define CALLS_OF_3(CALL)                                                                        \
    CALL(int, memory_desc_create_with_strides, void **, int, const Dims, int, const Dims)       \
    CALL(int, memory_desc_create_with_tag, void **, int, const Dims, int, int)                  \
    CALL(int, memory_desc_destroy, void *)                                                      \
    CALL(int, convolution_forward_primitive_desc_create, void **, void *, int, int, void *,     \
         void *, void *, void *, GEOMETRY, void *)                                              \
    CALL(int, convolution_backward_data_primitive_desc_create, void **, void *, int, void *,    \
         void *, void *, GEOMETRY, void *, void *)                                              \
    CALL(int, convolution_backward_weights_primitive_desc_create, void **, void *, int, void *, \
         void *, void *, void *, GEOMETRY, void *, void *)

// Release 2 has the caller allocate its descriptions. These sizes hold them with room to spare.
enum { LAYOUT_BYTES_OF_2 = 1024, OPERATION_BYTES_OF_2 = 8192 };

typedef struct {
#define DECLARE(Result, name, ...) Result (*name)(__VA_ARGS__);
    COMMON_CALLS(DECLARE)
    CALLS_OF_2(DECLARE)
    CALLS_OF_3(DECLARE)
    int (*get_threads)(void); // this and the next only with OpenMP
    void (*set_threads)(int);
    int release;
    void *engine, *attributes;
} Dnnl;

extern Dnnl dnnl;

// Fills `dnnl` when it is first called. False if there is no usable library.
bool dnnl_load(void);
