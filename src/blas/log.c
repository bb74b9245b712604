// The log of calls.
#include "base/shortage.h"
#include "blas/handle.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    atomic_bool is_on;
    _Atomic cublasLogCallback callback;
    FILE *files[3]; // under the lock: the standard two, and one of our own
} logger;

Status cublasLoggerConfigure(int isOn, int toStdout, int toStderr, const char *path)
{
    FILE *file = NULL;
    if (isOn && path && *path && !(file = fopen(path, "ae"))) {
        bool is_short = is_shortage(errno);
        complain("cublasLoggerConfigure cannot write to %s: %m", path);
        return is_short ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_INVALID_VALUE;
    }
    pthread_mutex_lock(&lock);
    if (logger.files[2])
        fclose(logger.files[2]);
    logger.files[0] = toStdout ? stdout : NULL;
    logger.files[1] = toStderr ? stderr : NULL;
    logger.files[2] = file;
    logger.is_on = isOn;
    pthread_mutex_unlock(&lock);
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasSetLoggerCallback(cublasLogCallback callback)
{
    logger.callback = callback;
    return CUBLAS_STATUS_SUCCESS;
}

Status cublasGetLoggerCallback(cublasLogCallback *callback)
{
    REQUIRE(callback, INVALID_VALUE);
    *callback = logger.callback;
    return CUBLAS_STATUS_SUCCESS;
}

bool is_logging(void)
{
    return logger.is_on;
}

void log_line(const char *line)
{
    if (!logger.is_on)
        return;
    cublasLogCallback callback = logger.callback;
    if (callback)
        callback(line);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < COUNT_OF(logger.files); i++)
        if (logger.files[i]) {
            fprintf(logger.files[i], "%s\n", line);
            fflush(logger.files[i]);
        }
    pthread_mutex_unlock(&lock);
}
