// Follows which work of the streams happens before which, from the calls that the host makes. It
// may take two pieces of work for ordered that are not, and never the other way round.
#pragma once

#include <cuda.h>
#include <stdbool.h>
#include <stdint.h>

enum { TRACK_BITS = 6, TRACK_COUNT = 1 << TRACK_BITS }; // a stream with work in flight has a track

// For each track, the time of the latest work that is known to be over.
typedef struct StreamClock {
    uint32_t times[TRACK_COUNT];
} StreamClock;

// One launch, copy or fill.
typedef struct Turn {
    uint64_t stream_id;
    uint32_t track, time;
    StreamClock known; // itself too
} Turn;

// What the host does. Until streams_watch, these do nothing.

void streams_watch(void);
// Before it gives work to a stream. False if that work is not to be checked.
bool streams_queue(CUstream stream, Turn *turn);
// After a call that has succeeded.
void streams_record(CUevent event, CUstream stream);
void streams_await(CUstream stream, CUevent event);
void streams_learn_stream(CUstream stream);
void streams_learn_event(CUevent event);
void streams_learn_all(void);

// What the device does, in the order of each stream.

// A launch cannot carry its turn, so that comes just before it.
void streams_announce(const Turn *turn);
// False if none has been announced.
bool streams_take_turn(uint64_t stream_id, Turn *turn);
void streams_begin_turn(Turn *turn);

// Between these two, something may give an order that no call shows, as a flag in memory does. All
// work that has begun then counts as coming before all that begins later. They nest.
void streams_hide_order(void);
void streams_reveal_order(void);
