// Runs the groups of checks that the arguments name: precisions by their letters, and the others
// by their names.
#include "support.h"

#include <cstring>

Table::Table(int height, int width, const std::function<Number(int, int)> &element)
    : rows(height), columns(width)
{
    values.reserve((size_t)rows * columns);
    for (int column = 0; column < columns; column++)
        for (int row = 0; row < rows; row++)
            values.push_back(element(row, column));
}

Table Table::map(const std::function<Number(Number, int, int)> &change) const
{
    return {rows, columns, [&](int i, int j) { return change((*this)(i, j), i, j); }};
}

Table Table::under(cublasOperation_t op) const
{
    if (op == CUBLAS_OP_N)
        return *this;
    return {columns, rows,
            [&](int i, int j) { return op == CUBLAS_OP_C ? conj((*this)(j, i)) : (*this)(j, i); }};
}

Table operator*(const Table &a, const Table &b)
{
    return {a.rows, b.columns, [&](int i, int j) {
                Number sum = 0;
                for (int k = 0; k < a.columns; k++)
                    sum += a(i, k) * b(k, j);
                return sum;
            }};
}

Table operator*(Number factor, const Table &a)
{
    return a.map([=](Number value, int, int) { return factor * value; });
}

Table operator+(const Table &a, const Table &b)
{
    return a.map([&](Number value, int i, int j) { return value + b(i, j); });
}

Table random_table(int rows, int columns, bool is_complex)
{
    static thread_local std::minstd_rand generator(1);
    auto part = [] { return (int)(generator() % 7) - 3; };
    return {rows, columns, [&](int, int) { return Number(part(), is_complex ? part() : 0); }};
}

bool is_close(const Table &got, const Table &wanted, double tolerance)
{
    double largest = 0;
    for (Number value : wanted.values)
        largest = fmax(largest, abs(value));
    for (size_t i = 0; i < wanted.values.size(); i++) {
        Number a = got.values.at(i), b = wanted.values[i];
        if (std::isnan(abs(b)) ? !std::isnan(abs(a)) : !(abs(a - b) <= tolerance * largest)) {
            printf("element %zu is %g%+gi, not %g%+gi\n", i, a.real(), a.imag(), b.real(),
                   b.imag());
            return false;
        }
    }
    return got.rows == wanted.rows;
}

// Types

struct Codec {
    size_t size;
    void (*write)(void *, Number);
    Number (*read)(const void *);
};

template <class Part, int COUNT, class Wide = Part> Codec codec()
{
    return {COUNT * sizeof(Part),
            [](void *to, Number value) {
                Part parts[] = {Part((Wide)value.real()), Part((Wide)value.imag())};
                memcpy(to, parts, COUNT * sizeof(Part));
            },
            [](const void *from) {
                const Part *parts = (const Part *)from;
                return Number((Wide)parts[0], COUNT == 2 ? (Wide)parts[1] : 0);
            }};
}

static Codec codec_of(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I: return codec<int8_t, 1>();
    case CUDA_C_8I: return codec<int8_t, 2>();
    case CUDA_R_16F: return codec<__half, 1, float>();
    case CUDA_R_16BF: return codec<__nv_bfloat16, 1, float>();
    case CUDA_R_32I: return codec<int32_t, 1>();
    case CUDA_R_64I: return codec<int64_t, 1>();
    case CUDA_R_32F: return codec<float, 1>();
    case CUDA_C_32F: return codec<float, 2>();
    case CUDA_R_64F: return codec<double, 1>();
    default: return codec<double, 2>();
    }
}

// The device

constexpr char MARK = 0x7f;

size_t Stored::place(int index, int row, int column) const
{
    size_t down = step < 0 ? (row + 1 - rows) * step : row * step;
    return (down + (size_t)column * leading + (size_t)index * stride) * codec_of(type).size;
}

Stored::Stored(cudaDataType element_type, const std::vector<Table> &batch, int padding,
               int row_step)
    : leading(std::max(batch[0].rows * abs(row_step) + padding, 1)),
      stride(leading * batch[0].columns + padding), type(element_type), rows(batch[0].rows),
      columns(batch[0].columns), step(row_step), count(batch.size())
{
    Codec element = codec_of(type);
    std::vector<char> bytes(((size_t)count * stride + 8) * element.size, MARK);
    OK(cudaMalloc(&data, bytes.size()));
    std::vector<char *> starts;
    for (int index = 0; index < count; index++) {
        starts.push_back((char *)data + (size_t)index * stride * element.size);
        for (int column = 0; column < columns; column++)
            for (int row = 0; row < rows; row++)
                element.write(&bytes[place(index, row, column)], batch[index](row, column));
    }
    OK(cudaMemcpy(data, bytes.data(), bytes.size(), cudaMemcpyDefault));
    OK(cudaMalloc(&pointers, count * sizeof(void *)));
    OK(cudaMemcpy(pointers, starts.data(), count * sizeof(void *), cudaMemcpyDefault));
}

Stored::~Stored()
{
    cudaFree(data);
    cudaFree(pointers);
}

Table Stored::get(int index) const
{
    Codec element = codec_of(type);
    std::vector<char> bytes(((size_t)count * stride + 8) * element.size);
    OK(cudaMemcpy(bytes.data(), data, bytes.size(), cudaMemcpyDefault));
    Table table(rows, columns,
                [&](int i, int j) { return element.read(&bytes[place(index, i, j)]); });
    for (int each = 0; each < count; each++)
        for (int column = 0; column < columns; column++)
            for (int row = 0; row < rows; row++)
                memset(&bytes[place(each, row, column)], MARK, element.size);
    CHECK(bytes == std::vector<char>(bytes.size(), MARK));
    return table;
}

Given::Given(cudaDataType scalar_type, Number value)
    : type(scalar_type), device(type, single(value))
{
    cublasPointerMode_t mode;
    OK(cublasGetPointerMode(handle, &mode));
    is_on_device = mode == CUBLAS_POINTER_MODE_DEVICE;
    codec_of(type).write(host, value);
}

Number Given::get() const
{
    return is_on_device ? device.get()(0) : codec_of(type).read(host);
}

static void run_group(const std::string &name)
{
    if (name.size() == 1) {
        check_vectors(name[0]);
        check_matrices(name[0]);
        check_factors(name[0]);
    } else if (name == "mixed") {
        check_mixed_types();
        check_lt();
        check_xt();
    } else if (name == "epilogues") {
        check_epilogues();
    } else {
        CHECK(name == "behaviour");
        check_behaviour();
    }
}

int main(int count, char **arguments)
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (int i = 1; i < count; i++) {
        OK(cublasCreate(&handle));
        run_group(arguments[i]);
        OK(cublasDestroy(handle));
    }
    puts(failure_count || count < 2 ? "FAILED" : "ok");
    return failure_count || count < 2;
}
