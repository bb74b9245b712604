// The fuzz target: any text is either refused with a message that names a line, or gives a module
// that keeps the promises of ptx/module.h and ptx/instruction.h, on which the lowering relies.
#include "ptx_target.h"

#include "ptx/instruction.h"

#include <assert.h>
#include <string.h>

static void check_function_belongs(const PtxModule *module, const PtxFunction *function)
{
    assert(function->index < module->functions.count);
    assert(module->functions.items[function->index] == function);
}

static void check_variable_belongs(const PtxModule *module, const PtxVariable *variable)
{
    const PtxVariables *list =
        variable->space <= PTX_SPACE_SHARED ? &module->variables : &variable->owner->variables;
    assert(variable->index < list->count && list->items[variable->index] == variable);
}

static void check_variable(const PtxModule *module, const PtxVariable *variable)
{
    check_variable_belongs(module, variable);
    assert(*variable->name && __builtin_popcount(variable->alignment) == 1);
    assert(variable->initial_size <= variable->size && variable->size <= PTX_MAX_VARIABLE_BYTES);
    VEC_EACH (relocation, &variable->relocations) {
        assert(relocation->offset + relocation->size <= variable->size);
        if (relocation->function)
            check_function_belongs(module, relocation->function);
        else
            check_variable_belongs(module, relocation->variable);
    }
}

static void check_operand(const PtxModule *module, const PtxFunction *function,
                          const PtxOperand *operand)
{
    switch (operand->kind) {
    case PTX_OPERAND_REGISTER:
        assert(operand->reg < function->registers.count);
        assert(ptx_bits(operand->type) <= ptx_bits(function->registers.items[operand->reg]));
        assert((operand->type == PTX_PRED) ==
               (function->registers.items[operand->reg] == PTX_PRED));
        break;
    case PTX_OPERAND_LABEL: assert((uint64_t)operand->value <= function->instructions.count); break;
    case PTX_OPERAND_VARIABLE:
        check_variable_belongs(module, operand->variable);
        assert(!operand->count || ptx_bits(operand->elements[0].type) >= 8);
        break;
    case PTX_OPERAND_FUNCTION: check_function_belongs(module, operand->function); break;
    case PTX_OPERAND_VECTOR:
        assert(operand->count > 0 && !operand->is_address);
        for (uint32_t i = 0; i < operand->count; i++)
            assert(operand->elements[i].kind < PTX_OPERAND_LABEL);
        break;
    case PTX_OPERAND_PAIR: assert(operand->count == 2); break;
    case PTX_OPERAND_IMAGE: assert(operand->count == 3 && operand->elements[0].kind); break;
    default: break;
    }
    for (uint32_t i = 0; i < operand->count; i++)
        check_operand(module, function, &operand->elements[i]);
}

static void check_call(const PtxOperand *operands)
{
    if (operands[1].kind != PTX_OPERAND_FUNCTION)
        return;
    const PtxSignature *signature = &operands[1].function->signature;
    assert(operands[0].count == signature->results.count);
    assert(operands[2].count == signature->parameters.count);
}

static void check_kernel(const PtxFunction *function)
{
    const PtxKernel *kernel = &function->kernel;
    assert(kernel->parameter_size <= PTX_MAX_PARAMETER_BYTES);
    if (function->is_defined)
        VEC_EACH (parameter, &function->signature.parameters)
            assert((*parameter)->offset + (*parameter)->size <= kernel->parameter_size);
    VEC_EACH (slot, &kernel->shared) {
        assert(slot->offset % slot->variable->alignment == 0);
        assert(slot->variable->linkage == PTX_EXTERN ||
               slot->offset + slot->variable->size <= kernel->static_shared_size);
    }
}

static void check_function(const PtxModule *module, const PtxFunction *function)
{
    // Joined units may each have a function of one name.
    assert(!strcmp(ptx_find_function(module, function->name)->name, function->name));
    if (function->is_kernel)
        check_kernel(function);
    VEC_EACH (variable, &function->variables)
        check_variable(module, *variable);
    VEC_EACH (instruction, &function->instructions) {
        bool is_call = instruction->mnemonic->opcode == PTX_CALL;
        for (unsigned i = 0; i < (is_call ? 3 : instruction->mnemonic->rule_count); i++)
            check_operand(module, function, &instruction->operands[i]);
        if (instruction->guard)
            check_operand(module, function, instruction->guard);
        if (is_call)
            check_call(instruction->operands);
    }
}

PtxError parse_and_verify(const char *text, size_t length)
{
    PtxError error;
    PtxModule *module = ptx_parse(text, length, &error);
    assert((module != NULL) == (error.status == PTX_OK));
    if (!module) {
        assert(error.line >= 1 && error.line <= length + 1 && strstr(error.message, "line "));
        return error;
    }
    VEC_EACH (variable, &module->variables)
        check_variable(module, *variable);
    VEC_EACH (function, &module->functions)
        check_function(module, *function);
    ptx_free(module);
    return error;
}

// Refused texts stay out of the corpus. They would crowd out the valid ones, and a mutation of one
// rarely gets past its first error.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return parse_and_verify((const char *)data, size).status == PTX_OK ? 0 : -1;
}
