// The state of the generator, and its parts. Every function of a kernel has these registers:
//
//     t, gid    the thread's number in its block and in the grid     x, y, lane   as in PTX
//     u0        the same in all threads of a block                   i0, i1       mostly linear
//     v0, v1    any 32 bits        w0  any 64 bits                   p0           any predicate
//     sum       a hash of what the thread has seen, which it stores at its end
//
// C leaves the order of arguments open, so no two arguments of one call may draw random numbers.
#pragma once

#include "base/text.h"
#include "kernel.h"

// Each kernel has only some of these, so that those it has meet often.
typedef enum Feature {
    LOOPS = 1 << 0,
    GOTOS = 1 << 1,
    EXITS = 1 << 2,
    BARRIERS = 1 << 3,
    COLLECTIVES = 1 << 4,
    MEMORY = 1 << 5,
    ATOMICS = 1 << 6,
    CALLS = 1 << 7,
    COLUMNS = 1 << 8, // a thread learns its place along x only as its column in the grid
} Feature;

// The seeds below this were recorded before some features and statements were added.
enum { SECOND_SERIES = 10001 };

// Which threads are sure to reach a statement equally often, unless they exit.
typedef enum Company { ALONE, MEMBERS, WHOLE_BLOCK } Company;

typedef struct Scope {
    Company company;
    const char *members;         // the mask of this thread's company within its warp
    const char *counter;         // of the innermost loop
    const char *uniform_counter; // of the innermost loop that the whole block runs
    unsigned depth, repeats;     // how deeply it is nested, and how often it may run
    const struct Target *targets;
} Scope;

// A label further on. A jump there skips code that counts on this company.
typedef struct Target {
    const char *label;
    Company company;
    const char *members;
    const struct Target *outer;
} Target;

typedef enum Space { GLOBAL, SHARED, LOCAL, GENERIC } Space;

// An array of cells. A thread owns the one at `slot` in each row.
typedef struct Region {
    Space space;
    const char *base; // a register, or in shared and local memory a variable
    const char *slot; // NULL until the region is first used
    unsigned cell_bytes, pitch, rows, row_slots;
} Region;

enum { OWN_REGIONS = 3 };

typedef struct Function {
    const char *name;
    bool is_kernel;
    Company company;
    Words prologue, body, epilogue;
    unsigned registers;
    Region own[OWN_REGIONS]; // no other thread touches this one's cells
} Function;

// An array that only one commutative operation touches.
typedef struct Tally {
    Region region;
    const char *operation, *operand;
} Tally;

typedef struct Generator {
    Arena *arena;
    uint32_t seed;
    uint64_t random;
    Kernel kernel;
    unsigned features, threads, blocks;
    unsigned instructions, budget; // no statement starts once the budget is spent
    unsigned names, number_count, symbol_depth;
    Words module; // variables and finished functions
    Function *function;
    Words *lines; // where instructions go
    Scope scope;
    Region mailbox; // threads read each other's cells, between barriers
    Tally tallies[2];
    const Function *callee;
} Generator;

#define FORMAT(g, ...) arena_printf((g)->arena, __VA_ARGS__)
#define ONE_OF(g, ...)   \
    ((const unsigned[]){ \
        __VA_ARGS__})[below(g, sizeof((const unsigned[]){__VA_ARGS__}) / sizeof(unsigned))]

// template.c
unsigned below(Generator *g, unsigned limit);
bool one_in(Generator *g, unsigned count);
const char *new_name(Generator *g, const char *prefix);
void place_label(Generator *g, const char *label);

// Formats a template and expands it from left to right. Each ';' ends an instruction. Gives the
// text after the last one, or if there is none the last register that the template made.
//
//     <a|b|c>   one of these          <3..9>   a number in this range
//     <name>    a symbol's value      <?7>     this number, perhaps known only at run time
//     <+r>      a new register: p is a predicate, and h, r and q have 16, 32 and 64 bits
//     <a=...>   any of the above, which $a then repeats
//     $N $M     the block's threads, and the scope's members
//     $I $U     the scope's counter and its uniform counter
const char *emit(Generator *g, const char *format, ...) PRINTF_LIKE(2);

// symbols.c
typedef struct Rule {
    unsigned weight;
    const char *text;
} Rule;

// The first rule is the one that ends recursion, and the last has no weight.
const Rule *find_symbol(const char *name, size_t length);
enum { INDEX_LIMIT = 1 << 15 }; // of the symbol `index`

// statements.c
void statement(Generator *g);
void statements(Generator *g, Scope scope);
void observe(Generator *g, const char *value);

// control.c
Scope inner_scope(const Generator *g, Company at_most);
void branch(Generator *g);
void loop(Generator *g);
void tangle(Generator *g);
void jump_table(Generator *g);
void jump_out(Generator *g);
void exit_early(Generator *g);

// collectives.c
bool has_whole_warps(const Generator *g);
void barrier(Generator *g);
void collective(Generator *g);
void meet_across_branches(Generator *g);
void split_warp(Generator *g);

// memory.c
typedef struct Cursor {
    const char *pointer, *step, *space;
    unsigned bytes;
    bool is_writable;
} Cursor;

enum { MAX_SHORT_TRIPS = 8, MAX_TRIPS = 140 };

unsigned reserve_output(Generator *g, unsigned bytes);
void load_input(Generator *g);
void load_across_wrap(Generator *g);
void load_near_edge(Generator *g);
void load_in_strides(Generator *g);
void load_by_data(Generator *g);
void access_fields(Generator *g);
void access_own_cell(Generator *g);
void access_either_cell(Generator *g);
void update_own_cell(Generator *g);
void update_tally(Generator *g);
void pass_messages(Generator *g);
const char *point_at_own_cell(Generator *g, const Region *region);
const Region *own_region(Generator *g, unsigned number);
Cursor new_cursor(Generator *g, unsigned trips);
void access_at_cursor(Generator *g, const Cursor *cursor);

// kernel.c
void call(Generator *g);
void store_sum(Generator *g);
