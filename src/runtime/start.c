// Starts the driver.
#include "runtime/runtime.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

_Thread_local ThreadState this_thread;
DriverTable driver_tables[2];
int device_count;

static _Atomic bool has_started;
static Status start_status;

// The driver refuses a child too, but a call must not first meet a lock that another thread held.
static void stop_in_child(void)
{
    has_started = true;
    if (start_status == cudaSuccess)
        start_status = cudaErrorInitializationError;
}

static Status start(void)
{
    if (pthread_atfork(NULL, NULL, stop_in_child))
        return cudaErrorMemoryAllocation;
    void *library = driver_open(recorded_tree());
    if (!library)
        return errno == ENOMEM ? cudaErrorMemoryAllocation : cudaErrorInsufficientDriver;
    driver_table_bind(&driver_tables[STREAM_LEGACY], library, STREAM_LEGACY);
    driver_table_bind(&driver_tables[STREAM_PER_THREAD], library, STREAM_PER_THREAD);
    TRY(driver()->cuInit(0));
    return driver()->cuDeviceGetCount(&device_count);
}

static void start_once(void)
{
    start_status = start();
    has_started = true;
}

Status start_driver(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!atomic_load_explicit(&has_started, memory_order_acquire))
        pthread_once(&once, start_once);
    return start_status;
}
