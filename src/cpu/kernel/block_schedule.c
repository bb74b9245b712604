// Schedules the groups of one block. Generated code handles the common case by itself, where every
// warp is one group and all take the same kind of barrier. This is the general one: groups that
// split, meet at exchanges and named barriers, spin, and merge again.
#include "cpu/kernel/block_state.h"

#include "base/util.h"

#include <string.h>

static char *frame_of(CpuGroup *group)
{
    return (char *)group + CPU_FRAME_OFFSET;
}

static CpuLanes *operands_of(CpuGroup *group)
{
    return (CpuLanes *)frame_of(group);
}

static const CpuPoint *point_of(const Resident *resident, const CpuGroup *group)
{
    return &resident->kernel->points[group->point];
}

static CpuGroup *add_group(Resident *resident)
{
    CpuGroup *group = resident->spare;
    if (group)
        resident->spare = group->next;
    else
        group =
            (CpuGroup *)(resident->group_memory + resident->groups_made++ * resident->group_bytes);
    return resident->groups[resident->group_count++] = group;
}

static CpuGroup *split_off(Resident *resident, CpuGroup *group, LaneMask lanes)
{
    CpuGroup *part = add_group(resident);
    memcpy(part, group, CPU_FRAME_OFFSET + resident->kernel->frame_bytes);
    part->lanes = lanes;
    group->lanes &= ~lanes;
    return part;
}

static void split(CpuBlock *block, CpuGroup *group, LaneMask lanes, uint32_t point)
{
    split_off((Resident *)block, group, lanes)->point = point;
}

void block_start(Resident *resident)
{
    const uint32_t *size = resident->block.launch->block;
    uint32_t threads = size[0] * size[1] * size[2];
    resident->spare = NULL;
    resident->groups_made = resident->group_count = 0;
    resident->block.split = split;
    resident->alone = true;
    memset(resident->barriers, 0, sizeof resident->barriers);

    CpuGroup **link = &resident->block.ready;
    for (uint32_t warp = 0; warp * CPU_WARP_LANES < threads; warp++) {
        CpuGroup *group = *link = add_group(resident);
        group->warp = warp;
        group->point = 0;
        group->lanes = resident->block.live[warp] = low_bits(threads - warp * CPU_WARP_LANES);
        link = &group->next;
    }
    *link = NULL;
}

// Also sorts the groups by warp. Only those that were split off are out of place.
static void drop_empty_groups(Resident *resident)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < resident->group_count; i++) {
        CpuGroup *group = resident->groups[i];
        if (!group->lanes) {
            group->next = resident->spare;
            resident->spare = group;
            continue;
        }
        uint32_t place = kept++;
        for (; place && resident->groups[place - 1]->warp > group->warp; place--)
            resident->groups[place] = resident->groups[place - 1];
        resident->groups[place] = group;
    }
    resident->group_count = kept;
}

// The groups of one warp.
typedef struct Warp {
    CpuGroup **groups;
    uint32_t count;
    LaneMask live;
} Warp;

static Warp warp_from(Resident *resident, uint32_t first, uint32_t end)
{
    Warp warp = {&resident->groups[first], 0, resident->block.live[resident->groups[first]->warp]};
    while (first + warp.count < end && warp.groups[warp.count]->warp == warp.groups[0]->warp)
        warp.count++;
    return warp;
}

static bool waits_at(const Resident *resident, const CpuGroup *group, CpuWait wait)
{
    return !group->is_ready && point_of(resident, group)->wait == wait;
}

// The lanes that wait at an exchange with this key and these members.
static LaneMask find_partners(const Resident *resident, Warp warp, uint32_t key, LaneMask members)
{
    LaneMask found = 0;
    for (uint32_t i = 0; i < warp.count; i++) {
        const CpuGroup *group = warp.groups[i];
        if (waits_at(resident, group, CPU_WAIT_EXCHANGE) && point_of(resident, group)->key == key)
            EACH_LANE (lane, group->lanes)
                found |= (LaneMask)(group->partners[lane] == members) << lane;
    }
    return found;
}

