// Loads, stores and atomics. Nothing races: the input is only read, a cell has one owner, the
// mailbox is read between barriers, and a tally's updates commute.
#include "generator.h"

#include <assert.h>
#include <inttypes.h>

enum { MAX_CELL_BYTES = 16, MAX_STRIDES = 24, TALLY_CELLS = 32, MAX_SHARED_REGION_BYTES = 8 << 10 };

static const char *const space_names[] = {".global", ".shared", ".local", ""};

// Where an instruction accesses `bytes` at most, if its guard lets it.
typedef struct Place {
    const char *guard, *space, *address;
    int offset;
    unsigned bytes;
} Place;

unsigned reserve_output(Generator *g, unsigned bytes)
{
    unsigned start = g->kernel.output_bytes;
    g->kernel.output_bytes += align_up(bytes, MAX_CELL_BYTES);
    assert(g->kernel.output_bytes <= MAX_OUTPUT_BYTES);
    return start;
}

static const char *add_scaled(Generator *g, const char *base, const char *index, bool is_signed,
                              unsigned scale)
{
    char sign = is_signed ? 's' : 'u';
    if (one_in(g, 3))
        return emit(g, "cvt.%c64.%c32 <a=+q>, %s; mul.lo.u64 <b=+q>, $a, %u; add.u64 <+q>, $b, %s;",
                    sign, sign, index, scale, base);
    return emit(g, "mad.wide.%c32 <+q>, %s, <%u|%u|<?%u>>, %s;", sign, index, scale, scale, scale,
                base);
}

// Moves the index to an edge of its type, and the base the other way. If the first indices fall
// over that edge, their threads skip the access.
static const char *add_biased(Generator *g, Place *place, const char *base, const char *index,
                              unsigned limit, unsigned scale)
{
    bool is_signed = one_in(g, 2);
    int64_t least = is_signed ? INT32_MIN : 0, some = 1 + below(g, 40);
    int64_t biases[] = {least, least + (INT64_C(1) << 32) - limit, least - INT32_MIN - some,
                        least - some};
    int64_t bias = biases[below(g, COUNT_OF(biases))];
    if (bias < least)
        place->guard = emit(g, "setp.ge.u32 <a=+p>, %s, %" PRId64 "; @$a ", index, some);
    base = emit(g, "add.s64 <+q>, %s, %" PRId64 ";", base, -bias * scale);
    index = emit(g, "add.u32 <+r>, %s, <?%" PRIu32 ">;", index, (uint32_t)bias);
    return add_scaled(g, base, index, is_signed, scale);
}

static const char *generic_base(Generator *g, const Region *region)
{
    if (region->space == GLOBAL || region->space == GENERIC)
        return region->base;
    return emit(g, "mov.u64 <a=+q>, %s; cvta%s.u64 <+q>, $a;", region->base,
                space_names[region->space]);
}

// The cell `index`, which is below `limit`.
static Place locate(Generator *g, const Region *region, const char *index, unsigned limit)
{
    Place place = {"", space_names[region->space], .bytes = region->cell_bytes};
    const char *base = region->base;
    if (region->space == GENERIC || one_in(g, region->space == LOCAL ? 8 : 4)) {
        place.space = "";
        base = generic_base(g, region);
    } else if (region->space != GLOBAL && one_in(g, 2)) {
        base = emit(g, "mov.u64 <+q>, %s;", base);
    } else if (region->space != GLOBAL) {
        int shift = one_in(g, 3) ? (int)below(g, 9) - 4 : 0;
        if (shift)
            index = emit(g, "sub.u32 <+r>, %s, %d;", index, shift);
        place.offset = shift * (int)region->pitch;
        place.address =
            emit(g, "mov.u32 <a=+r>, %s; mad.lo.u32 <+r>, %s, %u, $a;", base, index, region->pitch);
        return place;
    }
    place.address = one_in(g, 4) ? add_biased(g, &place, base, index, limit, region->pitch)
                                 : add_scaled(g, base, index, one_in(g, 2), region->pitch);
    return place;
}

