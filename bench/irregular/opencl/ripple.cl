/* The kernels of ../ripple.cu, line for line. */
/* `next` holds the heights of the step before `now`. */
__kernel void ripple(__global const short *now, __global short *next, int w, int h)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= w || y >= h)
        return;
    int left = (x + w - 1) % w, right = (x + 1) % w;
    int up = (y + h - 1) % h, down = (y + 1) % h;
    int neighbours = now[y * w + left] + now[y * w + right] + now[up * w + x] + now[down * w + x];
    int height = (neighbours >> 1) - next[y * w + x];
    next[y * w + x] = (short)(height - (height >> 7));
}
