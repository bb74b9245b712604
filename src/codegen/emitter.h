// The state and the parts of the translation from SIMT IR to LLVM IR. A warp is one vector program:
// linear values are scalars, varying ones are vectors, and a 32-bit scalar says which lanes are
// active. Arithmetic ignores that mask; only memory, calls and the merging of paths look at it.
#pragma once

#include "base/map.h"
#include "codegen/lines.h"
#include "codegen/machine.h"
#include "simt/frame.h"
#include "simt/pipeline.h"

// A value of the warp: a vector, or a base with the step for each bit of the lane's number.
typedef struct Value {
    Ref vector; // NULL if it is linear
    Ref base, steps[LANE_BITS];
} Value;

// Kinds of memory that never overlap, except that generic memory is any of the next three.
typedef enum Region {
    REGION_GENERIC = IR_GENERIC,
    REGION_GLOBAL = IR_GLOBAL,
    REGION_CONSTANT = IR_CONSTANT,
    REGION_SHARED = IR_SHARED,
    REGION_LOCAL = IR_LOCAL,
    REGION_PARAM = IR_PARAM,
    REGION_STATE, // blocks, groups and frames
} Region;

enum { INDEX_SCALE_COUNT = 4 };

typedef struct Definition {
    Value value;
    uint32_t epoch; // `value` may be used while this is the emitter's
    Ref *locals;    // the home of a value that outlives its block, unless that is the frame
    Ref *results;   // of a tuple
} Definition;

typedef struct BlockLabels {
    Label body;        // with the mask set
    Label check;       // runs the lanes that wait here, or passes on to the next place if none do
    Ref waiting;       // a local with the mask of those lanes
    VEC(Ref) anchored; // homes that hold nothing of use when the block starts
} BlockLabels;

typedef struct Sweep {
    Ref group, warp; // locals
    Ref waits;       // a local with a bit for each CpuWait that the sweep has seen
    Label dispatch;  // switches on the group's point
    Label end;
    Label *resumptions; // by point
} Sweep;

typedef struct Emitter {
    Arena *arena;
    const IrFunction *kernel;
    const CompileOptions *options;
    const Machine *machine;
    Frame frame;
    LLVMModuleRef module;
    Builder b;
    Lines lines;
    Map ladders;  // tables of masks, by the steps that they serve
    Map outlined; // functions for the slow paths of accesses, by what they do

    Definition *definitions; // by instruction id
    Bitset wanted_as_lanes;  // the ids of 1-bit values that vector code consumes, not a mask
    Bitset used;             // the ids of instructions that are some operand
    BlockLabels *labels;     // by block id
    uint32_t epoch;          // changes wherever control can enter from elsewhere
    const IrBlock *current;
    Bitset places;  // the blocks where lanes may be waiting now
    Ref mask;       // of the active lanes
    Ref mask_local; // hands the mask from block to block
    Ref scratch;    // CpuLanes for the instruction in hand to use
    Label finished; // where a warp goes once none of its lanes is left to run

    Ref block, launch; // the CpuBlock and its CpuLaunch
    Ref params, shared;
    Ref sites;                                  // of the probes
    Ref indices_cannot_wrap[INDEX_SCALE_COUNT]; // by log2 of the scale: see is_best_case
    Ref warp, block_x; // where rows are joined: the row, and the column of lane 0

    // In a kernel that suspends:
    Ref group;
    Sweep sweep;
    uint32_t point; // the latest that was emitted
} Emitter;

static inline bool kernel_suspends(const Emitter *e)
{
    return e->frame.points.count > 1;
}

// regions.c
Ref load_from(Builder b, Region region, Type type, Ref pointer, unsigned alignment);
Ref store_to(Builder b, Region region, Ref value, Ref pointer, unsigned alignment);

#define FIELD_BITS(Struct, field) (8 * sizeof(((Struct *)0)->field))
#define LOAD_FIELD(b, region, base, Struct, field)            \
    load_from(b, region, int_type(FIELD_BITS(Struct, field)), \
              byte_offset(b, base, offsetof(Struct, field)), FIELD_BITS(Struct, field) / 8)
#define LOAD_POINTER(b, region, base, Struct, field)                                    \
    load_from(b, region, pointer_type(), byte_offset(b, base, offsetof(Struct, field)), \
              sizeof(void *))
#define STORE_FIELD(b, value, base, Struct, field) \
    store_to(b, REGION_STATE, value, byte_offset(b, base, offsetof(Struct, field)), 4)

