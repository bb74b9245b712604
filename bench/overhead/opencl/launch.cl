/* The kernels of ../launch.cu, line for line. */
__kernel void empty(int unused)
{
}
