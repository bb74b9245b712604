// Checks and orders the constructor by which Clang registers an object's device code.
#include "cc/plugin/plugin.h"

extern "C" {
#include "base/container.h"
}

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Signals.h>

using namespace llvm;

// The device code comes through a pipe. If it stops short, a device pass has failed or heddle-cc
// has ended, so there is nothing to add, but there must be no object.
void heddle::insist_on_device_code(const Module &module)
{
    enum { CODE_FIELD = 2 };
    const GlobalVariable *wrapper = module.getNamedGlobal("__cuda_fatbin_wrapper");
    if (!wrapper)
        return;
    const auto *code = cast<GlobalVariable>(wrapper->getInitializer()->getOperand(CODE_FIELD));
    const auto *array = dyn_cast<ConstantDataArray>(code->getInitializer());
    StringRef bytes = array ? array->getRawDataValues() : "";
    Container container;
    if (container_open(&container, bytes.data(), bytes.size()) == CONTAINER_OK)
        return;
    sys::RunInterruptHandlers();
    std::_Exit(EXIT_FAILURE);
}

// Clang registers after the file's own initializers, which could then launch no kernel.
void heddle::register_early(Module &module)
{
    enum { PRIORITY = 100 }; // a program's own start at 101
    GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
    Function *registration = module.getFunction("__cuda_module_ctor");
    if (!list || !registration)
        return;
    auto *array = cast<ConstantArray>(list->getInitializer());
    SmallVector<Constant *> entries;
    for (Value *item : array->operands()) {
        auto *entry = cast<ConstantStruct>(item);
        Constant *priority = entry->getOperand(0), *function = entry->getOperand(1);
        if (function == registration)
            priority = ConstantInt::get(priority->getType(), PRIORITY);
        entries.push_back(
            ConstantStruct::get(entry->getType(), {priority, function, entry->getOperand(2)}));
    }
    list->setInitializer(ConstantArray::get(array->getType(), entries));
}
