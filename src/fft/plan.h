// What a cufftHandle stands for.
#pragma once

#include "cufftXt.h"
#include "fft/transform.h"

// The part of a plan that is on one device.
typedef struct Member {
    Queue queue;
    Owner owner;
    Transform *transform; // NULL if the device only holds data
    size_t work_bytes;
    void *work;
    bool owns_work;
} Member;

typedef struct Plan {
    cufftHandle handle;
    CUstream stream;
    bool is_made, leaves_work_to_program;
    long long properties[2];
    Problem problem;

    // A plan is spread if cufftXtSetGPUs has named its devices. Each then has a stream of its own.
    bool is_spread;
    unsigned member_count;
    Member members[MAX_CUDA_DESCRIPTOR_GPUS];
} Plan;

cufftResult plan_create(cufftHandle *handle);
cufftResult plan_destroy(cufftHandle handle);
cufftResult plan_find(cufftHandle handle, Plan **plan);
cufftResult plan_find_made(cufftHandle handle, Plan **plan);

// `work_bytes` has an entry for each member. For plan_make it may be NULL.
cufftResult plan_measure(const Plan *plan, const Request *request, size_t *work_bytes);
cufftResult plan_make(Plan *plan, const Request *request, size_t *work_bytes);

// Makes the member's context current, until context_pop. Fails if that context is gone.
cufftResult member_enter(const Member *member);

void member_set_work(Member *member, void *work);

// Checks the direction too, where the plan's type has a choice of it.
cufftResult plan_direction(const Plan *plan, int direction, bool *is_inverse);

// For the calls that are named after a type.
cufftResult plan_check_type(cufftHandle handle, Kind kind, bool is_double);
