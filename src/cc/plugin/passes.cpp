// The plugin's changes to LLVM IR: __managed__ variables, and the work of nvcc's device linker.
#include "cc/linkage.h"
#include "cc/plugin/plugin.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/TargetParser/Triple.h>

#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace
{

cl::opt<bool> is_whole_program("heddle-whole-program",
                               cl::desc("No other device code will be linked to this"));
cl::opt<bool> is_module("heddle-module", cl::desc("Host code finds this code's variables by name"));
cl::opt<bool> is_debugged("heddle-debug", cl::desc("Compile for a debugger"));
cl::opt<std::string> division("heddle-division",
                              cl::desc("The PTX instruction for float division"));
cl::opt<std::string> bitcode_path("heddle-bitcode",
                                  cl::desc("Write the optimised bitcode there too"));

// __managed__ names this section, which unlike an annotation also marks a mere declaration.
constexpr StringLiteral MANAGED_SECTION = "heddle.managed";

// Arrays by which Clang keeps symbols alive, and which no code reads.
constexpr StringLiteral USED_BY_HOST = "__clang_gpu_used_external";
constexpr StringLiteral KEEP_LISTS[] = {USED_BY_HOST, "llvm.used", "llvm.compiler.used"};

// Points at a use in the source, if there is one.
void report(GlobalValue &culprit, const Twine &problem)
{
    std::string message = ("'" + demangle(culprit.getName()) + "' " + problem).str();
    convertUsersOfConstantsToInstructions(&culprit);
    for (const User *user : culprit.users())
        if (const auto *use = dyn_cast<Instruction>(user); use && use->getDebugLoc())
            return culprit.getContext().diagnose(
                DiagnosticInfoUnsupported(*use->getFunction(), message, use->getDebugLoc()));
    culprit.getContext().emitError(culprit.getParent()->getSourceFileName() + ": " + message);
}

bool is_keep_list(const User *user)
{
    return user->hasOneUser() && is_contained(KEEP_LISTS, user->user_back()->getName());
}

bool is_registration(const Instruction *instruction)
{
    const auto *call = dyn_cast<CallInst>(instruction);
    return call && call->getCalledOperand()->getName() == "__cudaRegisterVar";
}

// The host's copy of a managed variable is only its name. Each use asks the runtime for the
// address.
void redirect_host_uses(GlobalVariable &shadow)
{
    Module &module = *shadow.getParent();
    FunctionCallee address_of =
        module.getOrInsertFunction("__heddleManagedAddress", shadow.getType(), shadow.getType());
    convertUsersOfConstantsToInstructions(&shadow);
    shadow.removeDeadConstantUsers();
    for (Use *use : to_vector(make_pointer_range(shadow.uses()))) {
        auto *user = dyn_cast<Instruction>(use->getUser());
        if (user ? is_registration(user) : is_keep_list(use->getUser()))
            continue;
        if (!user)
            return report(shadow,
                          "is __managed__, so its address cannot initialize a static variable");
        if (auto *phi = dyn_cast<PHINode>(user))
            user = phi->getIncomingBlock(*use)->getTerminator();
        CallInst *address = IRBuilder<>(user).CreateCall(address_of, &shadow);
        // Only another call can change the answer, so a plain loop asks once.
        address->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
        address->setDoesNotThrow();
        address->addFnAttr(Attribute::WillReturn);
        use->set(address);
    }
}

void mark_managed(GlobalVariable &variable)
{
    LLVMContext &context = variable.getContext();
    Metadata *yes = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1));
    variable.getParent()
        ->getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(
            context, {ValueAsMetadata::get(&variable), MDString::get(context, "managed"), yes}));
}

// In relocatable code Clang renames a static variable when host code first names it, and leaves the
// uses before that point with a declaration of the old name.
void reunite_static_variables(Module &module)
{
    for (GlobalVariable &variable : module.globals()) {
        GlobalVariable *stale = module.getNamedGlobal(variable.getName().split("__static__").first);
        if (stale && stale != &variable && stale->isDeclaration())
            stale->replaceAllUsesWith(&variable);
    }
}

