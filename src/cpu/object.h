// What the API's handles point at. The memory of an object is only ever reused for another of its
// type, so that a stale handle gets an error code and not a crash.
#pragma once

#include "cpu/entry.h"

#include <sys/queue.h>

// The first member of every object.
typedef struct Object {
    struct ObjectType *_Atomic type; // NULL once deleted
    CUcontext context;               // which deletes the object when it ends; or NULL
    LIST_ENTRY(Object) link;
    struct Object *next_spare;
} Object;

LIST_HEAD(ObjectList, Object);

typedef struct ObjectType {
    size_t size;
    size_t lasting_size; // of the members at its end that stay as they are when it is reused
    void (*dispose)(void *object); // releases what the object holds; may be NULL
    Object *oldest_spare, *newest_spare;
    size_t spare_count;
} ObjectType;

// Zeroed; NULL when memory runs out.
void *object_new(ObjectType *type, CUcontext context);

// Accepts NULL.
void object_delete(void *handle);

// For an object that deletes others of its context, which were made after it.
void object_make_newest(void *handle);

// The newest goes first.
void objects_delete_all(CUcontext context);

static inline bool object_is(const void *handle, const ObjectType *type)
{
    return (uintptr_t)handle >= 4096 && ((const Object *)handle)->type == type;
}
