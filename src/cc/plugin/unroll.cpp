// A small array lives in registers only once every index into it is a constant. Programs count on
// nvcc to unroll the loops that stand in the way, and run tens of times slower if they stay. LLVM's
// own limit is too low for these loops, and raising it would swell all the others.
#include "cc/plugin/plugin.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace
{

// A thread has 255 registers of 4 bytes.
constexpr uint64_t MAX_ARRAY_BYTES = 1024;
constexpr uint64_t MAX_UNROLLED_INSTRUCTIONS = 8192;

bool walks_small_array(GetElementPtrInst &address, const Loop &loop, ScalarEvolution &evolution)
{
    const auto *array = dyn_cast<AllocaInst>(getUnderlyingObject(&address));
    if (!array)
        return false;
    std::optional<TypeSize> size = array->getAllocationSize(address.getModule()->getDataLayout());
    // An index such as `i % 4` is constant after unrolling too, though it is no plain recurrence.
    return size && *size <= MAX_ARRAY_BYTES &&
           !SCEVExprContains(evolution.getSCEV(&address),
                             [&](const SCEV *part) {
                                 return isa<SCEVUnknown>(part) &&
                                        !evolution.isLoopInvariant(part, &loop);
                             }) &&
           !evolution.isLoopInvariant(evolution.getSCEV(&address), &loop);
}

bool is_worth_unrolling(const Loop &loop, ScalarEvolution &evolution)
{
    uint64_t trips = evolution.getSmallConstantTripCount(&loop), size = 0;
    if (trips == 0 || hasUnrollTransformation(&loop) != TM_Unspecified)
        return false;
    bool frees_an_array = false;
    for (BasicBlock *block : loop.blocks())
        for (Instruction &instruction : *block) {
            size++;
            if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
                frees_an_array = frees_an_array || walks_small_array(*address, loop, evolution);
        }
    return frees_an_array && trips * size <= MAX_UNROLLED_INSTRUCTIONS;
}

// Runs on each loop, from the inside out, just before LLVM's pass that unrolls fully.
struct UnrollForRegisters : PassInfoMixin<UnrollForRegisters> {
    PreservedAnalyses run(Loop &loop, LoopAnalysisManager &, LoopStandardAnalysisResults &analyses,
                          LPMUpdater &)
    {
        if (heddle::is_device_code(*loop.getHeader()->getModule()) &&
            is_worth_unrolling(loop, analyses.SE))
            addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
        return PreservedAnalyses::all();
    }
};

} // namespace

void heddle::unroll_for_registers(PassBuilder &builder)
{
    builder.registerLateLoopOptimizationsEPCallback(
        [](LoopPassManager &passes, auto...) { passes.addPass(UnrollForRegisters()); });
}
