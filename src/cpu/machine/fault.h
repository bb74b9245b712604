// Runs a kernel's code so that its faults end the kernel and not the process.
#pragma once

#include "abi/kernel.h"

typedef struct Fault {
    CpuFault kind;
    bool has_address;
    const void *address;
} Fault;

// Calls the function in the default floating-point state, and restores the caller's. The function
// must hold no lock wherever it may fault.
Fault fault_guard(void (*function)(void *), void *argument);

// Leaves the function that fault_guard called.
_Noreturn void fault_raise(Fault fault);
