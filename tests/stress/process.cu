// CUDA around the start, the forks and the end of a process. Each scenario is a run of this
// program, whose output and status are compared with the table at the end.
#include "footprint.h"
#include "stress.h"

#include <atomic>
#include <string>
#include <sys/wait.h>

static bool is_scenario(const char *name)
{
    const char *chosen = getenv("SCENARIO");
    return chosen && strcmp(chosen, name) == 0;
}

static __device__ u32 uses;

__global__ void count_use()
{
    atomicAdd(&uses, 1);
}

// Prints how many uses there have been, and this one's place.
static void use(const char *place)
{
    u32 count = 0;
    count_use<<<1, 1>>>();
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess)
        status = cudaMemcpyFromSymbol(&count, uses, sizeof count);
    if (status == cudaSuccess)
        printf("%u %s;", count, place);
    else
        printf("%s in %s;", cudaGetErrorName(status), place);
    fflush(stdout);
}

// Constructors and destructors

static struct Static {
    Static()
    {
        if (is_scenario("constructor"))
            use("constructor");
    }
    ~Static()
    {
        if (is_scenario("constructor") || is_scenario("destructors") || is_scenario("last_moment"))
            use("static");
    }
} static_object;

static void destructors()
{
    struct PerThread {
        ~PerThread() { use("thread_local"); }
    };
    auto give_thread_an_object = [](int) { thread_local PerThread object; };
    atexit([] { use("atexit"); });
    use("main");
    on_threads(1, give_thread_an_object);
    give_thread_an_object(0);
}

// Forks

template <class Child> void in_child(Child child)
{
    fflush(stdout);
    pid_t process = fork();
    if (process == 0) {
        alarm(60);
        child();
        // The other threads' memory has no owner here, and a sanitizer would take it for leaks.
        fflush(stdout);
        is_sanitized() ? _exit(0) : exit(0);
    }
    int status;
    if (waitpid(process, &status, 0) != process || status != 0)
        printf("the child ended with status %#x;", status);
}

static void fork_before_start()
{
    in_child([] { use("child"); });
    use("parent");
}

static void print_answers_of_child(cudaStream_t stream, u32 *word)
{
    int number;
    void *memory;
    CUcontext context;
    auto print = [](int status) { printf("%d ", status); };
    print(cudaMalloc(&memory, 4));
    print(cudaMemset(word, 0, 4));
    print(cudaStreamSynchronize(stream));
    print(cudaDeviceSynchronize());
    print(cudaFree(word));
    print(cudaSetDevice(0));
    print(cudaGetDeviceCount(&number));
    print(cudaGetDevice(&number));
    print(cudaDeviceReset());
    print(cuInit(0));
    print(cuCtxGetCurrent(&context));
    print(cuCtxSynchronize());
    print(cudaDriverGetVersion(&number));
    use("child");
}

static void fork_after_start()
{
    cudaStream_t stream = new_stream();
    u32 *word = new_word();
    use("parent");
    for (int i = 0; i < 1000; i++)
        add<<<1, 1, 0, stream>>>(word, 1);
    in_child([=] { print_answers_of_child(stream, word); });
    printf("%u added;", read_word(word, stream));
    use("parent");
}

// Takes most of the locks that there are, until `stops`.
static void keep_busy(const std::atomic<bool> &stops, std::atomic<int> &rounds)
{
    cudaStream_t stream = new_stream();
    u32 *word = new_word(stream), sum = 0;
    for (; !stops; rounds++) {
        cudaKernel_t kernel;
        CK(cudaGetKernel(&kernel, add));
        add_through_library(stream, word);
        add_through_graph(stream, word);
        CK(cudaFree(new_word(stream)));
        CK(read_word(word, stream) != (sum += 3));
    }
}

// The first forks come while CUDA starts, so their children may still be able to start it.
static void fork_among_threads()
{
    std::atomic<bool> stops(false);
    std::atomic<int> rounds(0);
    on_threads(4, [&](int number) {
        if (number)
            return keep_busy(stops, rounds);
        while (is_sanitized() && !rounds) // which lets no such child start a thread
            usleep(1000);
        for (long left = sized(20, 1000); left;) {
            bool has_started = rounds > 0;
            in_child([=] {
                cudaError_t status = cudaFree(nullptr);
                CK(status != cudaErrorInitializationError && (has_started || status));
            });
            left -= has_started;
        }
        stops = true;
    });
    use("parent");
}

// Exits

__global__ void spin(const volatile u32 *word)
{
    while (*word == 0) {
    }
}

__global__ void greet()
{
    printf("from the kernel;");
}

static void exit_with_queue()
{
    u32 *word = new_word();
    for (int i = 0; i < 3000; i++) {
        add<<<64, 64>>>(word, 1);
        if (i % 100 == 0)
            CK(cudaLaunchHostFunc(nullptr, [](void *) { usleep(1000); }, nullptr));
    }
}