// The elements that one instruction moves.
typedef struct Elements {
    unsigned bytes, count;
} Elements;

static const char *type_name(Generator *g, Elements elements, const char *signs)
{
    const char *vector = elements.count > 1 ? FORMAT(g, ".v%u", elements.count) : "";
    return FORMAT(g, "%s.%s%u", vector, signs, 8 * elements.bytes);
}

static Elements whole(unsigned bytes)
{
    return bytes < 8 ? (Elements){bytes, 1} : (Elements){8, bytes / 8};
}

// All of the place, or an aligned part to which it is narrowed.
static Elements choose_elements(Generator *g, Place *place)
{
    unsigned bytes = place->bytes;
    while (bytes > 1 && one_in(g, 5))
        bytes /= 2;
    place->offset += (int)(bytes * below(g, place->bytes / bytes));
    Elements elements = whole(bytes);
    while (elements.count < 4 && elements.bytes > 1 && one_in(g, elements.bytes == 8 ? 2 : 4))
        elements = (Elements){elements.bytes / 2, elements.count * 2};
    if (!*place->guard && one_in(g, 6))
        place->guard = emit(g, "@<condition> ");
    return elements;
}

static const char *operand_list(Generator *g, Words operands)
{
    const char *list = words_join(g->arena, operands, ", ");
    return operands.count > 1 ? FORMAT(g, "{%s}", list) : list;
}

static void load_elements(Generator *g, Place place, Elements elements)
{
    Words results = {0};
    for (unsigned i = 0; i < elements.count; i++) {
        const char *result = emit(g, elements.bytes == 8 ? "<+q>" : "<+r>");
        if (*place.guard)
            emit(g, "mov.u%d %s, 7;", elements.bytes == 8 ? 64 : 32, result);
        WORDS_ADD(g->arena, &results, result);
    }
    emit(g, "%sld%s%s %s, [%s+%d];", place.guard, place.space, type_name(g, elements, "<u|s>"),
         operand_list(g, results), place.address, place.offset);
    VEC_EACH (result, &results)
        if (elements.bytes == 8)
            emit(g, "mad.lo.u64 w0, w0, 5, %s;", *result);
        else
            observe(g, *result);
    assert(results.count);
    if (elements.bytes < 8 && one_in(g, 3))
        emit(g, "mov.u32 <v0|v1>, %s;", results.items[0]);
}

static void store_elements(Generator *g, Place place, Elements elements)
{
    Words values = {0};
    for (unsigned i = 0; i < elements.count; i++) {
        const char *value = elements.bytes == 8 ? emit(g, "<wide>")
                            : i                 ? emit(g, "<v0|v1|i0|i1|u0|gid>")
                                                : emit(g, "<sum|<value>>");
        WORDS_ADD(g->arena, &values, value);
    }
    emit(g, "%sst%s%s [%s+%d], %s;", place.guard, place.space, type_name(g, elements, "u"),
         place.address, place.offset, operand_list(g, values));
}

static void load(Generator *g, Place place)
{
    Elements elements = choose_elements(g, &place);
    load_elements(g, place, elements);
}

static void store(Generator *g, Place place)
{
    Elements elements = choose_elements(g, &place);
    store_elements(g, place, elements);
}

static unsigned choose_cell_bytes(Generator *g)
{
    return ONE_OF(g, 1, 2, 4, 4, 4, 4, 8, 8, MAX_CELL_BYTES);
}

