// heddle-codegen: compiles one kernel of a PTX module for this processor. It is a program of its
// own so that LLVM never enters a user's process. abi/kernel.h says how the CPU device calls it.
#include "base/file.h"
#include "codegen/kernel.h"
#include "codegen/machine.h"
#include "ptx/module.h"
#include "simt/lower/lower.h"

#include <err.h>
#include <getopt.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

// The passes recurse as deeply as the kernel's graph is long.
enum { COMPILER_STACK_BYTES = 512 << 20, MAX_BLOCK_THREADS = CPU_MAX_BLOCK_WARPS * CPU_WARP_LANES };

typedef struct Request {
    Arena arena;
    const char *input, *output, *kernel, *print, *features;
    CompileOptions options;
} Request;

static _Noreturn void usage(void)
{
    errx(
        2,
        "usage: heddle-codegen --kernel NAME [--block X,Y,Z|any] [--disable LIST] [--probes SETS]\n"
        "       [--features +NAME,-NAME...] (-o OUTPUT.so | --print ir|llvm|assembly) INPUT.ptx|-");
}

static BlockShape parse_block(const char *text)
{
    BlockShape shape = {0};
    if (!strcmp(text, "any"))
        return shape;
    for (unsigned axis = 0; axis < 3; axis++) {
        char *end;
        shape.size[axis] = min_u64(strtoul(text, &end, 10), MAX_BLOCK_THREADS + 1);
        if (*end != (axis < 2 ? ',' : '\0'))
            usage();
        text = end + 1;
    }
    if (!block_threads(shape) || block_threads(shape) > MAX_BLOCK_THREADS)
        errx(2, "a block has 1 to %d threads", MAX_BLOCK_THREADS);
    return shape;
}

static void parse_arguments(Request *request, int argc, char **argv)
{
    static const struct option options[] = {
        {"kernel", required_argument, NULL, 'k'},
        {"block", required_argument, NULL, 'b'},
        {"disable", required_argument, NULL, 'd'},
        {"print", required_argument, NULL, 'p'},
        {"probes", required_argument, NULL, 't'},
        {"features", required_argument, NULL, 'f'},
        {NULL, 0, NULL, 0},
    };
    const char *disabled = "";
    for (int option; (option = getopt_long(argc, argv, "o:", options, NULL)) != -1;)
        switch (option) {
        case 'k': request->kernel = optarg; break;
        case 'b': request->options.block = parse_block(optarg); break;
        case 'd': disabled = optarg; break;
        case 'f': request->features = optarg; break;
        case 'p': request->print = optarg; break;
        case 't': request_probes(&request->options, strtoul(optarg, NULL, 10)); break;
        case 'o': request->output = optarg; break;
        default: usage();
        }
    if (optind != argc - 1 || !request->kernel || !request->output == !request->print)
        usage();
    request->input = strcmp(argv[optind], "-") ? argv[optind] : "/dev/stdin";
    const char *unknown = disable_optimizations(&request->arena, &request->options, disabled);
    if (unknown)
        errx(2, "no optimisation is called '%s'", unknown);
}

static IrFunction *read_kernel(Request *request)
{
    Bytes text = file_read(&request->arena, request->input);
    PtxError error;
    const PtxModule *module = ptx_parse(text.data, text.size, &error);
    if (!module)
        errx(EXIT_FAILURE, "%s", error.message);
    const PtxFunction *kernel = ptx_find_function(module, request->kernel);
    if (!kernel || !kernel->is_kernel)
        errx(EXIT_FAILURE, "the module has no kernel %s", request->kernel);
    IrFunction *lowered = lower_kernel(&request->arena, module, kernel);
    // The plugin marks a module that -G made. A tool has no use for a debugger's stops.
    lowered->is_debugged = ptx_find_variable(module, "__heddle_debug") && !request->options.probes;
    if (lowered->is_debugged)
        request_debugging(&request->options);
    return lowered;
}

static void *compile(void *argument)
{
    Request *request = argument;
    IrFunction *kernel = read_kernel(request);
    run_pipeline(kernel, &request->options);
    if (request->print && !strcmp(request->print, "ir")) {
        ir_print(stdout, kernel);
        return NULL;
    }

    Machine machine = machine_create(&request->arena, request->features,
                                     is_enabled(&request->options, OPTIMIZE_LLVM));
    emit_kernel(&machine, kernel, &request->options);
    machine_finish_module(&machine);
    if (request->output)
        machine_write_library(&machine, request->output);
    else if (!strcmp(request->print, "llvm"))
        fputs(LLVMPrintModuleToString(machine.module), stdout);
    else if (!strcmp(request->print, "assembly"))
        machine_print_assembly(&machine);
    else
        usage();
    return NULL;
}

int main(int argc, char **argv)
{
    signal(SIGCHLD,
           SIG_DFL); // a program that ignores it passes that on, and we wait for the linker
    Request request = {.features = ""};
    parse_arguments(&request, argc, argv);

    pthread_t compiler;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK_BYTES);
    int error = pthread_create(&compiler, &attributes, compile, &request);
    if (error)
        errx(EXIT_FAILURE, "cannot start compiling: %s", strerror(error));
    pthread_join(compiler, NULL);

    // A launch is waiting, so LLVM is not taken apart.
    _Exit(fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
}