// Gives each group that holds some of `met` the operands of the others.
static void share_operands(const Resident *resident, Warp warp, LaneMask met)
{
    for (uint32_t i = 0; i < warp.count; i++)
        for (uint32_t j = 0; j < warp.count; j++) {
            CpuGroup *to = warp.groups[i], *from = warp.groups[j];
            if (i == j || !(to->lanes & met) || !(from->lanes & met))
                continue;
            uint32_t count = min_u64(point_of(resident, to)->operand_count,
                                     point_of(resident, from)->operand_count);
            for (uint32_t operand = 0; operand < count; operand++)
                EACH_LANE (lane, from->lanes & met)
                    operands_of(to)[operand][lane] = operands_of(from)[operand][lane];
        }
}

// With `is_forced`, lanes go on without the partners that are missing.
static void release_exchanges(Resident *resident, Warp warp, bool is_forced)
{
    LaneMask seen = 0, released = 0, present[CPU_WARP_LANES] = {0};
    for (uint32_t i = 0; i < warp.count; i++) {
        const CpuGroup *group = warp.groups[i];
        while (waits_at(resident, group, CPU_WAIT_EXCHANGE) && group->lanes & ~seen) {
            LaneMask members = group->partners[__builtin_ctz(group->lanes & ~seen)];
            LaneMask met = find_partners(resident, warp, point_of(resident, group)->key, members);
            seen |= met;
            if (members & warp.live & ~met && !is_forced)
                continue;
            share_operands(resident, warp, met);
            released |= met;
            EACH_LANE (lane, met)
                present[lane] = members & met;
        }
    }
    for (uint32_t i = 0; i < warp.count; i++) {
        CpuGroup *group = warp.groups[i];
        if (!(group->lanes & released))
            continue;
        if (group->lanes & ~released)
            split_off(resident, group, group->lanes & ~released);
        memcpy(group->partners, present, sizeof present);
        group->result = present[__builtin_ctz(group->lanes)];
        group->is_ready = true;
    }
}

static bool waits_at_barrier(const Resident *resident, const CpuGroup *group)
{
    return waits_at(resident, group, CPU_WAIT_BLOCK) || waits_at(resident, group, CPU_WAIT_BARRIER);
}

static uint32_t barrier_of(const Resident *resident, const CpuGroup *group)
{
    return waits_at(resident, group, CPU_WAIT_BLOCK) ? 0 : group->barrier % CPU_BARRIER_COUNT;
}

static void open_barrier(Resident *resident, BarrierState *barrier)
{
    for (uint32_t i = 0; i < resident->group_count; i++) {
        CpuGroup *group = resident->groups[i];
        if (barrier->waiting_warps >> group->warp & 1) {
            group->result = barrier->votes;
            group->is_ready = true;
        }
    }
    *barrier = (BarrierState){0};
}

// A warp arrives once all its live lanes are at the barrier, at whichever instructions.
static void arrive(Resident *resident, Warp warp)
{
    const CpuGroup *first = warp.groups[0];
    uint32_t number = barrier_of(resident, first), votes = 0;
    BarrierState *barrier = &resident->barriers[number];
    for (uint32_t i = 0; i < warp.count; i++) {
        const CpuGroup *group = warp.groups[i];
        if (!waits_at_barrier(resident, group) || barrier_of(resident, group) != number)
            return;
        votes += waits_at(resident, group, CPU_WAIT_BARRIER) ? __builtin_popcount(group->votes) : 0;
    }
    if (barrier->waiting_warps >> first->warp & 1)
        return;

    uint32_t threads = waits_at(resident, first, CPU_WAIT_BARRIER) ? first->barrier_threads : 0;
    bool only_arrives = point_of(resident, first)->key;
    barrier->votes += votes;
    barrier->arrived_threads += CPU_WARP_LANES;
    barrier->waiting_warps |= (uint32_t)!only_arrives << first->warp;
    for (uint32_t i = 0; i < warp.count; i++)
        warp.groups[i]->is_ready = only_arrives;
    if (threads && barrier->arrived_threads >= threads)
        open_barrier(resident, barrier);
}

// Threads that have exited hold up no barrier.
static void open_full_barriers(Resident *resident)
{
    uint32_t live_warps = 0;
    for (uint32_t i = 0; i < resident->group_count; i++)
        live_warps |= 1U << resident->groups[i]->warp;
    for (uint32_t number = 0; number < CPU_BARRIER_COUNT; number++)
        if (resident->barriers[number].waiting_warps == live_warps)
            open_barrier(resident, &resident->barriers[number]);
}