// A kernel that only host code names may be in a file that takes no part in the device link.
void forget_uses_by_host(Module &module)
{
    GlobalVariable *list = module.getNamedGlobal(USED_BY_HOST);
    auto *array = list ? dyn_cast<ConstantArray>(list->getInitializer()) : nullptr;
    if (!array)
        return;
    SmallVector<Constant *> kept;
    for (Value *item : array->operands()) {
        const auto *symbol = dyn_cast<GlobalValue>(item->stripPointerCasts());
        bool is_elsewhere = symbol && symbol->isDeclaration();
        kept.push_back(is_elsewhere ? Constant::getNullValue(item->getType())
                                    : cast<Constant>(item));
    }
    list->setInitializer(ConstantArray::get(array->getType(), kept));
}

// nvcc does not mangle the name of a static variable in the global namespace.
void unmangle_static_variables(Module &module)
{
    for (GlobalVariable &variable : module.globals()) {
        StringRef name = variable.getName();
        size_t length;
        if (!variable.hasLocalLinkage() && name.consume_front("_ZL") &&
            !name.consumeInteger(10, length) && length == name.size())
            variable.setName(name.str());
    }
}

bool is_kernel(const Function &function)
{
    if (function.getCallingConv() == CallingConv::PTX_Kernel)
        return true;
    const NamedMDNode *annotations = function.getParent()->getNamedMetadata("nvvm.annotations");
    return annotations && any_of(annotations->operands(), [&](const MDNode *annotation) {
               return mdconst::dyn_extract_or_null<Function>(annotation->getOperand(0)) ==
                          &function &&
                      annotation->getOperand(1).equalsStr("kernel");
           });
}

// Lets the optimiser drop the device functions that no kernel uses, and specialise the others.
void hide_device_functions(Module &module)
{
    for (Function &function : module)
        if (!function.isDeclaration() && !is_kernel(function)) {
            function.setLinkage(GlobalValue::InternalLinkage);
            function.setComdat(nullptr);
        }
}

void refuse_undefined(Module &module)
{
    enum { SHARED_SPACE = 3 }; // where dynamic shared memory is declared and never defined
    for (GlobalValue &value : module.global_values()) {
        value.removeDeadConstantUsers();
        if (value.isDeclaration() && !value.use_empty() && !value.getName().starts_with("llvm.") &&
            value.getAddressSpace() != SHARED_SPACE &&
            !is_contained(DRIVER_FUNCTIONS, value.getName()))
            report(value, undefined_problem(value.getName().str().c_str()));
    }
}

// The back end's own option for this would be lost on the way to the device link.
void fix_division(Module &module)
{
    Type *single = Type::getFloatTy(module.getContext());
    auto *type = FunctionType::get(single, {single, single}, false);
    InlineAsm *divide = InlineAsm::get(type, division + " $0, $1, $2;", "=f,f,f", false);
    for (Function &function : module)
        for (Instruction &old : make_early_inc_range(instructions(function))) {
            if (old.getOpcode() != Instruction::FDiv || old.getType() != single)
                continue;
            CallInst *quotient =
                IRBuilder<>(&old).CreateCall(divide, {old.getOperand(0), old.getOperand(1)});
            quotient->setDoesNotAccessMemory();
            old.replaceAllUsesWith(quotient);
            old.eraseFromParent();
        }
}

// The math library has read this flag by now, and objects that differ in it could not be linked.
void clear_flush_flag(Module &module)
{
    constexpr StringLiteral FLAG = "nvvm-reflect-ftz";
    Constant *zero = ConstantInt::get(Type::getInt32Ty(module.getContext()), 0);
    if (module.getModuleFlag(FLAG))
        module.setModuleFlag(Module::Override, FLAG, ConstantAsMetadata::get(zero));
}

