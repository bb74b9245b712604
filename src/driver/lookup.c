// cuGetProcAddress: finds the form of a function that a given CUDA version declares.
#include "base/util.h"
#include "driver/driver.h"

#include <limits.h>
#include <string.h>

#define CU_CALL(name, version, ...)
#define CU_QUEUED(name, version, ...) extern __typeof__(name##version) name##version##_ptsz;
#define CU_BLOCKING(name, version, ...) extern __typeof__(name##version) name##version##_ptds;
#include <heddle/driver/functions.def>

#define CU_VARIANT(name, version, ...)
#define CU_QUEUED_VARIANT(name, version, ...) \
    extern __typeof__(__##name##version) name##version##_ptsz;
#include <heddle/driver/variants.def>

typedef struct Form {
    const char *name;
    int first, end; // the versions that it serves
    void *legacy, *per_thread;
} Form;

// The first match wins, so the variants come before the forms that serve every other version.
static const Form FORMS[] = {
#define CU_VARIANT(name, version, first, end, ...) \
    {#name, first, end, __##name##version, __##name##version},
#define CU_QUEUED_VARIANT(name, version, first, end, ...) \
    {#name, first, end, __##name##version, name##version##_ptsz},
#include <heddle/driver/variants.def>

#define CU_CALL(name, version, ...) {#name, 0, INT_MAX, name, name},
#define CU_QUEUED(name, version, ...) {#name, 0, INT_MAX, name, name##version##_ptsz},
#define CU_BLOCKING(name, version, ...) {#name, 0, INT_MAX, name, name##version##_ptds},
#include <heddle/driver/functions.def>
};

EXPORT CUresult cuGetProcAddress_v2(const char *symbol, void **function, int version,
                                    cuuint64_t flags, CUdriverProcAddressQueryResult *status)
{
    if (!symbol || !function || version > CUDA_VERSION ||
        flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        return CUDA_ERROR_INVALID_VALUE;
    *function = NULL;
    for (const Form *form = FORMS; form < FORMS + COUNT_OF(FORMS) && !*function; form++)
        if (version >= form->first && version < form->end && strcmp(form->name, symbol) == 0)
            *function = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM ? form->per_thread
                                                                               : form->legacy;
    if (status)
        *status = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}
