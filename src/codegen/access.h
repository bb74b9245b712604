// Loads, stores and atomics. simt/address.h gives the form of their addresses.
#pragma once

#include "codegen/emitter.h"
#include "simt/address.h"

// Everything that an access needs, apart from the emitter, so that it can move to a function of its
// own. Equal bytes mean equal code.
typedef struct Access {
    IrOp op;
    IrAtomic atomic;
    IrSpace space;
    IrOrdering ordering;
    uint32_t bits, count; // of the elements
    uint32_t term_count, value_count;
    uint32_t result_count; // 0 for an atomic whose result is unused
    uint32_t signed_terms; // a bit for each
    CpuAddition addition;  // CPU_ADD_NONE unless it is left to `deferred`
    Ref mask, deferred;
    Value base, indices[ADDRESS_MAX_TERMS];
    Ref scales[ADDRESS_MAX_TERMS];
    Value values[IR_MAX_ELEMENTS];
} Access;

// Shared and local offsets are small, and their memory has slack at both ends that no other worker
// touches: see CPU_MEMORY_SLACK.
static inline bool is_private(const Access *access)
{
    return access->space == IR_SHARED || access->space == IR_LOCAL;
}

// elements.c: one lane's part of an access, or a plain run of elements.
bool small_constant(Ref value, int64_t *constant);
bool has_uniform_address(const Access *access);
// Of a linear address.
Ref address_in_lane(Builder b, const Access *access, unsigned lane);
// An address that can be read for one lane after another.
typedef struct SpilledAddress {
    Spilled base, indices[ADDRESS_MAX_TERMS];
} SpilledAddress;
SpilledAddress spill_address(Builder b, const Access *access);
Ref read_address(const LaneLoop *loop, const Access *access, const SpilledAddress *address);
Ref load_elements(Builder b, const Access *access, Type type, Ref pointer);
void store_elements(Builder b, const Access *access, Ref value, Ref pointer);
// All of one lane's elements, as scalars.
void load_lane(Builder b, const Access *access, Ref pointer, Ref *elements);
void store_lane(Builder b, const Access *access, const Ref *elements, Ref pointer);

// runs.c: an access whose neighbouring lanes touch neighbouring elements, as a few vectors.
typedef struct Runs {
    unsigned lanes;  // in each run: a power of two, or 0 if the address is not linear
    unsigned length; // of each run, in elements
    int64_t start;   // of a run, in bytes from the address of its first lane
    uint64_t positions[CPU_WARP_LANES]; // of each lane's first element within its run
    bool has_gaps;                      // no lane touches some elements of a run
    bool overlaps;                      // two lanes of a run touch one element
    bool is_compact;                    // all 32 lanes lie within CPU_MEMORY_SLACK
} Runs;

Runs plan_runs(const Access *access);
// Whether no index overflows within a run, which the others assume.
Ref runs_are_exact(Builder b, const Access *access, const Runs *runs);
// These touch all lanes' elements if `mask` is NULL.
void load_runs(Builder b, const Access *access, const Runs *runs, Ref mask, Ref *results);
void store_runs(Builder b, const Access *access, const Runs *runs, Ref mask);
void find_pointers(Builder b, const Access *access, const Runs *runs, Ref *pointers); // by lane
void prefetch_runs(Builder b, const Access *access, const Runs *runs);

// each_lane.c: any access, lane by lane.
void access_each_lane(Builder b, const Access *access, Ref *results);

// gather.c: loads and stores for all lanes without a loop, wherever their addresses lead.
enum { RECORD_BITS = 128 };
// Whether each lane's elements fill one 16-byte vector, which these handle best even in a run.
bool is_record(const Access *access);
// With a partial mask, inactive lanes repeat what the first active one loads.
void gather(Builder b, const Access *access, Ref *results);
void scatter_records(Builder b, const Access *access);
// With a pointer for each lane, active or not.
void load_records(Builder b, const Access *access, const Ref *pointers, Ref *results);
void store_records(Builder b, const Access *access, const Ref *pointers);

// atomic.c: these give the old value, if it is used.
Ref apply_atomic(Builder b, const Access *access, Ref pointer, const Ref *operands);
// All lanes name one address, which is updated once.
Ref apply_atomic_together(Builder b, const Access *access);
