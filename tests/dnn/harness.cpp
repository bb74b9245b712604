// Usage: dnn-test [convolutions] [long] [layers] [behaviour]
#include "harness.h"

#include <cstring>
#include <dlfcn.h>

#ifdef __aarch64__ // where G++ 12 has no _Float16
using Half = __fp16;
#else
using Half = _Float16;
#endif

cudnnHandle_t handle;
bool is_heddle;
std::string context;

static int checks, failures, declined;

void expect(bool holds, const char *what, int line)
{
    checks++;
    if (!holds)
        failures++, printf("FAILED %s: line %d: %s\n", context.c_str(), line, what);
}

bool expect_status(int status, int wanted, const char *call, int line)
{
    int category = status < 1000 ? status : CUDNN_STATUS_CATEGORY(status);
    if (!is_heddle && !wanted && category == CUDNN_STATUS_NOT_SUPPORTED)
        declined++;
    else
        expect(
            category == wanted,
            ("status " + std::to_string(status) + " of " + std::string(call).substr(0, 60)).c_str(),
            line);
    return category == wanted;
}

std::string Form::name() const
{
    static const char *const LAYOUTS[] = {"NCHW", "NHWC", "spaced"};
    return std::string(is_half ? " half " : " float ") + LAYOUTS[layout];
}

Shape::Shape(const Sizes &given) : sizes{given[0], given[1], 1, 1, 1}
{
    std::copy_backward(given.begin() + 2, given.end(), sizes.end());
}

size_t Shape::count() const
{
    return size_t(sizes[0]) * sizes[1] * sizes[2] * sizes[3] * sizes[4];
}

bool Shape::holds(const Index &at) const
{
    for (int i = 0; i < 5; i++)
        if (at[i] < 0 || at[i] >= sizes[i])
            return false;
    return true;
}

size_t Shape::number(const Index &at) const
{
    size_t result = 0;
    for (int i = 0; i < 5; i++)
        result = result * sizes[i] + (sizes[i] > 1 ? at[i] : 0);
    return result;
}

void Shape::each(const std::function<void(const Index &)> &visit) const
{
    for (Index at = {}; at[0] < sizes[0];) {
        visit(at);
        for (int i = 4; ++at[i] == sizes[i] && i > 0; i--)
            at[i] = 0;
    }
}

// Tensors

constexpr size_t MARGIN = 16; // elements before and after
constexpr float GAP = 1234;

// A permutation of the odd multiples of 1/2048.
static double next_value()
{
    static uint32_t counter;
    uint32_t lap = ++counter >> 11, bits = (counter + lap * 977) * (1297 + 2 * lap) % 2048;
    bits = (bits ^ bits >> 5) * 731 % 2048;
    return (2.0 * (bits ^ bits >> 6) - 2047) / 2048;
}

static Sizes strides_of(const Sizes &sizes, Layout layout)
{
    Sizes strides(sizes.size(), 1);
    int stride = layout == NHWC ? sizes[1] : 1;
    for (int i = int(sizes.size()) - 1; i >= 0; i--)
        if (i != 1 || layout != NHWC) {
            strides[i] = stride;
            stride = stride * sizes[i] + (layout == SPACED ? 3 : 0);
        }
    return strides;
}

Tensor::Tensor(const Sizes &sizes, Form its_form)
    : shape(sizes), form(its_form), values(shape.count())
{
    Sizes strides = strides_of(sizes, form.layout);
    int rank = int(sizes.size());
    OK(cudnnCreateTensorDescriptor(&desc));
    OK(cudnnSetTensorNdDescriptor(desc, form.type(), rank, sizes.data(), strides.data()));
    OK(cudnnCreateFilterDescriptor(&filter));
    OK(cudnnSetFilterNdDescriptor(filter, form.type(), form.format(), rank, sizes.data()));

    size_t start = MARGIN + (form.layout == SPACED), bytes = form.is_half ? 2 : 4;
    shape.each([&](const Index &at) {
        size_t offset = start;
        for (int i = 0; i < rank; i++)
            offset += size_t(at[i < 2 ? i : i + 5 - rank]) * strides[i];
        offsets.push_back(offset);
    });
    span = offsets.back() + MARGIN;
    OK(cudaMalloc(&memory, span * bytes));
    data = (char *)memory + start * bytes;
    for (double &value : values)
        value = next_value();
    set(values);
}

