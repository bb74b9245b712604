// The task that runs a kernel's blocks.
#pragma once

#include "cpu/module/module.h"
#include "cpu/queue/operation.h"
#include "cpu/tool_tasks.h"

typedef struct KernelTask {
    Task task;
    CpuLaunch launch;
    const CpuKernel *code;
    const char *name;
    Visit visit;
    _Alignas(16) char parameters[];
} KernelTask;

extern const CpuServices kernel_services;

TaskFunction kernel_run;

// Calls the function unless the context has failed. A fault in it fails the context, and is
// returned if it is the first.
Fault run_as_kernel(CUcontext context, void (*function)(void *), void *argument);

// Accepts CPU_FAULT_NONE.
void report_fault(const char *name, Fault fault);

// The function that a kernel node names, whichever way it does.
CUresult launch_function(const CUDA_KERNEL_NODE_PARAMS *params, CUfunction *function);

// Copies a launch's arguments, in either of their forms, into a buffer of the kernel's layout.
CUresult launch_pack(char *buffer, const PtxFunction *kernel, void **arguments, void **extra);

CUresult launch_apply_attribute(Operation *operation, CUlaunchAttributeID attribute,
                                const CUlaunchAttributeValue *value);
