// A PTX module that has been parsed and checked. It owns all of its memory, refers to nothing in
// the text, and never changes, so any number of threads may read it.
#pragma once

#include "base/map.h"
#include "base/vec.h"
#include "ptx/types.h"

// Input past one of these is refused with PTX_TOO_LARGE.
enum {
    PTX_MAX_TEXT_BYTES = 1 << 29,
    PTX_MAX_NESTING = 200, // of blocks, initialisers and constant expressions
    PTX_MAX_FUNCTIONS = 1 << 17,
    PTX_MAX_INITIALIZED_BYTES = 1 << 30, // in all the variables of a module
};
#define PTX_MAX_VARIABLE_BYTES (UINT64_C(1) << 40)

enum {
    PTX_NEWEST_VERSION = 90, // versions are written 10 * major + minor
    PTX_MAX_PARAMETER_BYTES = 32764,
};

typedef struct PtxFunction PtxFunction;
typedef struct PtxVariable PtxVariable;

typedef enum PtxLinkage { PTX_INTERNAL, PTX_VISIBLE, PTX_WEAK, PTX_EXTERN } PtxLinkage;

// A place in a variable that starts out holding an address, or part of one:
// `size` bytes of (address + addend) >> shift.
typedef struct PtxRelocation {
    uint64_t offset;
    const PtxVariable *variable; // this or `function`
    const PtxFunction *function;
    int64_t addend;
    uint8_t size, shift;
    bool is_generic; // rather than an address within the variable's own state space
} PtxRelocation;

struct PtxVariable {
    const char *name;
    PtxSpace space;
    PtxType type; // of an element; texture, surface and sampler references take 8 bytes
    PtxLinkage linkage;
    bool is_managed;
    const PtxFunction *owner; // NULL at module scope; the name of any other need not be unique

    // The place in PtxModule.variables for .global, .const and .shared; otherwise in the owner's
    // `variables`.
    uint32_t index;
    uint32_t line;
    uint32_t alignment;
    uint64_t size;   // 0 for an array of unknown length
    uint64_t offset; // of a kernel's parameter, in the parameter buffer
    uint32_t reg;    // of a parameter in the .reg space

    const uint8_t *initial; // the first `initial_size` bytes; the others start as zero
    uint64_t initial_size;
    VEC(PtxRelocation) relocations;
};

typedef VEC(PtxVariable *) PtxVariables;

typedef struct PtxSignature {
    PtxVariables results, parameters;
} PtxSignature;

typedef struct PtxSharedSlot {
    const PtxVariable *variable;
    uint32_t offset;
} PtxSharedSlot;

// What only a kernel has. A directive that is absent leaves zeros.
typedef struct PtxKernel {
    uint32_t parameter_size;
    uint32_t max_threads[3], required_threads[3]; // .maxntid, .reqntid
    uint32_t min_blocks_per_multiprocessor, max_registers;

    // Every .shared variable that the kernel or a function it may call refers to. The .extern ones
    // all lie at `dynamic_shared_offset`.
    VEC(PtxSharedSlot) shared;
    uint32_t static_shared_size, dynamic_shared_offset;
} PtxKernel;

struct PtxFunction {
    const char *name;
    uint32_t index; // in PtxModule.functions
    uint32_t line;
    PtxLinkage linkage;
    bool is_kernel;
    bool is_defined; // otherwise the device must supply it, as it does vprintf
    bool is_address_taken;
    bool calls_indirectly;
    PtxSignature signature;
    PtxKernel kernel;

    PtxVariables variables; // the signature's, then the body's .local and .param ones
    uint64_t local_size;    // of the .local ones together
    VEC(PtxType) registers; // by number; only those that are used
    VEC(struct PtxInstruction) instructions;

    // What the instructions name, each once.
    VEC(const PtxFunction *) callees;
    VEC(const PtxVariable *) used_variables; // of PtxModule.variables
};

typedef struct PtxSourceFile {
    uint32_t number;
    const char *path;
} PtxSourceFile;

typedef struct PtxModule {
    unsigned version; // 78 for ".version 7.8"; the highest of the units, here and below
    unsigned target;  // 80 for ".target sm_80"
    VEC(PtxFunction *) functions;
    PtxVariables variables; // .global, .const and .shared, those declared in functions included
    VEC(PtxSourceFile) files;

    Arena arena;
    Map function_names, variable_names;
} PtxModule;

typedef enum PtxStatus {
    PTX_OK,
    PTX_INVALID, // malformed, or uses an instruction that the table lacks
    PTX_UNSUPPORTED_VERSION,
    PTX_TOO_LARGE,
    PTX_OUT_OF_MEMORY,
} PtxStatus;

typedef struct PtxError {
    PtxStatus status;
    uint32_t line;
    char message[600]; // "line 12: add.s32: ..."
} PtxError;

// NULL on failure, and `error` says why. The text need not end in a NUL, and ends at one if it has.
//
// Texts that are joined are linked: each .version starts a unit, to which names without .visible,
// .weak or .extern are private. Of several .weak definitions, a .visible one or else the first
// stays.
PtxModule *ptx_parse(const char *text, size_t length, PtxError *error);
void ptx_free(PtxModule *module);

// Names at module scope; NULL if absent.
const PtxFunction *ptx_find_function(const PtxModule *module, const char *name);
const PtxVariable *ptx_find_variable(const PtxModule *module, const char *name);

// The path that ".file NUMBER" gave, or NULL.
const char *ptx_source_path(const PtxModule *module, uint32_t number);
