// oneDNN, of release 2 or 3, as a convolution that runs on the calling thread alone.
#pragma once

#include "dnn/convolution.h"

typedef struct OnednnPlan OnednnPlan;

// Loads the library when it is first asked. It goes away as the process exits.
bool onednn_is_present(void);

// For floats with positive strides; the addresses and the blend play no part. NULL if oneDNN
// refuses it. A plan lasts as long as the process, since a graph may hold it.
const OnednnPlan *onednn_plan(const Convolution *convolution);

// Of the buffer in which a plan keeps the layouts that oneDNN prefers. A multiple of 256.
size_t onednn_buffer_bytes(const OnednnPlan *plan);

// Runs the plan `count` times, and moves each operand on by its step of floats in between. The
// buffer is this thread's own.
void onednn_run(const OnednnPlan *plan, float *const data[ROLE_COUNT],
                const int64_t steps[ROLE_COUNT], int count, void *buffer);