void load_input(Generator *g)
{
    unsigned bytes = choose_cell_bytes(g);
    Region input = {GLOBAL, "in", .cell_bytes = bytes, .pitch = bytes};
    for (unsigned terms = ONE_OF(g, 0, 0, 0, 0, 1, 1, 3); terms; terms--) {
        const char *index = emit(g, "<coordinate>");
        bool is_signed = one_in(g, 2);
        input.base = add_scaled(g, input.base, index, is_signed, bytes * ONE_OF(g, 1, 1, 2, 16));
    }
    Place place = locate(g, &input, emit(g, "<index>"), INDEX_LIMIT);
    if (*place.space && one_in(g, 4))
        place.space = ".global.nc";
    load(g, place);
}

static Place input_cell(Generator *g, unsigned bytes, const char *index)
{
    return locate(g, &(Region){GLOBAL, "in", .cell_bytes = bytes, .pitch = bytes}, index,
                  INDEX_LIMIT);
}

void load_near_edge(Generator *g)
{
    const char *index = emit(g, "<edged>");
    load(g, input_cell(g, choose_cell_bytes(g), index));
}

// A grid-stride loop, which may have a statement inside it.
void load_in_strides(Generator *g)
{
    if (g->scope.repeats > MAX_SHORT_TRIPS)
        return;
    unsigned stride = g->kernel.grid[0] * g->threads;
    Scope body = inner_scope(g, ALONE);
    body.repeats *= MAX_STRIDES;
    body.counter = emit(g, "mov.u32 <+r>, gid;");
    const char *step = emit(g, "mov.u32 <a=+r>, %%nctaid.x; mul.lo.u32 <+r>, $a, $N;");
    const char *top = new_name(g, "stride");
    place_label(g, top);
    load(g, input_cell(g, choose_cell_bytes(g), body.counter));
    if (one_in(g, 2))
        statements(g, body);
    emit(g, "add.u32 %s, %s, %s; setp.lt.u32 <a=+p>, %s, <?<1..%u>>; @$a bra %s;", body.counter,
         body.counter, step, body.counter, (unsigned)min_u64(MAX_STRIDES * stride, INDEX_LIMIT),
         top);
}

// As a search does: each load says where the next one goes.
void load_by_data(Generator *g)
{
    for (unsigned count = 1 + below(g, 2); count; count--)
        emit(g,
             "and.b32 <a=+r>, <v=v0|v1>, 0x7ffc; cvt.u64.u32 <b=+q>, $a; add.u64 <c=+q>, in, $b; "
             "ld.global.u32 <d=+r>, [$c]; add.u32 $v, $v, $d;");
}

// A 32-bit offset wraps between two lanes, so that they read the two ends of the input.
void load_across_wrap(Generator *g)
{
    Place place = {"", ".global", .bytes = choose_cell_bytes(g)};
    bool is_signed = one_in(g, 2);
    uint32_t middle = is_signed ? UINT32_C(1) << 31 : 0;
    uint32_t start = middle - place.bytes * below(g, g->threads + 1);
    const char *offset = emit(g, "mad.lo.u32 <+r>, <t|x|<coordinate>>, <%u|%u|-%u>, <?%u>;",
                              place.bytes, place.bytes, place.bytes, start);
    place.address = add_scaled(g, emit(g, "add.u64 <+q>, in, %u;", middle), offset, is_signed, 1);
    load(g, place);
}

// Gives the region its memory. In global memory, each block has a part of its own.
static void allocate(Generator *g, Region *region)
{
    unsigned bytes = region->rows * region->row_slots * region->pitch;
    if (region->space == GLOBAL) {
        unsigned start = reserve_output(g, g->blocks * bytes);
        region->base =
            emit(g, "mad.wide.u32 <a=+q>, block, %u, out; add.u64 <+q>, $a, %u;", bytes, start);
    } else {
        region->base = new_name(g, "array");
        emit(g, "%s .align 16 .b8 %s[%u];", space_names[region->space], region->base, bytes);
    }
}

// Never skipped, and all of the cell.
static Place plain_cell(Generator *g, const Region *region, const char *index)
{
    const char *address = emit(g, "mov.u32 <a=+r>, %s; mad.lo.u32 <+r>, %s, %u, $a;", region->base,
                               index, region->pitch);
    return (Place){"", space_names[region->space], address, 0, region->cell_bytes};
}

