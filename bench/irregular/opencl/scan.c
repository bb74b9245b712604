/* OpenCL twin of ../scan.cu: same input, launches and check. */
#include "../../opencl.h"

#include "../scan.h"

static cl_kernel scan_chunks, add_offsets;

static void scan(cl_mem in, cl_mem out, cl_mem *sums, int n)
{
    LAUNCH(scan_chunks, CHUNKS(n), 1, BLOCK, 1, MEM(in), MEM(out), MEM(*sums), INT(n));
    if (n > CHUNK) {
        scan(*sums, *sums, sums + 1, CHUNKS(n));
        LAUNCH(add_offsets, CHUNKS(n), 1, CHUNK, 1, MEM(out), MEM(*sums), INT(n));
    }
}

int main(void)
{
    double ms;
    START();
    make_input();
    scan_chunks = kernel("scan_chunks"), add_offsets = kernel("add_offsets");
    cl_mem d_in = buffer(BYTES, in), d_out = buffer(BYTES, NULL), d_sums[LEVELS];
    for (int level = 0, n = CHUNKS(N); level < LEVELS; level++, n = CHUNKS(n))
        d_sums[level] = buffer(n * sizeof(int), NULL);
    BEST_OF_5(ms, spoil(d_out, BYTES), {
        scan(d_in, d_out, d_sums, N);
        finish();
    });
    download(out, d_out, BYTES);
    return report("scan", ms, result_ok());
}