// values.c
Type vector_type(unsigned bits);
Ref mask_to_lanes(Builder b, Ref mask);
Ref lanes_to_mask(Builder b, Ref lanes);
// The mask that `lanes` was made from, or NULL.
Ref mask_behind(Ref lanes);
Value uniform_value(Ref scalar);
bool is_uniform_value(const Value *value);
Ref to_vector(Builder b, const Value *value);
// Of a linear value.
Ref in_lane(Builder b, const Value *value, unsigned lane);
Ref in_first_active_lane(Emitter *e, const IrInst *inst);

void make_homes(Emitter *e);
// Tells LLVM that the homes which are anchored at a block hold nothing.
void forget_homes(Emitter *e, const IrBlock *anchor);
void forget_all_homes(Emitter *e);
void define(Emitter *e, const IrInst *inst, Value value);
// From a scalar or a vector, whichever is at hand.
void define_from(Emitter *e, const IrInst *inst, Ref scalar_or_vector);
Value value_of(Emitter *e, const IrInst *inst);
Ref vector_of(Emitter *e, const IrInst *inst);
Ref scalar_of(Emitter *e, const IrInst *inst);
// Sets the phis of `to` for the lanes that go there from the current block.
void pass_values(Emitter *e, const IrBlock *to, Ref lanes);

// leaves.c
Value emit_leaf(Emitter *e, const IrInst *inst);

// arithmetic.c
void emit_pure(Emitter *e, const IrInst *inst);

// reciprocal_root.c: of a scalar or a vector of floats.
Ref reciprocal_root(Emitter *e, Ref x);

// bounds.c: the mask of a varying CMP, or NULL if it needs vectors.
Ref compare_as_mask(Emitter *e, const IrInst *inst);

// lanes.c: a loop over the active lanes, for what has no good vector form.
typedef struct LaneLoop {
    Builder b;
    Ref lane;
    Ref remaining, mask;
    Label body;
} LaneLoop;

// The mask is not empty.
LaneLoop begin_lane_loop(Builder b, Ref mask);
void end_lane_loop(LaneLoop *loop);
Ref new_scratch(Builder b, unsigned count);
Ref scratch_at(Builder b, Ref scratch, unsigned index);
// A value that a lane loop can read: a vector is put in `memory`, a uniform value needs none.
typedef struct Spilled {
    Ref scalar, memory;
    unsigned bits;
} Spilled;
Spilled spill(Builder b, const Value *value, Ref memory);
Ref read_lane(const LaneLoop *loop, const Spilled *spilled);
void write_lane(const LaneLoop *loop, Ref memory, Ref scalar);
void write_all_lanes(Builder b, Ref memory, Ref vector);
Ref read_all_lanes(Builder b, Ref memory, unsigned bits);

// access.c
void prepare_accesses(Emitter *e);
void emit_access(Emitter *e, const IrInst *inst);
void emit_prefetch(Emitter *e, const IrInst *inst);
void emit_fence(Emitter *e, const IrInst *inst);

// warp.c
Ref declare_routine(Builder b, const char *name, Type result, Type *parameters, unsigned count);
void emit_shuffle(Emitter *e, const IrInst *inst);
void emit_warp_routine(Emitter *e, const IrInst *inst);

// probe.c
Ref add_probe_table(Emitter *e);
void emit_probe(Emitter *e, const IrInst *inst);

// stops.c
void emit_stop(Emitter *e, IrLocation location);

// sweep.c
void emit_sweeper(Emitter *e, Ref alone);
// Brings `group` and `warp` up to date, where control may have come from another group.
void enter_group(Emitter *e);
// Ends the LLVM block.
void run_next_group(Emitter *e, uint32_t likely_point);
// Moves the builder to where a group goes on from this point.
void resume_at(Emitter *e, uint32_t point);

// suspend.c
void emit_suspension(Emitter *e, const IrInst *inst);
void retire_lanes(Emitter *e, Ref lanes);

// control.c
void make_labels(Emitter *e);
// Says that no lanes wait at the places where they may while the current block runs.
void clear_waiting(Emitter *e);
// Where to go next when the lanes of the current block have stopped.
Label next_waiting(Emitter *e);
// Marks a place that control enters from elsewhere, with the mask in its local.
void begin_epoch(Emitter *e);
void emit_blocks(Emitter *e);