static void exit_with_spinning_kernel()
{
    spin<<<8, 32>>>(new_word());
    CK(cudaGetLastError());
    usleep(10000);
}

static void exit_while_main_waits()
{
    exit_with_spinning_kernel();
    std::thread([] {
        usleep(10000);
        exit(7);
    }).detach();
    CK(cudaDeviceSynchronize());
}

static void exit_from_callback()
{
    CK(cudaLaunchHostFunc(nullptr, [](void *) { exit(7); }, nullptr));
    CK(cudaDeviceSynchronize());
}

// The threads' calls go on working to the end.
static void exit_among_threads()
{
    static std::atomic<bool> never;
    static std::atomic<int> rounds;
    for (int i = 0; i < 4; i++)
        std::thread([] { keep_busy(never, rounds); }).detach();
    while (rounds < 20)
        usleep(1000);
}

static void exit_while_compiling()
{
    static std::atomic<bool> has_begun;
    setenv("HEDDLE_CACHE_DIR", "/dev/null", true);
    u32 *word = new_word();
    std::thread([=] {
        has_begun = true;
        for (int threads = 1;; threads = threads % 1024 + 1)
            add<<<1, threads>>>(word, 1);
    }).detach();
    while (!has_begun)
        usleep(1000);
    usleep(20000);
}

// As on a GPU, output appears only when the host waits.
static void exit_with_output()
{
    greet<<<1, 1>>>();
    CK(cudaDeviceSynchronize());
    greet<<<1, 1>>>();
    usleep(20000);
}

static void reset_with_output()
{
    greet<<<1, 1>>>();
    CK(cudaDeviceReset());
}

// The answers for any device are also those of NVIDIA's runtime 13.0 on an H100.
enum Devices { ANY, CPU_ONLY };

static const struct Scenario {
    const char *name;
    void (*run)();
    Devices devices;
    int status;
    const char *output;
} SCENARIOS[] = {
    {"constructor", [] { use("main"); }, ANY, 0, "1 constructor;2 main;3 static;"},
    {"destructors", destructors, CPU_ONLY, 0,
     "1 main;2 thread_local;3 thread_local;4 atexit;5 static;"},
    {"last_moment", [] {}, ANY, 0, "1 static;"},
    {"fork_before_start", fork_before_start, ANY, 0, "1 child;1 parent;"},
    {"fork_after_start", fork_after_start, ANY, 0,
     "1 parent;3 3 3 3 3 3 0 3 3 3 3 3 0 cudaErrorInitializationError in child;1000 added;2 "
     "parent;"},
    {"fork_among_threads", fork_among_threads, ANY, 0, "1 parent;"},
    {"exit_with_queue", exit_with_queue, ANY, 0, ""},
    {"exit_with_spinning_kernel", exit_with_spinning_kernel, CPU_ONLY, 0, ""},
    {"exit_while_main_waits", exit_while_main_waits, CPU_ONLY, 7, ""},
    {"exit_from_callback", exit_from_callback, CPU_ONLY, 7, ""},
    {"exit_among_threads", exit_among_threads, CPU_ONLY, 0, ""},
    {"exit_while_compiling", exit_while_compiling, CPU_ONLY, 0, ""},
    {"exit_with_output", exit_with_output, ANY, 0, "from the kernel;"},
    {"reset_with_output", reset_with_output, ANY, 0, "from the kernel;"},
};

static void check(const Scenario &scenario)
{
    setenv("SCENARIO", scenario.name, true);
    std::string command = "exec /proc/" + std::to_string(getpid()) + "/exe", output;
    FILE *pipe = popen((command + (is_full_size ? " full" : "")).c_str(), "r");
    if (!pipe)
        return FAIL_AT(__LINE__, "%s could not start", scenario.name);
    for (int letter; (letter = getc(pipe)) != EOF;)
        output += (char)letter;
    int status = pclose(pipe);
    unsetenv("SCENARIO");
    if (status != W_EXITCODE(scenario.status, 0) || output != scenario.output)
        FAIL_AT(__LINE__, "%s ended with status %#x, after: %s", scenario.name, status,
                output.c_str());
}

int main(int count, char **arguments)
{
    read_arguments(count, arguments);
    for (const Scenario &scenario : SCENARIOS) {
        if (is_scenario(scenario.name)) {
            alarm(sized(60, 600));
            scenario.run();
            return 0;
        }
    }
    bool is_cpu = is_cpu_device();
    for (const Scenario &scenario : SCENARIOS) {
        bool races = strncmp(scenario.name, "exit", 4) == 0;
        for (long i = 0; i < (races ? sized(1, 30) : 1) && (is_cpu || scenario.devices == ANY); i++)
            check(scenario);
    }
    return done();
}
