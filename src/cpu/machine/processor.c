// heddle-codegen compiles for the processor that it finds, but this process may have less: Valgrind
// and emulators hide features from it alone, and a kernel or hypervisor may switch off what LLVM
// takes for granted in a model. So the process that will run the code says what it lacks.
#include "cpu/machine/processor.h"

#include "cpu/machine/host.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#if defined(__x86_64__)
#include <sys/platform/x86.h>
#define ARCHITECTURE "x86-64"
#elif defined(__aarch64__)
#include <sys/auxv.h>
#define ARCHITECTURE "AArch64"
#else
#error "Heddle runs on x86-64 and AArch64"
#endif

static void read_model(Processor *processor)
{
    static const char *const identifying[] = {"vendor_id", "cpu family", "model",   "flags",
                                              "CPU impl",  "CPU part",   "Features"};
    FILE *file = host_open("/proc/cpuinfo");
    if (!file)
        return;
    char line[8192];
    while (fgets(line, sizeof line, file) && line[0] != '\n') { // the first core stands for all
        sscanf(line, "model name : %95[^\n]", processor->name);
        sscanf(line, "cpu MHz : %u", &processor->megahertz);
        for (size_t i = 0; i < COUNT_OF(identifying); i++)
            if (!strncmp(line, identifying[i], strlen(identifying[i])))
                processor->hash = XXH3_64bits_withSeed(line, strlen(line), processor->hash);
    }
    fclose(file);
}

static void read_features(Processor *processor)
{
    // Those that LLVM may use unasked. To take one away also takes all that build on it.
    const struct {
        const char *name;
        bool is_usable;
    } features[] = {
#if defined(__x86_64__)
        {"sse3", CPU_FEATURE_ACTIVE(SSE3)},        {"ssse3", CPU_FEATURE_ACTIVE(SSSE3)},
        {"sse4.1", CPU_FEATURE_ACTIVE(SSE4_1)},    {"sse4.2", CPU_FEATURE_ACTIVE(SSE4_2)},
        {"sse4a", CPU_FEATURE_ACTIVE(SSE4A)},      {"sahf", CPU_FEATURE_ACTIVE(LAHF64_SAHF64)},
        {"popcnt", CPU_FEATURE_ACTIVE(POPCNT)},    {"lzcnt", CPU_FEATURE_ACTIVE(LZCNT)},
        {"movbe", CPU_FEATURE_ACTIVE(MOVBE)},      {"bmi", CPU_FEATURE_ACTIVE(BMI1)},
        {"bmi2", CPU_FEATURE_ACTIVE(BMI2)},        {"tbm", CPU_FEATURE_ACTIVE(TBM)},
        {"avx", CPU_FEATURE_ACTIVE(AVX)},          {"f16c", CPU_FEATURE_ACTIVE(F16C)},
        {"fma", CPU_FEATURE_ACTIVE(FMA)},          {"fma4", CPU_FEATURE_ACTIVE(FMA4)},
        {"xop", CPU_FEATURE_ACTIVE(XOP)},          {"avx2", CPU_FEATURE_ACTIVE(AVX2)},
        {"avxvnni", CPU_FEATURE_ACTIVE(AVX_VNNI)}, {"gfni", CPU_FEATURE_ACTIVE(GFNI)},
        {"avx512f", CPU_FEATURE_ACTIVE(AVX512F)},
#else
        {"lse", getauxval(AT_HWCAP) & HWCAP_ATOMICS},
        {"lse2", getauxval(AT_HWCAP) & HWCAP_USCAT},
        {"rcpc", getauxval(AT_HWCAP) & HWCAP_LRCPC},
        {"rcpc-immo", getauxval(AT_HWCAP) & HWCAP_ILRCPC},
        {"fullfp16", getauxval(AT_HWCAP) & HWCAP_FPHP},
        {"dotprod", getauxval(AT_HWCAP) & HWCAP_ASIMDDP},
        {"sha3", getauxval(AT_HWCAP) & HWCAP_SHA3},
        {"sve", getauxval(AT_HWCAP) & HWCAP_SVE},
        {"sve2", getauxval(AT_HWCAP2) & HWCAP2_SVE2},
        {"fptoint", getauxval(AT_HWCAP2) & HWCAP2_FRINT},
        {"i8mm", getauxval(AT_HWCAP2) & HWCAP2_I8MM},
        {"bf16", getauxval(AT_HWCAP2) & HWCAP2_BF16},
#endif
    };
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (!features[i].is_usable)
            length += snprintf(processor->lacking + length, sizeof processor->lacking - length,
                               "%s-%s", length ? "," : "", features[i].name);
        assert(length < sizeof processor->lacking);
    }
    processor->hash = XXH3_64bits_withSeed(processor->lacking, length, processor->hash);
}

Processor processor_read(void)
{
    // On Arm, Linux gives no name and no speed, and programs divide by the speed.
    Processor processor = {.name = ARCHITECTURE, .megahertz = 2000};
    read_model(&processor);
    read_features(&processor);
    return processor;
}
