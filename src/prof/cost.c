// These are the rules of the GPUs since Volta, as Nsight Compute's counters show them.
#include "prof/cost.h"

#include "base/util.h"

enum { SECTOR_BYTES = 32, BANKS = 32, BANK_BYTES = 4, WAVEFRONT_BYTES = BANKS * BANK_BYTES };

// Sorts the lanes' addresses, in units, and returns how many there are. Most are in order already.
static unsigned sort_units(Access access, unsigned unit_bytes, uint64_t units[CPU_WARP_LANES])
{
    unsigned count = 0, shift = trailing_zeros(unit_bytes);
    for (LaneMask rest = access.lanes; rest; rest &= rest - 1) {
        uint64_t unit = access.addresses[trailing_zeros(rest)] >> shift;
        unsigned at = count++;
        for (; at > 0 && units[at - 1] > unit; at--)
            units[at] = units[at - 1];
        units[at] = unit;
    }
    return count;
}

void count_global(Counts *counts, Access access)
{
    uint64_t addresses[CPU_WARP_LANES];
    unsigned count = sort_units(access, 1, addresses), distinct = 1, sectors = 1;
    for (unsigned i = 1; i < count; i++) {
        distinct += addresses[i] != addresses[i - 1];
        sectors += (addresses[i] ^ addresses[i - 1]) >= SECTOR_BYTES;
    }
    counts->requests++;
    counts->sectors += sectors;
    // Misaligned accesses, which only the CPU device lets pass, may overlap.
    counts->needed_sectors +=
        min_u64(align_up((uint64_t)distinct * access.bytes, SECTOR_BYTES) / SECTOR_BYTES, sectors);
}

// A bank gives one word in each pass, to all the lanes that want it, unless they are atomic.
static unsigned passes_for(Access access)
{
    uint64_t units[CPU_WARP_LANES];
    uint8_t wanted[BANKS] = {0};
    unsigned unit_bytes = max_u64(access.bytes, BANK_BYTES), passes = 0;
    unsigned count = sort_units(access, unit_bytes, units),
             last_column = WAVEFRONT_BYTES / unit_bytes - 1;
    for (unsigned i = 0; i < count; i++)
        if (i == 0 || units[i] != units[i - 1] || access.is_atomic)
            passes = max_u64(passes, ++wanted[units[i] & last_column]);
    return passes;
}

// Whether each lane has the address of the one whose number differs in this bit.
static bool is_in_pairs(Access access, unsigned bit)
{
    for (unsigned lane = 0; lane < CPU_WARP_LANES; lane++)
        if (access.lanes >> lane & access.lanes >> (lane ^ bit) & 1 &&
            access.addresses[lane] != access.addresses[lane ^ bit])
            return false;
    return true;
}

// Wide accesses go by halves or quarters of the warp. Twice as many lanes can load together if
// they do so in pairs.
void count_shared(Counts *counts, Access access)
{
    unsigned width = WAVEFRONT_BYTES / max_u64(access.bytes, BANK_BYTES);
    if (width < CPU_WARP_LANES && access.is_load &&
        (is_in_pairs(access, 1) || is_in_pairs(access, 2)))
        width *= 2;
    counts->shared_requests++;
    for (unsigned first = 0; first < CPU_WARP_LANES; first += width) {
        Access part = access;
        part.lanes &= low_bits(width) << first;
        unsigned passes = passes_for(part);
        counts->wavefronts += passes;
        counts->conflicts += passes - (passes > 0);
    }
}
