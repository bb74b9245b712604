// Work on two streams that shares memory. The argument names a case. One whose name starts with
// `racy` lacks an order, which its neighbours have in one way or another.
#include "kinds/support.h"

#include <atomic>
#include <map>
#include <string>
#include <thread>

constexpr int COUNT = 64, BYTES = COUNT * sizeof(int);

static cudaStream_t a, b, apart; // the last does not wait for the legacy stream
static cudaEvent_t event;
static int *data, *results, *pinned, *flag;

__global__ void produce(int *out, int value)
{
    out[threadIdx.x] = value; // producer
}

__global__ void consume(const int *in, int *out)
{
    out[threadIdx.x] = in[threadIdx.x] + 1; // consumer
}

__global__ void set_bytes(char *out, char value)
{
    out[2 * threadIdx.x] = value;
}

__global__ void count_up(int *sum)
{
    atomicAdd(sum, 1);
}

__global__ void wait_for(volatile int *word)
{
    while (!*word)
        continue;
}

static void write(cudaStream_t stream, int value = 1)
{
    produce<<<1, COUNT, 0, stream>>>(data, value);
}

static void read(cudaStream_t stream, int part = 0)
{
    consume<<<1, COUNT, 0, stream>>>(data, results + part * COUNT);
}

static void upload(cudaStream_t stream)
{
    CK(cudaMemcpyAsync(data, pinned, BYTES, cudaMemcpyHostToDevice, stream)); // upload
}

static void download(cudaStream_t stream, int *to = pinned)
{
    CK(cudaMemcpyAsync(to, data, BYTES, cudaMemcpyDeviceToHost, stream));
}

static void record(cudaStream_t stream)
{
    CK(cudaEventRecord(event, stream));
}

static void await(cudaStream_t stream)
{
    CK(cudaStreamWaitEvent(stream, event));
}

static void poll(cudaStream_t stream)
{
    while (cudaStreamQuery(stream) == cudaErrorNotReady)
        std::this_thread::yield();
}

static void through_a_host_function()
{
    static std::atomic<bool> is_done;
    write(a);
    CK(cudaLaunchHostFunc(a, [](void *) { is_done = true; }, nullptr));
    while (!is_done)
        std::this_thread::yield();
    read(b);
}

// The reader is queued first.
static void through_a_flag()
{
    wait_for<<<1, 1, 0, b>>>(flag);
    read(b);
    write(a);
    CK(cudaMemsetAsync(flag, 1, 4, a));
}

static void through_a_graph()
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CK(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
    write(a), record(a), await(b), read(b), record(b), await(a);
    CK(cudaStreamEndCapture(a, &graph));
    CK(cudaGraphInstantiate(&executable, graph));
    write(apart, 2), record(apart), await(a);
    CK(cudaGraphLaunch(executable, a));
    record(a), await(b), write(b, 3);
}

// More streams than the checker has tracks, each following the one before.
static void through_many_streams(bool waits)
{
    for (int i = 0; i < 150; i++) {
        cudaStream_t stream;
        CK(cudaStreamCreate(&stream));
        await(stream), write(stream, i + 1), record(stream);
        if (waits)
            CK(cudaStreamSynchronize(stream));
        CK(cudaStreamDestroy(stream));
    }
}

static void in_threads(bool shares)
{
    std::thread other(
        [=] { produce<<<1, COUNT, 0, cudaStreamPerThread>>>(shares ? data : flag, 1); });
    read(cudaStreamPerThread);
    other.join();
}

static void in_bytes(int offset)
{
    set_bytes<<<1, COUNT, 0, a>>>((char *)data, 1);
    set_bytes<<<1, COUNT, 0, b>>>((char *)data + offset, 2);
}

// The parts meet within a word, past the first page of the checker's marks.
static void in_parts(int overlap)
{
    char *bytes = unwritten<char>(10000);
    CK(cudaMemsetAsync(bytes, 1, 5001 + overlap, a));
    CK(cudaMemsetAsync(bytes + 5001, 2, 4999, b));
}

