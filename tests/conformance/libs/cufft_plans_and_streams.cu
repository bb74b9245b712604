// cuFFT's statuses, work areas, streams and capture, and what separates the rows of a batch.
// flags: -lcufft
#include "../check.h"
#include <cufftXt.h>

// Too long for one pass on any device, so its plan has a work area.
const int LONG = 1 << 17;

// The transform of an impulse at 1 is exp(-2 pi i k / n).
std::vector<float2> impulse(int n)
{
    return table<float2>(n, [](int i) { return make_float2(i == 1, 0); });
}

void expect_wave(const Dev<float2> &data, int line)
{
    auto got = data.host();
    double gap = 0;
    for (size_t k = 0; k < got.size(); k++) {
        double angle = 2 * M_PI * k / got.size();
        gap += hypot(got[k].x - cos(angle), got[k].y + sin(angle)) / got.size();
    }
    check_near(gap, 0, 1e-6, "the distance from a wave", line);
}

void bad_descriptions()
{
    cufftHandle plan;
    int n[] = {8, 8, 8, 8};
    long long wide[] = {8};
    size_t size = 7;
    EQ(cufftPlan1d(&plan, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
    EQ(cufftPlan1d(&plan, 8, CUFFT_C2C, 0), CUFFT_INVALID_SIZE);
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): it must be refused
    EQ(cufftPlan1d(&plan, 8, (cufftType)5, 1), CUFFT_INVALID_TYPE);
    EQ(cufftPlan1d(nullptr, 8, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);
    EQ(cufftPlan2d(&plan, -8, 8, CUFFT_R2C), CUFFT_INVALID_SIZE);
    REQUIRE(cufftPlan3d(&plan, 1 << 30, 1 << 30, 1 << 30, CUFFT_C2C) != CUFFT_SUCCESS);
    EQ(cufftPlanMany(&plan, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);
    EQ(cufftPlanMany(&plan, 4, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);
    EQ(cufftPlanMany(&plan, 1, nullptr, n, 1, 8, n, 1, 8, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);
    EQ(cufftPlanMany(&plan, 1, n, n, 1, 8, nullptr, 1, 8, CUFFT_C2C, 2), CUFFT_INVALID_VALUE);
    EQ(cufftPlanMany(&plan, 1, n, n, 0, 8, n, 1, 8, CUFFT_C2C, 2), CUFFT_INVALID_VALUE);
    EQ(cufftPlanMany(&plan, 1, n, n, 1, 8, n, 1, -8, CUFFT_C2C, 2), CUFFT_INVALID_VALUE);
    int narrow_rows[] = {8, 4}, half_rows[] = {8, 5};
    EQ(cufftPlanMany(&plan, 2, n, narrow_rows, 1, 64, n, 1, 64, CUFFT_C2R, 1), CUFFT_NOT_SUPPORTED);
    EQ(cufftPlanMany(&plan, 2, n, half_rows, 1, 39, n, 1, 64, CUFFT_C2R, 2), CUFFT_NOT_SUPPORTED);
    CK(cufftPlanMany(&plan, 2, n, half_rows, 2, 1, n, 1, 64, CUFFT_C2R, 2));
    CK(cufftDestroy(plan));
    EQ(cufftEstimate1d(-1, CUFFT_C2C, 1, &size), CUFFT_INVALID_SIZE);

    CK(cufftCreate(&plan));
    EQ(cufftXtMakePlanMany(plan, 1, wide, nullptr, 1, 0, CUDA_C_32F, nullptr, 1, 0, CUDA_C_64F, 1,
                           &size, CUDA_C_32F),
       CUFFT_INVALID_TYPE);
    CK(cufftDestroy(plan));
}

void bad_handles_and_arguments()
{
    Dev<float2> data(impulse(9));
    cufftHandle plan;
    size_t size;
    EQ(cufftMakePlan1d(999, 8, CUFFT_C2C, 1, &size), CUFFT_INVALID_PLAN);
    EQ(cufftSetStream(999, 0), CUFFT_INVALID_PLAN);
    EQ(cufftDestroy(0), CUFFT_INVALID_PLAN);
    EQ(cufftDestroy(CUFFT_PLAN_NULL), CUFFT_SUCCESS);

    CK(cufftCreate(&plan));
    EQ(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
    EQ(cufftGetSize(plan, &size), CUFFT_INVALID_PLAN);
    CK(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &size));
    EQ(cufftMakePlan1d(plan, 16, CUFFT_C2C, 1, &size), CUFFT_INVALID_PLAN);
    EQ(cufftGetSize(plan, nullptr), CUFFT_INVALID_VALUE);
    EQ(cufftExecC2C(plan, data, data, 0), CUFFT_INVALID_VALUE);
    EQ(cufftExecC2C(plan, (float2 *)&data.p->y, data, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
    EQ(cufftExecC2C(plan, nullptr, data, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
    EQ(cufftExecR2C(plan, &data.p->x, data), CUFFT_INVALID_PLAN);
    void *routine = data;
    EQ(cufftXtSetCallback(plan, &routine, CUFFT_CB_LD_COMPLEX, nullptr), CUFFT_NOT_IMPLEMENTED);
    CK(cufftDestroy(plan));
    EQ(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
    EQ(cufftDestroy(plan), CUFFT_INVALID_PLAN);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): not one bit may change
    REQUIRE(memcmp(data.host().data(), impulse(9).data(), 9 * sizeof(float2)) == 0);
}

void own_work_area()
{
    Dev<float2> in(impulse(LONG)), out(LONG);
    cufftHandle plan;
    long long n = LONG;
    size_t foreseen, made, told;
    CK(cufftCreate(&plan));
    CK(cufftSetAutoAllocation(plan, false));
    CK(cufftGetSize1d(plan, LONG, CUFFT_C2C, 1, &foreseen));
    CK(cufftXtMakePlanMany(plan, 1, &n, nullptr, 1, 0, CUDA_C_32F, nullptr, 1, 0, CUDA_C_32F, 1,
                           &made, CUDA_C_32F));
    CK(cufftGetSize(plan, &told));
    REQUIRE(made > 0 && made == told && made <= foreseen);
    EQ(cufftXtExec(plan, in, out, CUFFT_FORWARD), CUFFT_NO_WORKSPACE);

    Dev<char> work(made + 64);
    CK(cufftSetWorkArea(plan, work));
    CK(cufftXtExec(plan, in, out, CUFFT_FORWARD));
    expect_wave(out, __LINE__);
    auto bytes = work.host();
    SAME(std::vector<char>(bytes.begin() + made, bytes.end()), std::vector<char>(64));

    CK(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, &told));
    CK(cufftGetSize(plan, &told));
    EQ(told, 0);
    CK(cufftXtExec(plan, in, in, CUFFT_FORWARD));
    expect_wave(in, __LINE__);
    CK(cufftDestroy(plan));
}

void stream_and_capture(int n)
{
    Dev<float2> source(impulse(n)), data(n);
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cufftHandle plan;
    auto enqueue = [&] {
        CK(cudaMemcpyAsync(data, source, n * sizeof(float2), cudaMemcpyDefault, stream));
        CK(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
    };
    CK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CK(cufftPlan1d(&plan, n, CUFFT_C2C, 1));
    CK(cufftSetStream(plan, stream));

    CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue();
    CK(cudaStreamEndCapture(stream, &graph));
    EQ(data.host()[0].x, 0);
    CK(cudaGraphInstantiate(&exec, graph, 0));
    for (int turn = 0; turn < 2; turn++) {
        CK(cudaGraphLaunch(exec, stream));
        expect_wave(data, __LINE__);
    }

    // A plan may be destroyed while its work is still queued.
    CK(cudaMemsetAsync(data, 0, n * sizeof(float2), stream));
    enqueue();
    CK(cufftDestroy(plan));
    expect_wave(data, __LINE__);
    CK(cudaGraphExecDestroy(exec));
    CK(cudaGraphDestroy(graph));
    CK(cudaStreamDestroy(stream));
}

// Windows of a signal overlap, and a NaN spoils only those that hold it.
void overlapping_windows()
{
    int n = 32, hop = 8, windows = 20, bins = n / 2 + 1;
    auto signal = table<float>(n + hop * (windows - 1), [](int i) { return i ? 1 : NAN; });
    Dev<float> in(signal);
    Dev<float2> out(windows * bins);
    cufftHandle plan;
    CK(cufftPlanMany(&plan, 1, &n, &n, 1, hop, &bins, 1, bins, CUFFT_R2C, windows));
    CK(cufftExecR2C(plan, in, out));
    auto got = out.host();
    REQUIRE(std::isnan(got[0].x));
    for (int i = bins; i < windows * bins; i++)
        NEAR(hypot(got[i].x, got[i].y), i % bins ? 0 : n, 1e-5);
    CK(cufftDestroy(plan));
}

// The reset frees the plan's memory, whose addresses then belong to others.
void plan_outlives_reset()
{
    cufftHandle plan;
    CK(cufftPlan1d(&plan, LONG, CUFFT_C2C, 1));
    CK(cudaDeviceReset());
    Dev<float2> data(impulse(LONG));
    EQ(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
    CK(cufftDestroy(plan));
    EQ(data.host()[1].x, 1);
}

int main()
{
    bad_descriptions();
    bad_handles_and_arguments();
    own_work_area();
    for (int n : {100, 1009, LONG})
        stream_and_capture(n);
    overlapping_windows();
    plan_outlives_reset();
    return done();
}
