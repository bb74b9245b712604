// A program that knows nothing of CUDA loads and closes libraries that hold kernels, with the
// static runtime and with the shared one. So each close is also that of the driver's last user.
#include "footprint.h"

#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

static _Noreturn void fail(int line, const char *condition)
{
    const char *reason = dlerror();
    printf("line %d: %s is false %s\n", line, condition, reason ? reason : "");
    _Exit(EXIT_FAILURE);
}

// ThreadSanitizer cannot see the lock under which the dynamic loader allocates and frees.
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:ld-linux";
}

typedef struct Plugin {
    char path[PATH_MAX];
    long repeats;
    unsigned *page; // for the kernel that is in flight
} Plugin;

static void load_and_close(const Plugin *plugin, long repeats)
{
    for (long i = 0; i < repeats; i++) {
        void *library = dlopen(plugin->path, RTLD_NOW);
        CHECK(library);
        unsigned (*count_call)(void) = dlsym(library, "count_call");
        CHECK(count_call() == 2);

        bool is_in_flight = i % 2;
        void (*count_again)(unsigned *) =
            dlsym(library, is_in_flight ? "count_later" : "count_when_closed");
        *plugin->page = 0;
        count_again(plugin->page);
        CHECK(dlclose(library) == 0);
        CHECK(*plugin->page == (is_in_flight ? 2 : 3));
        CHECK(!dlopen(plugin->path, RTLD_NOW | RTLD_NOLOAD));
    }
}

static void *load_and_close_beside(void *plugin)
{
    load_and_close(plugin, ((Plugin *)plugin)->repeats / 10);
    return NULL;
}

int main(int count, char **arguments)
{
    bool is_full_size = count > 1 && strcmp(arguments[1], "full") == 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    alarm(is_full_size ? 3000 : 240);
    const char *names[] = {"plugin-static.so", "plugin-shared.so"}, *folder = dirname(arguments[0]);
    static Plugin plugins[2];
    for (int i = 0; i < 2; i++) {
        Plugin *plugin = &plugins[i];
        snprintf(plugin->path, sizeof plugin->path, "%s/%s", folder, names[i]);
        plugin->repeats = is_full_size ? 5000 : 100;
        plugin->page = valloc(sysconf(_SC_PAGESIZE));
        load_and_close(plugin, 80);
        Footprint before = measure_footprint();
        load_and_close(plugin, plugin->repeats);
        CHECK(has_stayed_flat(names[i], plugin->repeats, before));
    }

    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        CHECK(pthread_create(&threads[i], NULL, load_and_close_beside, &plugins[i]) == 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);

    // Libraries that are still open at the end.
    for (int i = 0; i < 2; i++)
        CHECK(dlopen(plugins[i].path, RTLD_NOW));
    puts("ok");
}
