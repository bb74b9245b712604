// An mbarrier object, and the state that an arrival returns: the arrivals that are pending, those
// that each phase expects, and the phase's parity.
#pragma once

enum {
    MBARRIER_COUNT_MASK = (1 << 20) - 1,
    MBARRIER_EXPECTED_SHIFT = 32,
    MBARRIER_PHASE_SHIFT = 63,
};
