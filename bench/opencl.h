/* OpenCL boilerplate. Uses the first CPU device; OCL_ICD_VENDORS picks the implementation. */
#ifndef BENCH_OPENCL_H
#define BENCH_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "bench.h"

#define NO_DEVICE 77 /* exit status */

#define CHECK(call)                                                                   \
    do {                                                                              \
        cl_int status_ = (call);                                                      \
        if (status_ != CL_SUCCESS) {                                                  \
            fprintf(stderr, "%s:%d: OpenCL error %d\n", __FILE__, __LINE__, status_); \
            exit(2);                                                                  \
        }                                                                             \
    } while (0)

static cl_context context;
static cl_command_queue queue;
static cl_program program;

/* Builds NAME.cl, which lies beside the NAME.c that calls this. */
#define START_WITH(options) start(__FILE__ "l", options)
#define START() START_WITH("")

static inline cl_device_id start(const char *path, const char *options)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16 && !device; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) != CL_SUCCESS)
            device = NULL;
    if (!device) {
        fprintf(stderr, "no OpenCL CPU device\n");
        exit(NO_DEVICE);
    }

    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    if (!file || !fread(text, 1, sizeof text - 1, file)) {
        perror(path);
        exit(2);
    }
    fclose(file);

    cl_int err;
    const char *source = text;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    CHECK(err);
    queue = clCreateCommandQueue(context, device, 0, &err);
    CHECK(err);
    program = clCreateProgramWithSource(context, 1, &source, NULL, &err);
    CHECK(err);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        fprintf(stderr, "%s: %s\n", path, text);
        exit(2);
    }
    return device;
}

static inline cl_kernel kernel(const char *name)
{
    cl_int err;
    cl_kernel k = clCreateKernel(program, name, &err);
    CHECK(err);
    return k;
}

static inline void finish(void)
{
    CHECK(clFinish(queue));
}

static inline void upload(cl_mem device, const void *host, size_t bytes)
{
    CHECK(clEnqueueWriteBuffer(queue, device, CL_TRUE, 0, bytes, host, 0, NULL, NULL));
    finish();
}

static inline void download(void *host, cl_mem device, size_t bytes)
{
    CHECK(clEnqueueReadBuffer(queue, device, CL_TRUE, 0, bytes, host, 0, NULL, NULL));
}

static inline void fill(cl_mem device, cl_uint word, size_t bytes)
{
    CHECK(clEnqueueFillBuffer(queue, device, &word, sizeof word, 0, bytes, 0, NULL, NULL));
}

static inline void spoil(cl_mem device, size_t bytes)
{
    fill(device, ~0u, bytes);
    finish();
}

/* A device buffer, filled from `host` unless that is null. */
static inline cl_mem buffer(size_t bytes, const void *host)
{
    cl_int err;
    cl_mem m = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &err);
    CHECK(err);
    if (host)
        upload(m, host, bytes);
    return m;
}

struct arg {
    size_t size;
    const void *value;
};
#define MEM(x)                    \
    {                             \
        sizeof(cl_mem), &(cl_mem) \
        {                         \
            x                     \
        }                         \
    }
#define INT(x)                    \
    {                             \
        sizeof(cl_int), &(cl_int) \
        {                         \
            x                     \
        }                         \
    }
#define FLOAT(x)                      \
    {                                 \
        sizeof(cl_float), &(cl_float) \
        {                             \
            x                         \
        }                             \
    }
#define DOUBLE(x)                       \
    {                                   \
        sizeof(cl_double), &(cl_double) \
        {                               \
            x                           \
        }                               \
    }

/* The twin of k<<<dim3(gx, gy), dim3(bx, by)>>>(...). */
#define LAUNCH(k, gx, gy, bx, by, ...) \
    launch(k, gx, gy, bx, by, (struct arg[]){__VA_ARGS__, {0, 0}})

static inline void launch(cl_kernel k, size_t gx, size_t gy, size_t bx, size_t by, struct arg *args)
{
    size_t global[2] = {gx * bx, gy * by}, local[2] = {bx, by};
    for (cl_uint i = 0; args[i].size; i++)
        CHECK(clSetKernelArg(k, i, args[i].size, args[i].value));
    CHECK(clEnqueueNDRangeKernel(queue, k, global[1] > 1 ? 2 : 1, NULL, global, local, 0, NULL,
                                 NULL));
}

#endif
