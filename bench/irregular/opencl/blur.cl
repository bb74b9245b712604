/* The kernels of ../blur.cu, line for line. */
#define RADIUS 2
#define SIDE (2 * RADIUS + 1)

__kernel void blur(__global const unsigned char *in, __global unsigned char *out,
                   __global const int *weights, int w, int h)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= w || y >= h)
        return;
    int sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int sx = min(max(x + dx, 0), w - 1);
            int sy = min(max(y + dy, 0), h - 1);
            sum += weights[(dy + RADIUS) * SIDE + dx + RADIUS] * in[sy * w + sx];
        }
    }
    out[y * w + x] = (unsigned char)((sum + 128) >> 8);
}