Tensor::~Tensor()
{
    cudaFree(memory);
    cudnnDestroyFilterDescriptor(filter);
    cudnnDestroyTensorDescriptor(desc);
}

void Tensor::set(const Values &to)
{
    auto upload = [&](auto gap) {
        std::vector<decltype(gap)> stored(span, gap);
        for (size_t i = 0; i < to.size(); i++)
            values[i] = stored[offsets[i]] = decltype(gap)(to[i]);
        OK(cudaMemcpy(memory, stored.data(), span * sizeof gap, cudaMemcpyHostToDevice));
    };
    form.is_half ? upload(Half(GAP)) : upload(GAP);
}

void Tensor::prepare(Blend blend)
{
    for (double &value : values)
        value = blend.beta == 0 ? NAN : next_value();
    set(values);
}

Values Tensor::get() const
{
    Values got;
    auto download = [&](auto gap) {
        std::vector<decltype(gap)> stored(span);
        OK(cudaMemcpy(stored.data(), memory, span * sizeof gap, cudaMemcpyDeviceToHost));
        for (size_t offset : offsets)
            got.push_back(stored[offset]), stored[offset] = gap;
        bool gaps_are_kept = stored == std::vector<decltype(gap)>(span, gap);
        EXPECT(gaps_are_kept);
    };
    form.is_half ? download(Half(GAP)) : download(GAP);
    return got;
}

void Tensor::expect(const char *name, const Values &result, Blend blend, double tolerance) const
{
    Values got = get(), wanted = result;
    double largest = 0.1;
    for (size_t i = 0; i < got.size(); i++) {
        wanted[i] = blend.alpha * result[i] + (blend.beta != 0 ? blend.beta * values[i] : 0);
        largest = fmax(largest, fabs(wanted[i]));
    }
    size_t i = 0;
    while (i < got.size() &&
           (fabs(got[i] - wanted[i]) <= largest * fmax(tolerance, form.tolerance()) ||
            (std::isnan(got[i]) && std::isnan(wanted[i]))))
        i++;
    checks++;
    if (i < got.size())
        failures++, printf("FAILED %s: %s[%zu] is %g, not %g\n", context.c_str(), name, i, got[i],
                           wanted[i]);
}

Values numerical_gradient(const std::function<Values(const Values &)> &f, Values x,
                          const Values &dy)
{
    constexpr double STEP = 1e-5;
    Values gradient(x.size());
    for (size_t i = 0; i < x.size(); i++) {
        double middle = x[i];
        for (double sign : {-1, 1}) {
            x[i] = middle + sign * STEP;
            Values y = f(x);
            for (size_t j = 0; j < y.size(); j++)
                gradient[i] += sign * y[j] * dy[j] / (2 * STEP);
        }
        x[i] = middle;
    }
    return gradient;
}

int main(int argc, char **argv)
{
    Dl_info library;
    cudaDeviceProp device;
    setlinebuf(stdout);
    if (!dladdr(dlsym(RTLD_DEFAULT, "cudnnCreate"), &library) ||
        cudaGetDeviceProperties(&device, 0) || cudnnCreate(&handle))
        return puts("cannot start"), 1;
    is_heddle = strstr(library.dli_fname, "libheddle-dnn");
    printf("%s, version %zu, on %s\n", library.dli_fname, cudnnGetVersion(), device.name);
    for (int i = 1; i < argc; i++) {
        std::string part = argv[i];
        if (part == "convolutions" || part == "long")
            test_convolutions(part == "long");
        else if (part == "layers")
            test_layers();
        else if (part == "behaviour")
            test_behaviour();
        else
            return printf("no part is called %s\n", argv[i]), 1;
    }
    printf("%d checks, %d failed, %d calls declined\n", checks, failures, declined);
    return failures || !checks;
}
