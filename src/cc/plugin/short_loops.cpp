// Loops that make few trips, which LLVM unrolls as if they were long.
//
// One such as `for (i = threadIdx.x; i < 1024; i += 256)` makes at most four, and mostly all of
// them. LLVM puts a test after each, so that each trip's loads wait for the last's. A second copy
// for the full count has no tests, and the GPU asks for all its memory at once.
//
// One whose bounds a thread looks up, as for a sparse matrix's row, differs from lane to lane. Its
// warp runs the longest remainder as well as the longest unrolled part, so two copies are enough.
#include "cc/plugin/plugin.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace
{

// Loops that may be longer get a copy with no tests from LLVM.
constexpr unsigned MIN_TRIPS = 3, MAX_TRIPS = 4;
constexpr unsigned MAX_BODY = 100, UNEVEN_LOOP_COPIES = 2;

struct Analyses {
    LoopInfo &loops;
    DominatorTree &dominators;
    ScalarEvolution &evolution;
};

// Threads that run different copies would no longer meet at a convergent call.
bool may_be_copied(const Loop &loop, ScalarEvolution &evolution)
{
    unsigned size = 0;
    for (const BasicBlock *block : loop.blocks())
        for (const Instruction &instruction : *block) {
            const auto *call = dyn_cast<CallBase>(&instruction);
            if (++size > MAX_BODY || (call && call->isConvergent()))
                return false;
        }
    return loop.isInnermost() && hasUnrollTransformation(&loop) == TM_Unspecified &&
           evolution.hasLoopInvariantBackedgeTakenCount(&loop) &&
           !evolution.getSmallConstantTripCount(&loop);
}

bool loads_in_few_trips(const Loop &loop, ScalarEvolution &evolution)
{
    unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
    const BasicBlock &body = *loop.getHeader();
    return MIN_TRIPS <= most && most <= MAX_TRIPS && loop.getNumBlocks() == 1 &&
           isa<BranchInst>(body.getTerminator()) && any_of(body, IsaPred<LoadInst>);
}

bool is_looked_up(const SCEV *term)
{
    const auto *unknown = dyn_cast<SCEVUnknown>(term);
    const auto *load = unknown ? dyn_cast<LoadInst>(unknown->getValue()) : nullptr;
    return load &&
           isa<GetElementPtrInst>(load->getPointerOperand()->stripInBoundsConstantOffsets());
}

void fix_trip_count(Loop &loop, unsigned trips)
{
    BasicBlock *body = loop.getHeader();
    auto *branch = cast<BranchInst>(body->getTerminator());
    IRBuilder<> builder(branch);
    PHINode *done = PHINode::Create(builder.getInt32Ty(), 2, "", body->begin());
    Value *next = builder.CreateAdd(done, builder.getInt32(1));
    done->addIncoming(builder.getInt32(0), loop.getLoopPreheader());
    done->addIncoming(next, body);
    auto goes_first = branch->getSuccessor(0) == body ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ;
    branch->setCondition(builder.CreateICmp(goes_first, next, builder.getInt32(trips)));
}

void copy_for_full_count(Loop &loop, Analyses analyses)
{
    auto &[loops, dominators, evolution] = analyses;
    unsigned trips = evolution.getSmallConstantMaxTripCount(&loop);
    BasicBlock *test = loop.getLoopPreheader(), *body = loop.getHeader();
    BasicBlock *exit = loop.getExitBlock();
    const SCEV *count = evolution.getBackedgeTakenCount(&loop);
#if LLVM_VERSION_MAJOR >= 22
    SCEVExpander expander(evolution, "trips");
#else
    SCEVExpander expander(evolution, test->getDataLayout(), "trips");
#endif
    Value *repeats = expander.expandCodeFor(count, count->getType(), test->getTerminator());
    formLCSSA(loop, dominators, &loops, &evolution);
    BasicBlock *entry = SplitBlock(test, test->getTerminator(), &dominators, &loops);

    ValueToValueMapTy twins;
    SmallVector<BasicBlock *> blocks;
    Loop *full = cloneLoopWithPreheader(entry, test, &loop, twins, "", &loops, &dominators, blocks);
    remapInstructionsInBlocks(blocks, twins);
    for (PHINode &phi : exit->phis()) {
        Value *left = phi.getIncomingValueForBlock(body), *twin = twins.lookup(left);
        phi.addIncoming(twin ? twin : left, full->getHeader());
    }
    Instruction *jump = test->getTerminator();
    IRBuilder<> builder(jump);
    Value *is_full = builder.CreateICmpEQ(repeats, ConstantInt::get(repeats->getType(), trips - 1));
    builder.CreateCondBr(is_full, cast<BasicBlock>(twins[entry]), entry);
    jump->eraseFromParent();
    dominators.changeImmediateDominator(exit, test);
    evolution.forgetAllLoops();
    fix_trip_count(*full, trips);
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.disable", 1);
}

// Without the empty follow-up, LLVM would forbid the GPU's assembler to unroll the result further.
void unroll_by(Loop &loop, unsigned copies)
{
    LLVMContext &context = loop.getHeader()->getContext();
    MDNode *followup = MDNode::get(context, MDString::get(context, LLVMLoopUnrollFollowupUnrolled));
    loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {}, {followup}));
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", copies);
}

// Returns whether it changed the loop.
bool unroll_if_short(Loop &loop, Analyses analyses)
{
    auto &[loops, dominators, evolution] = analyses;
    if (!may_be_copied(loop, evolution))
        return false;
    if (loads_in_few_trips(loop, evolution)) {
        simplifyLoop(&loop, &dominators, &loops, &evolution, nullptr, nullptr, false);
        copy_for_full_count(loop, analyses);
        return true;
    }
    bool is_uneven = SCEVExprContains(evolution.getBackedgeTakenCount(&loop), is_looked_up);
    if (is_uneven)
        unroll_by(loop, UNEVEN_LOOP_COPIES);
    return is_uneven;
}

struct UnrollShortLoops : PassInfoMixin<UnrollShortLoops> {
    PreservedAnalyses run(Function &function, FunctionAnalysisManager &manager)
    {
        if (!heddle::is_device_code(*function.getParent()))
            return PreservedAnalyses::all();
        Analyses analyses = {manager.getResult<LoopAnalysis>(function),
                             manager.getResult<DominatorTreeAnalysis>(function),
                             manager.getResult<ScalarEvolutionAnalysis>(function)};
        bool changed = false;
        for (Loop *loop : analyses.loops.getLoopsInPreorder())
            changed |= unroll_if_short(*loop, analyses);
        return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
};

} // namespace

void heddle::unroll_short_loops(PassBuilder &builder)
{
    builder.registerVectorizerStartEPCallback(
        [](FunctionPassManager &passes, auto...) { passes.addPass(UnrollShortLoops()); });
}
