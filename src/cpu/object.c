// Makes and recycles objects.
#include "cpu/object.h"

#include "cpu/context.h"

#include <string.h>

enum { QUARANTINE = 64 }; // deletions before a handle can come back with another meaning

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Those of no context. A leak checker in the program thus finds every object to be in use.
static struct ObjectList unowned;

CUresult refuse_feature(const char *feature)
{
    report("the CPU device does not support %s", feature);
    return CUDA_ERROR_NOT_SUPPORTED;
}

uint64_t unique_id(void)
{
    static _Atomic uint64_t latest;
    return atomic_fetch_add_explicit(&latest, 1, memory_order_relaxed) + 1;
}

void *object_new(ObjectType *type, CUcontext context)
{
    HOLD(&lock);
    Object *object = type->oldest_spare;
    if (type->spare_count > QUARANTINE) {
        type->oldest_spare = object->next_spare;
        type->spare_count--;
        memset(object + 1, 0, type->size - sizeof *object - type->lasting_size);
    } else if (!(object = calloc(1, type->size))) {
        return NULL;
    }
    object->context = context;
    object->type = type;
    struct ObjectList *list = context ? &context->objects : &unowned;
    LIST_INSERT_HEAD(list, object, link);
    return object;
}

void object_delete(void *handle)
{
    Object *object = handle;
    if (!object)
        return;
    ObjectType *type = object->type;
    if (type->dispose)
        type->dispose(object);
    HOLD(&lock);
    object->type = NULL;
    LIST_REMOVE(object, link);
    *(type->spare_count++ ? &type->newest_spare->next_spare : &type->oldest_spare) = object;
    type->newest_spare = object;
}

void object_make_newest(void *handle)
{
    Object *object = handle;
    HOLD(&lock);
    LIST_REMOVE(object, link);
    LIST_INSERT_HEAD(&object->context->objects, object, link);
}

void objects_delete_all(CUcontext context)
{
    while (!LIST_EMPTY(&context->objects))
        object_delete(LIST_FIRST(&context->objects));
}
