// Whatever a long-running program repeats must leave the process the size that it was.
#include "footprint.h"
#include "stress.h"

static texture<u32> words;

__global__ void add_fetched(u32 *sum)
{
    *sum += tex1Dfetch(words, 0);
}

// Repeats a step that adds `amount` to a word, first to fill the caches and then measured.
template <class Step> void repeat(const char *what, long count, u32 amount, Step step)
{
    const long warm_up = 100;
    cudaStream_t stream = new_stream();
    u32 *word = new_word(stream);
    for (long i = 0; i < warm_up; i++)
        step(stream, word);
    EQ(read_word(word, stream), warm_up * amount);
    Footprint before = measure_footprint();
    for (long i = 0; i < count; i++)
        step(stream, word);
    EQ(read_word(word, stream), (warm_up + count) * amount);
    REQUIRE(has_stayed_flat(what, count, before));
    CK(cudaFree(word));
    CK(cudaStreamDestroy(stream));
}

static void launch(cudaStream_t stream, u32 *word)
{
    add<<<1, 1, 0, stream>>>(word, 1);
}

static void launch_in_new_stream(cudaStream_t stream, u32 *word)
{
    cudaEvent_t event;
    cudaStream_t other = new_stream();
    CK(cudaEventCreate(&event));
    launch(other, word);
    CK(cudaLaunchHostFunc(other, [](void *) {}, nullptr));
    CK(cudaEventRecord(event, other));
    CK(cudaStreamWaitEvent(stream, event));
    CK(cudaStreamDestroy(other));
    CK(cudaEventDestroy(event));
    CK(cudaStreamSynchronize(stream));
}

static void launch_on_new_thread(cudaStream_t, u32 *word)
{
    on_threads(1, [=](int) {
        launch(cudaStreamPerThread, word);
        CK(cudaStreamSynchronize(cudaStreamPerThread));
    });
}

static void launch_with_new_memory(cudaStream_t stream, u32 *word)
{
    static u32 turn;
    size_t size = size_t(32 << 10) << turn++ % 4 * 2;
    void *plain, *pooled, *pinned;
    CK(cudaMalloc(&plain, size));
    CK(cudaMallocHost(&pinned, size));
    CK(cudaMallocAsync(&pooled, size, stream));
    for (void *memory : {plain, pooled, pinned})
        CK(cudaMemsetAsync(memory, 0, size, stream));
    launch(stream, word);
    CK(cudaFreeAsync(pooled, stream));
    CK(cudaFreeHost(pinned));
    CK(cudaFree(plain));
}

// Whatever a context still holds goes with it.
static void leave_things_behind()
{
    CUmodule module;
    cudaEvent_t event;
    cudaStream_t stream = new_stream();
    u32 *one = new_word(stream), *sum = new_word(stream);
    CK(cuModuleLoadData(&module, ADD_PTX));
    CK(cudaEventCreate(&event));
    CK(cudaBindTexture(nullptr, words, one, sizeof *one));
    launch(stream, one);
    add_fetched<<<1, 1, 0, stream>>>(sum);
    EQ(read_word(sum, stream), 1);
    launch(cudaStreamPerThread, one);
    CK(cudaEventRecord(event, cudaStreamPerThread));
}

template <class End> void repeat_contexts(const char *what, long count, End use_and_end)
{
    for (int i = 0; i < 100; i++)
        use_and_end();
    Footprint before = measure_footprint();
    for (long i = 0; i < count; i++)
        use_and_end();
    REQUIRE(has_stayed_flat(what, count, before));
}

int main(int count, char **arguments)
{
    read_arguments(count, arguments);
    repeat("launches", sized(50000, 1000000), 1, launch);
    repeat("modules", sized(400, 10000), 1, add_through_module);
    repeat("libraries", sized(400, 10000), 1, add_through_library);
    repeat("graphs", sized(1000, 100000), 2, add_through_graph);
    repeat("streams", sized(500, 20000), 1, launch_in_new_stream);
    repeat("threads", sized(300, 10000), 1, launch_on_new_thread);
    repeat("allocations", sized(500, 20000), 1, launch_with_new_memory);
    if (!is_cpu_device()) // where a context takes a large part of a second
        return done();
    repeat_contexts("resets", sized(300, 10000), [] {
        leave_things_behind();
        CK(cudaDeviceReset());
    });
    repeat_contexts("contexts", sized(300, 10000), [] {
        CUcontext context;
        CK(cuCtxCreate(&context, 0, 0));
        leave_things_behind();
        CK(cuCtxDestroy(context));
    });
    return done();
}