// The host fills and reads global memory. Other cells are set in the prologue and read at the end.
static void fill_and_read_back(Generator *g, const Region *region, bool reads_back)
{
    if (region->space == GLOBAL)
        return;
    Place place = plain_cell(g, region, region->slot);
    for (unsigned row = 0; row < region->rows; row++) {
        place.offset = (int)(row * region->row_slots * region->pitch);
        const char *value = region->cell_bytes > 8   ? "{w0, w0}"
                            : region->cell_bytes > 4 ? "w0"
                                                     : "<v0|gid>";
        emit(g, "st%s%s [%s+%d], %s;", place.space, type_name(g, whole(place.bytes), "u"),
             place.address, place.offset, value);
        g->lines = &g->function->epilogue;
        if (reads_back && (row == 0 || one_in(g, 2)))
            load_elements(g, place, whole(place.bytes));
        g->lines = &g->function->prologue;
    }
}

static Region choose_layout(Generator *g, Space space, unsigned rows, unsigned row_slots)
{
    Region region = {space, .cell_bytes = choose_cell_bytes(g), .rows = rows,
                     .row_slots = row_slots};
    region.pitch = region.cell_bytes * ONE_OF(g, 1, 1, 1, 1, 1, 2, 3);
    while (space == SHARED && rows * row_slots * region.pitch > MAX_SHARED_REGION_BYTES)
        region.pitch = region.cell_bytes = (region.cell_bytes + 1) / 2;
    return region;
}

// Until end_setup(), instructions go to the prologue, where no loop's counter exists yet.
typedef struct Setup {
    Words *lines;
    Scope scope;
} Setup;

static Setup begin_setup(Generator *g)
{
    Setup setup = {g->lines, g->scope};
    g->lines = &g->function->prologue;
    g->scope.counter = g->scope.uniform_counter = "u0";
    return setup;
}

static void end_setup(Generator *g, Setup setup)
{
    g->lines = setup.lines;
    g->scope = setup.scope;
}

const Region *own_region(Generator *g, unsigned number)
{
    Region *region = &g->function->own[number];
    if (region->slot)
        return region;
    Setup setup = begin_setup(g);
    Space space = g->function->is_kernel ? ONE_OF(g, GLOBAL, GLOBAL, SHARED, LOCAL) : LOCAL;
    unsigned rows = space == GLOBAL   ? MAX_SHORT_TRIPS + 1
                    : space == SHARED ? 1 + below(g, 2)
                                      : ONE_OF(g, 2, 4);
    *region = choose_layout(g, space, rows, space == LOCAL ? 1 : 2 * g->threads + 32);
    allocate(g, region);
    region->slot = emit(g, space == LOCAL ? "mov.u32 <+r>, 0;" : "<slot>");
    fill_and_read_back(g, region, true);
    end_setup(g, setup);
    return region;
}

static const Region *some_own_region(Generator *g)
{
    return own_region(g, ONE_OF(g, 0, 0, 0, 1, 1, OWN_REGIONS - 1));
}

static const char *own_index(Generator *g, const Region *region)
{
    if (region->rows == 1 || one_in(g, 3))
        return region->slot;
    return emit(g, "and.b32 <a=+r>, <<uniform>|$I|<value>>, %u; mad.lo.u32 <+r>, $a, <?%u>, %s;",
                region->rows < 4 ? 1 : 3, region->row_slots, region->slot);
}

static Place own_cell(Generator *g, const Region *region)
{
    return locate(g, region, own_index(g, region), region->rows * region->row_slots);
}

const char *point_at_own_cell(Generator *g, const Region *region)
{
    const char *index = own_index(g, region);
    return add_scaled(g, generic_base(g, region), index, false, region->pitch);
}

