// A correct program, built with a sanitizer against the ordinary libraries, gets no report. Its one
// real bug, in a child process, does.
#include "stress.h"

#include <sys/wait.h>

struct Record {
    u32 words[100];
};

static void use_device(int number)
{
    cudaStream_t stream = new_stream();
    u32 *word = new_word(stream), *large, calls = 0;
    std::vector<Record> records(1000, Record{{u32(number)}});
    const size_t size = records.size() * sizeof(Record);
    CK(cudaMalloc(&large, size));
    for (u32 round = 1; round <= 20; round++) {
        calls++;
        CK(cudaLaunchHostFunc(stream, [](void *count) { ++*(u32 *)count; }, &calls));
        CK(cudaMemcpyAsync(large, records.data(), size, cudaMemcpyDefault, stream));
        add<<<1, 1, 0, stream>>>(large, 1);
        add_through_graph(stream, word);
        CK(cudaMemcpyAsync(records.data(), large, size, cudaMemcpyDefault, stream));
        // The ways of waiting that take no lock once the work is done.
        while (round % 2 && cudaStreamQuery(stream) == cudaErrorNotReady)
            usleep(100);
        CK(cudaStreamSynchronize(stream));
        records.back() = records.front();
        CK(records.back().words[0] != number + round || calls != 2 * round);

        CK(cudaMemsetAsync(large, 0, size, stream));
        CK(cudaLaunchHostFunc(stream, [](void *count) { ++*(u32 *)count; }, &calls));
        usleep(round % 2 * 1000);
        CK(cudaStreamSynchronize(stream));
        calls--;
    }
    CK(read_word(word, stream) != 40);
    CK(cudaFree(large));
    CK(cudaFree(word));
    CK(cudaStreamDestroy(stream));
}

// Both a race and an overrun.
static void misbehave()
{
    CK(!freopen("/dev/null", "w", stderr));
    use_device(0);
    volatile u32 *words = new u32[1];
    std::thread other([=] { words[1] = 1; });
    usleep(10000);
    words[1] = 2;
    other.join();
    delete[] words;
}

int main(int count, char **arguments)
{
    read_arguments(count, arguments);
    int status;
    if (fork() == 0)
        return misbehave(), 0;
    REQUIRE(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) != 0);

    on_threads(4, use_device);
    add<<<1, 1>>>(nullptr, 1);
    EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    return done();
}