// A vtable names these in the place of a pure or a deleted function.
void define_missing_virtuals(Module &module)
{
    for (const char *name : {"__cxa_pure_virtual", "__cxa_deleted_virtual"}) {
        Function *function = module.getFunction(name);
        if (!function || !function->isDeclaration())
            continue;
        function->setLinkage(GlobalValue::InternalLinkage);
        IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
        builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::trap, {});
        builder.CreateUnreachable();
    }
}

// PTX does not say where a function was inlined, so the program's own stay calls, for a backtrace.
void keep_calls(Module &module)
{
    for (Function &function : module) {
        const DISubprogram *source = function.getSubprogram();
        if (!source || function.hasFnAttribute(Attribute::AlwaysInline))
            continue;
        StringRef file = source->getFilename();
        if (!file.contains("/heddle/toolkit/") && !file.contains("/include/c++/"))
            function.addFnAttr(Attribute::NoInline);
    }
    // Tells heddle-codegen. PTX's own mark would oblige the module to hold DWARF.
    enum { GLOBAL_SPACE = 1 };
    Type *byte = Type::getInt8Ty(module.getContext());
    // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the module owns it
    new GlobalVariable(module, byte, false, GlobalValue::WeakAnyLinkage,
                       Constant::getNullValue(byte), "__heddle_debug", nullptr,
                       GlobalValue::NotThreadLocal, GLOBAL_SPACE);
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

void write_bitcode(Module &module)
{
    Error error = writeToOutput(bitcode_path, [&](raw_ostream &out) {
        WriteBitcodeToFile(module, out);
        return Error::success();
    });
    if (error)
        module.getContext().emitError(toString(std::move(error)));
}

void before_optimisation(Module &module)
{
    heddle::insist_on_device_code(module);
    heddle::register_early(module);
    bool is_device = heddle::is_device_code(module);
    if (is_device) {
        reunite_static_variables(module);
        forget_uses_by_host(module);
        define_missing_virtuals(module);
    }
    if (is_module)
        unmangle_static_variables(module);
    if (is_debugged)
        keep_calls(module);
    for (GlobalVariable &variable : module.globals())
        if (variable.getSection() == MANAGED_SECTION) {
            variable.setSection("");
            (is_device ? mark_managed : redirect_host_uses)(variable);
        }
    if (is_whole_program)
        hide_device_functions(module);
}

void after_optimisation(Module &module)
{
    if (is_whole_program)
        refuse_undefined(module);
    clear_flush_flag(module);
    if (!division.empty())
        fix_division(module);
    for (Function &function : module)
        if (heddle::is_device_code(module) && !function.empty()) {
            heddle::expand_small_copies(function);
            heddle::move_floats_to_bits(function);
            heddle::branch_back_on_true(function);
        }
    if (!bitcode_path.empty())
        write_bitcode(module);
}

struct Step : PassInfoMixin<Step> {
    void (*transform)(Module &);

    PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const
    {
        transform(module);
        return PreservedAnalyses::none();
    }
    static bool isRequired() { return true; }
};

void add_steps(PassBuilder &builder)
{
    builder.registerPipelineStartEPCallback(
        [](ModulePassManager &passes, auto...) { passes.addPass(Step{{}, before_optimisation}); });
    heddle::unroll_for_registers(builder);
    heddle::unroll_short_loops(builder);
    builder.registerOptimizerLastEPCallback(
        [](ModulePassManager &passes, auto...) { passes.addPass(Step{{}, after_optimisation}); });
}

} // namespace

bool heddle::is_compiling_module()
{
    return is_module;
}

bool heddle::is_device_code(const Module &module)
{
    return Triple(module.getTargetTriple()).isNVPTX();
}

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    PassPluginLibraryInfo plugin = {};
    plugin.APIVersion = LLVM_PLUGIN_API_VERSION;
    plugin.PluginName = "heddle";
    plugin.PluginVersion = HEDDLE_VERSION;
    plugin.RegisterPassBuilderCallbacks = add_steps;
    return plugin;
}