void access_own_cell(Generator *g)
{
    const Region *region = some_own_region(g);
    Place place = own_cell(g, region);
    if (region->space <= SHARED && one_in(g, 6))
        place.space = FORMAT(g, ".volatile%s", place.space);
    if (one_in(g, 2))
        load(g, place);
    if (!one_in(g, 4))
        store(g, place);
    else
        load(g, place);
}

// The words of one record, one at a time and in any order. Others may overlap them meanwhile.
void access_fields(Generator *g)
{
    const Region *own = some_own_region(g);
    bool is_own = own->cell_bytes >= 4;
    const char *index = is_own ? NULL : emit(g, "<index>");
    Place record = is_own ? own_cell(g, own) : input_cell(g, ONE_OF(g, 16, 24, 32), index);
    Elements word = {min_u64(ONE_OF(g, 1, 2, 4, 4, 4, 8), record.bytes / 2), 1};
    unsigned words = record.bytes / word.bytes, field = below(g, words);
    bool stores = is_own && one_in(g, 2);
    for (unsigned count = 2 + below(g, 4); count; count--) {
        Place place = record;
        field = (field + ONE_OF(g, 1, 1, 1, words - 1, 2)) % words;
        place.offset += (int)(field * word.bytes);
        stores ^= is_own && one_in(g, 5);
        (stores ? store_elements : load_elements)(g, place, word);
        if (is_own && one_in(g, 8))
            (stores ? load : store)(g, own_cell(g, own));
    }
}

// The lanes of one access may then be in different spaces.
void access_either_cell(Generator *g)
{
    Place place = {"", "", .bytes = MAX_CELL_BYTES};
    const char *pointers[2];
    for (unsigned i = 0; i < 2; i++) {
        const Region *region = own_region(g, i);
        pointers[i] = point_at_own_cell(g, region);
        place.bytes = min_u64(place.bytes, region->cell_bytes);
    }
    place.address = emit(g, "selp.u64 <+q>, %s, %s, <condition>;", pointers[0], pointers[1]);
    (one_in(g, 2) ? load : store)(g, place);
}

// With no other thread there, any atomic and its result are determined.
void update_own_cell(Generator *g)
{
    const Region *region = some_own_region(g);
    if (region->space > SHARED || region->cell_bytes < 4)
        return;
    Place place = own_cell(g, region);
    const char *result = emit(g, "<v0|v1>");
    if (one_in(g, 4))
        emit(g, "%satom%s.cas.b32 %s, [%s+%d], <v0|v1>, <value>;", place.guard, place.space, result,
             place.address, place.offset);
    else
        emit(g, "%satom%s.<add.u32|exch.b32|max.s32|xor.b32|inc.u32|dec.u32> %s, [%s+%d], <value>;",
             place.guard, place.space, result, place.address, place.offset);
    observe(g, result);
}

static void set_up_tally(Generator *g, Tally *tally, Space space)
{
    static const struct {
        const char *operation, *operand;
        unsigned bytes;
    } kinds[] = {
        {"add.u32", "<value>", 4},
        {"add.u32", "1", 4},
        {"<min|max>.<u32|s32>", "<value>", 4},
        {"xor.b32", "<value>", 4},
        {"<inc|dec>.u32", "1000", 4},
        {"<and|or>.b32", "<linear>", 4},
        {"<add.u64|max.s64|xor.b64>", "<wide>", 8},
    };
    Setup setup = begin_setup(g);
    unsigned kind = below(g, COUNT_OF(kinds)), bytes = kinds[kind].bytes;
    *tally = (Tally){{space, NULL, "t", bytes, bytes, 1, TALLY_CELLS},
                     emit(g, "%s", kinds[kind].operation),
                     kinds[kind].operand};
    Region *region = &tally->region;
    if (space == GLOBAL) {
        region->base = emit(g, "add.u64 <+q>, out, %u;", reserve_output(g, TALLY_CELLS * bytes));
    } else {
        region->row_slots = g->threads;
        allocate(g, region);
        WORDS_ADD(g->arena, &g->function->epilogue, "    bar.sync 0;");
        fill_and_read_back(g, region, true);
        emit(g, "bar.sync 0;");
    }
    end_setup(g, setup);
}