static void copy_lanes(char *to, const char *from, const CpuSlot *slot, LaneMask lanes)
{
    if (slot->lane_bits == 1) {
        *(LaneMask *)to = (*(LaneMask *)to & ~lanes) | (*(const LaneMask *)from & lanes);
        return;
    }
    size_t bytes = slot->lane_bits / 8;
    EACH_LANE (lane, lanes)
        memcpy(to + lane * bytes, from + lane * bytes, bytes);
}

// Two ready groups at one point are one again, unless they disagree on a value that lanes share.
static void try_to_merge(const Resident *resident, CpuGroup *into, CpuGroup *other)
{
    const CpuPoint *point = point_of(resident, into);
    const CpuSlot *slots = resident->kernel->slots + point->first_slot;
    bool has_result = point->wait == CPU_WAIT_EXCHANGE || point->wait == CPU_WAIT_BARRIER;
    if (!into->lanes || !other->lanes || !into->is_ready || !other->is_ready ||
        into->point != other->point || (has_result && into->result != other->result))
        return;
    for (const CpuSlot *slot = slots; slot < slots + point->slot_count; slot++)
        if (!slot->lane_bits &&
            memcmp(frame_of(into) + slot->offset, frame_of(other) + slot->offset, slot->bytes) != 0)
            return;

    for (const CpuSlot *slot = slots; slot < slots + point->slot_count; slot++)
        if (slot->lane_bits)
            copy_lanes(frame_of(into) + slot->offset, frame_of(other) + slot->offset, slot,
                       other->lanes);
    LaneMask brought = other->lanes;
    EACH_LANE (lane, point->operand_count ? other->lanes : 0)
        brought |= other->partners[lane];
    for (uint32_t operand = 0; operand < point->operand_count; operand++)
        EACH_LANE (lane, brought)
            operands_of(into)[operand][lane] = operands_of(other)[operand][lane];
    into->lanes |= other->lanes;
    other->lanes = 0;
}

static void merge_groups(Resident *resident, Warp warp)
{
    for (uint32_t i = 0; i < warp.count; i++)
        for (uint32_t j = i + 1; j < warp.count; j++)
            try_to_merge(resident, warp.groups[i], warp.groups[j]);
}

static void meet_partners(Resident *resident, Warp warp)
{
    release_exchanges(resident, warp, false);
}

static void give_up_on_partners(Resident *resident, Warp warp)
{
    release_exchanges(resident, warp, true);
}

static void for_each_warp(Resident *resident, void visit(Resident *, Warp))
{
    for (uint32_t first = 0, end = resident->group_count; first < end;) {
        Warp warp = warp_from(resident, first, end);
        visit(resident, warp);
        first += warp.count;
    }
    drop_empty_groups(resident);
}

// Links the ready groups for the next sweep. Returns whether there are any.
static bool list_ready(Resident *resident)
{
    CpuGroup **link = &resident->block.ready;
    resident->alone = true;
    for (uint32_t i = 0; i < resident->group_count; i++) {
        CpuGroup *group = resident->groups[i];
        resident->alone &= group->is_ready && group->lanes == resident->block.live[group->warp];
        if (group->is_ready) {
            *link = group;
            link = &group->next;
        }
    }
    *link = NULL;
    return resident->block.ready != NULL;
}

BlockProgress block_advance(Resident *resident)
{
    resident->kernel->entry(&resident->block, resident->alone);
    drop_empty_groups(resident);
    if (!resident->group_count)
        return BLOCK_FINISHED;

    bool spins = false;
    for (uint32_t i = 0; i < resident->group_count; i++) {
        CpuGroup *group = resident->groups[i];
        CpuWait wait = point_of(resident, group)->wait;
        group->is_ready = wait == CPU_WAIT_STEP || wait == CPU_WAIT_YIELD;
        spins |= wait == CPU_WAIT_YIELD;
    }
    for_each_warp(resident, meet_partners);
    for_each_warp(resident, arrive);
    open_full_barriers(resident);
    for_each_warp(resident, merge_groups);

    // Code that names lanes which never come is undefined, but GPUs mostly let it through.
    if (!list_ready(resident))
        for_each_warp(resident, give_up_on_partners);
    if (!list_ready(resident)) {
        const CpuLaunch *launch = resident->block.launch;
        launch->services->fault(launch, CPU_FAULT_DEADLOCK);
    }
    return spins ? BLOCK_SPINNING : BLOCK_RUNNING;
}
