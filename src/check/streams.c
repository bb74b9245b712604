// Streams, events and the host each have a vector clock. The host's threads share one, since what
// they tell one another cannot be seen.
#include "check/check.h"

typedef struct Track {
    uint64_t stream_id;
    CUcontext context;
    bool is_legacy, is_blocking;
    StreamClock clock;
} Track;

static atomic_bool is_watching;

// As the calls are made.
static struct {
    pthread_mutex_t lock;
    Track tracks[TRACK_COUNT];
    StreamClock host;
    Arena arena;
    Map events; // of StreamClock, by handle
} queued = {.lock = PTHREAD_MUTEX_INITIALIZER};

// As the work is done.
static struct {
    pthread_mutex_t lock;
    Turn announced[TRACK_COUNT]; // with a time of 0 where there is none
    StreamClock begun, settled;
    uint64_t hidden_count;
} running = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void join(StreamClock *clock, const StreamClock *more)
{
    for (unsigned i = 0; i < TRACK_COUNT; i++)
        clock->times[i] = clock->times[i] > more->times[i] ? clock->times[i] : more->times[i];
}

// The host's side

void streams_watch(void)
{
    is_watching = true;
}

// False if the stream is captured or bad, so that a call gives it no work.
static bool identify(CUstream stream, Track *track)
{
    bool is_legacy = !stream || stream == CU_STREAM_LEGACY;
    if (!is_legacy)
        streams_watch();
    CUstreamCaptureStatus capture;
    unsigned long long id;
    unsigned flags;
    CUcontext context;
    if (!is_watching || inner.cuStreamIsCapturing(stream, &capture) ||
        capture != CU_STREAM_CAPTURE_STATUS_NONE || inner.cuStreamGetId(stream, &id) ||
        inner.cuStreamGetFlags(stream, &flags) || inner.cuStreamGetCtx(stream, &context))
        return false;
    *track = (Track){id, context, is_legacy, .is_blocking = !(flags & CU_STREAM_NON_BLOCKING)};
    return true;
}

static bool is_over(const Track *track)
{
    for (unsigned i = 0; i < TRACK_COUNT; i++)
        if (track->clock.times[i] > queued.host.times[i])
            return false;
    return true;
}

// A new stream takes over a track that the host has waited for, and carries on with its time.
static Track *find_or_add(const Track *stream)
{
    Track *spare = NULL;
    for (Track *track = queued.tracks; track < queued.tracks + TRACK_COUNT; track++)
        if (track->context && track->stream_id == stream->stream_id)
            return track;
    for (Track *track = queued.tracks; !spare && track < queued.tracks + TRACK_COUNT; track++)
        spare = is_over(track) ? track : NULL;
    if (spare)
        *spare = *stream;
    return spare;
}

// The stream's track, which knows what its next work follows. NULL if all tracks are in use.
static Track *advance(const Track *stream)
{
    Track *own = find_or_add(stream);
    if (!own) {
        streams_hide_order();
        return NULL;
    }
    join(&own->clock, &queued.host);
    for (const Track *other = queued.tracks; other < queued.tracks + TRACK_COUNT; other++)
        if (other->context == own->context && other->is_blocking && own->is_blocking &&
            (other->is_legacy || own->is_legacy))
            join(&own->clock, &other->clock);
    return own;
}

bool streams_queue(CUstream stream, Turn *turn)
{
    Track identity;
    if (!identify(stream, &identity))
        return false;
    HOLD(&queued.lock);
    Track *track = advance(&identity);
    if (!track)
        return false;
    uint32_t number = track - queued.tracks, *time = &track->clock.times[number];
    *time += *time < UINT32_MAX;
    *turn = (Turn){track->stream_id, number, *time, track->clock};
    return true;
}

// Adds what the stream knows to a clock, and the other way round.
static void exchange(CUstream stream, StreamClock *learner, const StreamClock *teacher)
{
    Track identity;
    if (!identify(stream, &identity))
        return;
    HOLD(&queued.lock);
    Track *track = advance(&identity);
    if (track && teacher)
        join(&track->clock, teacher);
    if (track && learner)
        join(learner, &track->clock);
}

// A record adds to what the event knew, which saves following when events are destroyed.
static StreamClock *clock_of(CUevent event)
{
    HOLD(&queued.lock);
    void **slot = map_slot(&queued.arena, &queued.events, &event, sizeof(CUevent));
    if (!*slot)
        *slot = ARENA_NEW(&queued.arena, StreamClock);
    return *slot;
}

void streams_record(CUevent event, CUstream stream)
{
    exchange(stream, clock_of(event), NULL);
}

void streams_await(CUstream stream, CUevent event)
{
    exchange(stream, NULL, clock_of(event));
}

void streams_learn_stream(CUstream stream)
{
    exchange(stream, &queued.host, NULL);
}

void streams_learn_event(CUevent event)
{
    const StreamClock *clock = clock_of(event);
    HOLD(&queued.lock);
    join(&queued.host, clock);
}

// No clock knows more of a track than the track's own.
void streams_learn_all(void)
{
    if (!is_watching)
        return;
    HOLD(&queued.lock);
    for (unsigned i = 0; i < TRACK_COUNT; i++)
        queued.host.times[i] = max_u64(queued.host.times[i], queued.tracks[i].clock.times[i]);
}

// The device's side

// Two host threads may share a stream, and then each launch may take the other's turn.
void streams_announce(const Turn *turn)
{
    HOLD(&running.lock);
    Turn *announced = &running.announced[turn->track], earlier = *announced;
    *announced = *turn;
    if (earlier.time && earlier.stream_id == turn->stream_id)
        join(&announced->known, &earlier.known);
}

static bool take_announced(uint64_t stream_id, Turn *turn)
{
    *turn = (Turn){0};
    HOLD(&running.lock);
    for (Turn *each = running.announced; each < running.announced + TRACK_COUNT; each++)
        if (each->time && each->stream_id == stream_id) {
            join(&each->known, &turn->known);
            *turn = *each;
            each->time = 0;
        }
    return turn->time;
}

bool streams_take_turn(uint64_t stream_id, Turn *turn)
{
    if (!is_watching || !take_announced(stream_id, turn))
        return false;
    streams_begin_turn(turn);
    return true;
}

void streams_begin_turn(Turn *turn)
{
    HOLD(&running.lock);
    if (running.hidden_count)
        running.settled = running.begun;
    join(&turn->known, &running.settled);
    running.begun.times[turn->track] = max_u64(running.begun.times[turn->track], turn->time);
}

void streams_hide_order(void)
{
    HOLD(&running.lock);
    running.hidden_count++;
}

void streams_reveal_order(void)
{
    HOLD(&running.lock);
    running.settled = running.begun;
    running.hidden_count--;
}