void update_tally(Generator *g)
{
    if (!g->function->is_kernel)
        return;
    // No barrier would order the updates of a thread that exits.
    Space space = g->features & EXITS || one_in(g, 2) ? GLOBAL : SHARED;
    Tally *tally = &g->tallies[space];
    if (!tally->operation)
        set_up_tally(g, tally, space);
    unsigned cells = min_u64(tally->region.row_slots, TALLY_CELLS);
    const char *index = emit(g, "rem.u32 <+r>, <<uniform>|<linear>|<value>>, %u;", cells);
    Place place = locate(g, &tally->region, index, cells);
    bool has_result = one_in(g, 2);
    const char *result = tally->region.cell_bytes == 8 ? "<+q>, " : "<+r>, ";
    emit(g, "%s%s%s.%s %s[%s+%d], %s;", place.guard, has_result ? "atom" : "red", place.space,
         tally->operation, has_result ? result : "", place.address, place.offset, tally->operand);
}

// Each thread writes its cell of the mailbox, and reads another's.
void pass_messages(Generator *g)
{
    Region *mailbox = &g->mailbox;
    if (!g->function->is_kernel)
        return;
    if (!mailbox->slot) {
        Setup setup = begin_setup(g);
        *mailbox = choose_layout(g, one_in(g, 4) ? GLOBAL : SHARED, 1, g->threads);
        mailbox->slot = "t";
        allocate(g, mailbox);
        fill_and_read_back(g, mailbox, false);
        if (g->features & EXITS)
            emit(g, "bar.sync 0;");
        end_setup(g, setup);
    }
    bool within_warp = has_whole_warps(g) && one_in(g, 4);
    const char *wait = within_warp ? "bar.warp.sync -1" : "bar.sync 0";
    store(g, locate(g, mailbox, "t", g->threads));
    emit(g, "%s;", wait);
    const char *sender = within_warp    ? emit(g, "xor.b32 <+r>, t, <1..31>;")
                         : one_in(g, 3) ? emit(g, "<x|y|sub.u32 <a=+r>, %u, t; $a>", g->threads - 1)
                                        : emit(g, "rem.u32 <+r>, <<index>|<linear>>, $N;");
    load(g, locate(g, mailbox, sender, g->threads));
    emit(g, "%s;", wait);
}

// A pointer that a loop may advance `trips` times: down a thread's own cells, or through the input.
Cursor new_cursor(Generator *g, unsigned trips)
{
    const Region *own = some_own_region(g);
    if (own->rows > trips) {
        const char *pointer = add_scaled(g, own->base, own->slot, one_in(g, 2), own->pitch);
        const char *step = emit(g, "mul.wide.u32 <+q>, <?%u>, %u;", own->row_slots, own->pitch);
        return (Cursor){pointer, step, ".global", own->cell_bytes, true};
    }
    unsigned bytes = choose_cell_bytes(g);
    const char *middle = emit(g, "add.u64 <+q>, in, %d;", INPUT_END_BYTES / 2);
    const char *index = emit(g, "<index>");
    const char *pointer = add_scaled(g, middle, index, one_in(g, 2), bytes);
    const char *step =
        emit(g, "mul.wide.s32 <+q>, <<?1|32|-1|-32|<-64..64>>|<?32|64>|lane>, %u;", bytes);
    return (Cursor){pointer, step, one_in(g, 4) ? "" : ".global", bytes, false};
}

void access_at_cursor(Generator *g, const Cursor *cursor)
{
    Place place = {"", cursor->space, cursor->pointer, 0, cursor->bytes};
    (cursor->is_writable && one_in(g, 2) ? store : load)(g, place);
}
