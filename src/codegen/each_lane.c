// Does an access one lane after another, which suits any address and any mask.
#include "codegen/access.h"

static void access_one_lane(const LaneLoop *loop, const Access *access, Ref pointer,
                            const Spilled *values, Ref results)
{
    Builder b = loop->b;
    Ref operands[IR_MAX_ELEMENTS] = {NULL};
    for (unsigned i = 0; i < access->value_count; i++)
        operands[i] = read_lane(loop, &values[i]);
    for (unsigned i = 0; i < access->count; i++) {
        Ref element = byte_offset(b, pointer, i * access->bits / 8), result = NULL;
        if (access->op == IR_LOAD)
            result = load_elements(b, access, int_type(access->bits), element);
        else if (access->op == IR_STORE)
            store_elements(b, access, operands[i], element);
        else
            result = apply_atomic(b, access, element, operands);
        if (access->result_count)
            write_lane(loop, scratch_at(b, results, i), result);
    }
}

void access_each_lane(Builder b, const Access *access, Ref *results)
{
    SpilledAddress address = spill_address(b, access);
    Spilled values[IR_MAX_ELEMENTS];
    for (unsigned i = 0; i < access->value_count; i++)
        values[i] = spill(b, &access->values[i], new_scratch(b, 1));
    Ref memory = new_scratch(b, access->result_count);

    LaneLoop loop = begin_lane_loop(b, access->mask);
    access_one_lane(&loop, access, read_address(&loop, access, &address), values, memory);
    end_lane_loop(&loop);

    for (unsigned i = 0; i < access->result_count; i++)
        results[i] = read_all_lanes(b, scratch_at(b, memory, i), access->bits);
}
