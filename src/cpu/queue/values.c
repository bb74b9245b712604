// Stream operations on single words of memory: waiting for a value, and writing one.
#include "cpu/queue/values.h"

#include "cpu/memory/memory.h"
#include "cpu/queue/stream.h"
#include "cpu/tool.h"

#include <string.h>
#include <time.h>

enum { MAX_BATCH = 255 };

typedef struct ValuesTask {
    Task task;
    unsigned count;
    CUstreamBatchMemOpParams steps[];
} ValuesTask;

static bool is_wait(CUstreamBatchMemOpType type)
{
    return type == CU_STREAM_MEM_OP_WAIT_VALUE_32 || type == CU_STREAM_MEM_OP_WAIT_VALUE_64;
}

// 0 for a step that only orders the others, as our atomic accesses do anyway.
static size_t word_size(CUstreamBatchMemOpType type)
{
    if (type == CU_STREAM_MEM_OP_WAIT_VALUE_32 || type == CU_STREAM_MEM_OP_WRITE_VALUE_32)
        return 4;
    return type == CU_STREAM_MEM_OP_WAIT_VALUE_64 || type == CU_STREAM_MEM_OP_WRITE_VALUE_64 ? 8
                                                                                             : 0;
}

static unsigned comparison(const CUstreamBatchMemOpParams *step)
{
    return step->waitValue.flags & ~CU_STREAM_WAIT_VALUE_FLUSH;
}

bool value_has_arrived(const CUstreamBatchMemOpParams *step)
{
    unsigned bits = 8 * word_size(step->operation);
    uint64_t wanted = bits == 32 ? step->waitValue.value : step->waitValue.value64;
    uint64_t seen = bits == 32 ? *(_Atomic uint32_t *)step->waitValue.address
                               : *(_Atomic uint64_t *)step->waitValue.address;
    switch (comparison(step)) {
    case CU_STREAM_WAIT_VALUE_GEQ: return sign_extend(seen - wanted, bits) >= 0; // counters wrap
    case CU_STREAM_WAIT_VALUE_EQ: return seen == wanted;
    case CU_STREAM_WAIT_VALUE_AND: return seen & wanted;
    default: return ~(seen | wanted) & low_bits(bits);
    }
}

// Whoever writes the word does not tell us, so we look, less and less often.
void value_wait(const CUstreamBatchMemOpParams *step, CUcontext context)
{
    for (long pause = 1000; !value_has_arrived(step) && !context->error;) {
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
        pause = min_u64(2 * pause, 1000 * 1000);
    }
}

bool may_wait(const Task *task, const Seat *seat)
{
    if (seat && context_fail(task->context, CUDA_ERROR_OUT_OF_MEMORY))
        report("cannot start a thread for a stream that has to wait");
    return !seat;
}

static void run_values(Task *task, Seat *seat)
{
    const ValuesTask *batch = (ValuesTask *)task;
    for (unsigned i = 0; i < batch->count && !task->context->error; i++) {
        const CUstreamBatchMemOpParams *step = &batch->steps[i];
        if (is_wait(step->operation)) {
            if (!value_has_arrived(step) && may_wait(task, seat))
                value_wait(step, task->context);
            continue;
        }
        TELL_TOOL(write, (void *)step->writeValue.address, NULL, word_size(step->operation));
        if (word_size(step->operation) == 4)
            *(_Atomic uint32_t *)step->writeValue.address = step->writeValue.value;
        else if (word_size(step->operation) == 8)
            *(_Atomic uint64_t *)step->writeValue.address = step->writeValue.value64;
    }
}

CUresult unchecked_values_task(const CUstreamBatchMemOpParams *steps, unsigned count, Task **task)
{
    TaskKind kind = TASK_COMPUTE;
    for (unsigned i = 0; i < count; i++)
        if (is_wait(steps[i].operation))
            kind = TASK_BLOCKING;
    *task = task_new(kind, run_values, sizeof(ValuesTask) + count * sizeof *steps);
    REQUIRE(*task, OUT_OF_MEMORY);
    ValuesTask *batch = (ValuesTask *)*task;
    batch->count = count;
    memcpy(batch->steps, steps, count * sizeof *steps);
    return CUDA_SUCCESS;
}

static bool is_valid(const CUstreamBatchMemOpParams *step)
{
    size_t size = word_size(step->operation);
    if (!size)
        return step->operation == CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES ||
               step->operation == CU_STREAM_MEM_OP_BARRIER;
    bool waits = is_wait(step->operation);
    Allocation allocation;
    return step->waitValue.address % size == 0 &&
           memory_is_usable((void *)step->waitValue.address, size, !waits, &allocation) &&
           (waits ? comparison(step) <= CU_STREAM_WAIT_VALUE_NOR
                  : step->writeValue.flags <= CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
}

CUresult values_task(const Operation *operation, Task **task)
{
    const CUDA_BATCH_MEM_OP_NODE_PARAMS *batch = &operation->params.memOp;
    REQUIRE(batch->paramArray && batch->count <= MAX_BATCH && batch->flags == 0, INVALID_VALUE);
    for (unsigned i = 0; i < batch->count; i++)
        REQUIRE(is_valid(&batch->paramArray[i]), INVALID_VALUE);
    return unchecked_values_task(batch->paramArray, batch->count, task);
}

CUresult cpu_cuStreamBatchMemOp(CUstream stream, unsigned count, CUstreamBatchMemOpParams *steps,
                                unsigned flags)
{
    TRY(stream_resolve(&stream));
    CUgraphNodeParams params = {.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
                                .memOp = {stream->object.context, count, steps, flags}};
    return stream_enqueue(stream, &(Operation){.params = params});
}

#define SINGLE_STEP(name, Word, type)                                                     \
    CUresult cpu_##name(CUstream stream, CUdeviceptr address, Word value, unsigned flags) \
    {                                                                                     \
        CUstreamBatchMemOpParams step =                                                   \
            value_step(CU_STREAM_MEM_OP_##type, address, value, flags);                   \
        return cpu_cuStreamBatchMemOp(stream, 1, &step, 0);                               \
    }

SINGLE_STEP(cuStreamWaitValue32, cuuint32_t, WAIT_VALUE_32)
SINGLE_STEP(cuStreamWaitValue64, cuuint64_t, WAIT_VALUE_64)
SINGLE_STEP(cuStreamWriteValue32, cuuint32_t, WRITE_VALUE_32)
SINGLE_STEP(cuStreamWriteValue64, cuuint64_t, WRITE_VALUE_64)