static int pageable[COUNT];

// clang-format off
static const std::map<std::string, void (*)()> cases = {
    {"racy read",           [] { write(a), read(b); }},
    {"racy overwrite",      [] { read(a), write(b); }},
    {"racy writes",         [] { write(a, 1), write(b, 2); }},
    {"one stream",          [] { write(a), read(a); }},
    {"readers",             [] { read(a), read(b, 1), download(apart); }},
    {"same values",         [] { write(a, 0), write(b, 0); }},
    {"racy early record",   [] { record(a), write(a), await(b), read(b); }},
    {"event",               [] { write(a), record(a), await(b), read(b); }},
    {"chain",               [] { write(a), record(a), await(b), record(b), await(apart), read(apart); }},
    {"racy other sync",     [] { write(a), cudaStreamSynchronize(apart), read(b); }},
    {"stream sync",         [] { write(a), cudaStreamSynchronize(a), read(b); }},
    {"query",               [] { write(a), poll(a), read(b); }},
    {"event sync",          [] { write(a), record(a), cudaEventSynchronize(event), read(b); }},
    {"device sync",         [] { write(a), cudaDeviceSynchronize(), read(b); }},
    {"free",                [] { write(a), cudaFree(flag), read(b); }},
    {"racy legacy",         [] { write(nullptr), read(apart); }},
    {"legacy",              [] { write(nullptr), read(b); }},
    {"legacy between",      [] { write(a), record(nullptr), read(b); }},
    {"legacy 2-D fill",     [] { write(a), cudaMemset2D(flag, 4, 0, 4, 1), read(b); }},
    {"legacy sync",         [] { write(a), cudaStreamSynchronize(nullptr), read(apart); }},
    {"racy fill",           [] { cudaMemset(data, 1, BYTES), read(apart); }},
    {"blocking copy",       [] { cudaMemcpy(data, pinned, BYTES, cudaMemcpyDefault), read(apart); }},
    {"racy upload",         [] { upload(a), read(b); }},
    {"racy download",       [] { write(a), download(b); }},
    {"racy copies",         [] { upload(a), download(b); }},
    {"pageable download",   [] { write(a), download(a, pageable), read(b); }},
    {"racy atomic",         [] { count_up<<<1, 1, 0, a>>>(data), read(b); }},
    {"atomics",             [] { count_up<<<1, 1, 0, a>>>(data), count_up<<<1, 1, 0, b>>>(data); }},
    {"racy bytes",          [] { in_bytes(2); }},
    {"neighbouring bytes",  [] { in_bytes(1); }},
    {"racy parts",          [] { in_parts(1); }},
    {"parts",               [] { in_parts(0); }},
    {"racy last word",      [] { cudaMemsetAsync(data + COUNT - 1, 1, 4, a), read(b); }},
    {"next word",           [] { cudaMemsetAsync(results + COUNT, 1, 4, a), read(b); }},
    {"racy threads",        [] { in_threads(true); }},
    {"threads",             [] { in_threads(false); }},
    {"racy after many",     [] { through_many_streams(true), write(a), read(b); }},
    {"many streams",        [] { through_many_streams(false); }},
    {"racy after a flag",   [] { through_a_flag(), cudaDeviceSynchronize(), write(a, 2), read(b); }},
    {"flag",                through_a_flag},
    {"host function",       through_a_host_function},
    {"graph",               through_a_graph},
};
// clang-format on

int main(int count, char **words)
{
    if (count == 1) {
        for (const auto &each : cases)
            puts(each.first.c_str());
        return 0;
    }
    CK(cudaStreamCreate(&a));
    CK(cudaStreamCreate(&b));
    CK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    CK(cudaEventCreate(&event));
    CK(cudaMallocHost(&pinned, BYTES));
    data = zeros(COUNT), results = zeros(2 * COUNT), flag = zeros(COUNT);
    CK(cudaDeviceSynchronize());
    cases.at(words[1])();
    CK(cudaGetLastError());
    return finish();
}
