/* The kernels of ../idle.cu, line for line. */
__kernel void count(__global int *numbers)
{
    int i = get_global_id(0);
    numbers[i] = i;
}
