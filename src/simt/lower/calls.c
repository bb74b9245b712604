// Frames, parameters and calls. Everything is passed as 32-bit words, and a .param variable is a
// run of IR variables, so that once a call is inlined its arguments are ordinary values.
#include "simt/lower/lowering.h"

#include <string.h>

enum {
    MAX_FRAME_BYTES = 512 << 10, // a GPU's limit for one thread
    ALLOCA_BYTES = 8 << 10,      // set aside in the frame of a function that uses alloca
    ALLOCA_ALIGNMENT = 16,
    MAX_SERVICE_ARGUMENTS = 5,
};

typedef VEC(IrInst *) Words;

// A function that modules declare and the device supplies.
typedef struct Service {
    const char *name, *routine;
    uint32_t parameter_count;
    CpuFault fault; // what follows it
} Service;

static const Service services[] = {
    {"vprintf", "routine_vprintf", 2, CPU_FAULT_NONE},
    {"malloc", "routine_malloc", 1, CPU_FAULT_NONE},
    {"free", "routine_free", 1, CPU_FAULT_NONE},
    {"cudaGraphSetConditional", "routine_set_condition", 2, CPU_FAULT_NONE},
    {"__assertfail", "routine_report_assert", 5, CPU_FAULT_ASSERT},
};

static uint32_t word_count(const PtxVariable *variable)
{
    return (variable->size + 3) / 4;
}

static uint64_t total_word_count(const PtxVariables *variables)
{
    uint64_t count = 0;
    VEC_EACH (variable, variables)
        count += word_count(*variable);
    return count;
}

static bool is_kernel_parameter(const Lowering *l, const PtxVariable *variable)
{
    return l->function->is_kernel && variable->index < l->function->signature.parameters.count;
}

static uint32_t reserve_in_frame(Lowering *l, uint64_t size, uint32_t alignment)
{
    IrFunction *function = l->b.function;
    uint64_t offset = align_up(function->local_bytes, alignment);
    if (offset + size > MAX_FRAME_BYTES)
        refuse(l, "'%s' needs more than %d bytes of local memory", l->function->name,
               MAX_FRAME_BYTES);
    function->local_bytes = offset + size;
    function->local_alignment = max_u64(function->local_alignment, alignment);
    return offset;
}

// A .param variable needs memory unless it is only ever read and written at constant offsets.
static void note_escape(Lowering *l, const PtxMnemonic *mnemonic, const PtxOperand *operand)
{
    if (operand->kind == PTX_OPERAND_VECTOR || operand->kind == PTX_OPERAND_IMAGE)
        for (uint32_t i = 0; i < operand->count; i++)
            note_escape(l, mnemonic, &operand->elements[i]);
    if (operand->kind != PTX_OPERAND_VARIABLE || operand->variable->space != PTX_SPACE_PARAM)
        return;
    bool is_direct = (mnemonic->opcode == PTX_LD || mnemonic->opcode == PTX_ST) && !operand->count;
    if (!is_direct && !is_kernel_parameter(l, operand->variable))
        l->storage[operand->variable->index].is_in_frame = true;
}

static void allocate_variable(Lowering *l, const PtxVariable *variable)
{
    Storage *storage = &l->storage[variable->index];
    storage->is_in_frame |= variable->space == PTX_SPACE_LOCAL;
    if (storage->is_in_frame) {
        storage->offset =
            reserve_in_frame(l, align_up(variable->size, 4), max_u64(variable->alignment, 4));
    } else if (variable->space == PTX_SPACE_PARAM && !is_kernel_parameter(l, variable)) {
        if (variable->size > MAX_FRAME_BYTES)
            refuse(l, "'%s' is larger than %d bytes", variable->name, MAX_FRAME_BYTES);
        storage->first_word = l->b.function->variable_bits.count;
        for (uint32_t i = 0; i < word_count(variable); i++)
            ir_new_variable(l->b.function, 32);
    }
}

void allocate_storage(Lowering *l)
{
    bool uses_alloca = false;
    l->storage = ARENA_ARRAY(l->arena, Storage, l->function->variables.count);
    VEC_EACH (instruction, &l->function->instructions) {
        for (unsigned i = 0; i < instruction->mnemonic->rule_count; i++)
            note_escape(l, instruction->mnemonic, &instruction->operands[i]);
        uses_alloca |= instruction->mnemonic->opcode == PTX_ALLOCA;
    }
    VEC_EACH (variable, &l->function->variables)
        allocate_variable(l, *variable);

    uint32_t stack_start = uses_alloca ? reserve_in_frame(l, ALLOCA_BYTES, ALLOCA_ALIGNMENT) : 0;
    l->stack_end = stack_start + ALLOCA_BYTES;
    l->stack_top = ir_new_variable(l->b.function, 32);
    if (uses_alloca)
        ir_set(&l->b, l->stack_top,
               with_const(l, IR_ADD, ir_special(&l->b, IR_FRAME), stack_start));
}

static IrAccess word_access(Lowering *l, const PtxVariable *variable, uint32_t index)
{
    PtxOperand address = {PTX_OPERAND_VARIABLE, .value = 4 * (int64_t)index, .variable = variable};
    return read_access(l, &address, PTX_SPACE_PARAM);
}

static bool has_words(const Lowering *l, const PtxVariable *variable)
{
    return variable->space == PTX_SPACE_PARAM && !l->storage[variable->index].is_in_frame &&
           !is_kernel_parameter(l, variable);
}

static IrInst *read_word(Lowering *l, const PtxVariable *variable, uint32_t index)
{
    if (has_words(l, variable))
        return ir_get(&l->b, l->storage[variable->index].first_word + index);
    IrInst *word;
    ir_load(&l->b, word_access(l, variable, index), 32, 1, &word);
    return word;
}

static void write_word(Lowering *l, const PtxVariable *variable, uint32_t index, IrInst *word)
{
    if (is_kernel_parameter(l, variable))
        refuse(l, "a kernel's parameter cannot be written");
    if (has_words(l, variable))
        ir_set(&l->b, l->storage[variable->index].first_word + index, word);
    else
        ir_store(&l->b, word_access(l, variable, index), 1, &word);
}

bool is_held_in_words(const Lowering *l, const PtxOperand *address)
{
    return address->kind == PTX_OPERAND_VARIABLE && has_words(l, address->variable);
}

// The byte at which element `index` of an access starts.
static uint32_t element_offset(Lowering *l, const PtxOperand *address, unsigned index,
                               unsigned bits)
{
    uint64_t bytes = bits / 8, offset = (uint64_t)address->value + index * bytes;
    uint64_t size = 4 * (uint64_t)word_count(address->variable);
    if (offset >= size || offset + bytes > size || offset % min_u64(bytes, 4))
        refuse(l, "the access is misaligned or outside '%s'", address->variable->name);
    return offset;
}

IrInst *load_from_words(Lowering *l, const PtxOperand *address, unsigned index, unsigned bits)
{
    uint32_t offset = element_offset(l, address, index, bits);
    IrInst *word = read_word(l, address->variable, offset / 4);
    if (bits == 64)
        return concatenate(l, word, read_word(l, address->variable, offset / 4 + 1));
    return extract_part(l, word, offset % 4 * 8 / bits, bits);
}

void store_to_words(Lowering *l, const PtxOperand *address, unsigned index, IrInst *value)
{
    uint32_t offset = element_offset(l, address, index, value->bits), shift = offset % 4 * 8;
    IrInst *word = resize(l, 32, value);
    if (value->bits < 32)
        word =
            blend(l, constant(l, 32, low_bits(value->bits) << shift),
                  with_const(l, IR_SHL, word, shift), read_word(l, address->variable, offset / 4));
    write_word(l, address->variable, offset / 4, word);
    if (value->bits == 64)
        write_word(l, address->variable, offset / 4 + 1, extract_part(l, value, 1, 32));
}

static PtxOperand operand_for(const PtxVariable *formal)
{
    if (formal->space == PTX_SPACE_REG)
        return (PtxOperand){PTX_OPERAND_REGISTER, formal->type, .reg = formal->reg};
    return (PtxOperand){PTX_OPERAND_VARIABLE, .variable = formal};
}

static void append_words(Lowering *l, Words *words, const PtxOperand *item)
{
    if (item->kind == PTX_OPERAND_VARIABLE) {
        for (uint32_t i = 0; i < word_count(item->variable); i++)
            VEC_PUSH(l->arena, words, read_word(l, item->variable, i));
        return;
    }
    IrInst *pieces[2], *split[4];
    unsigned count = regroup(l, pieces, read_pieces(l, item, pieces), 32, split);
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(l->arena, words, split[i]);
}

// Returns the words that are left.
static IrInst *const *assign_words(Lowering *l, const PtxOperand *item, IrInst *const *words)
{
    if (item->kind == PTX_OPERAND_VARIABLE) {
        for (uint32_t i = 0; i < word_count(item->variable); i++)
            write_word(l, item->variable, i, *words++);
        return words;
    }
    unsigned bits = ptx_bits(item->type), count = (bits + 31) / 32;
    IrInst *pieces[2];
    if (bits <= 32)
        pieces[0] = resize(l, bits, words[0]);
    else
        regroup(l, words, count, 64, pieces);
    write_pieces(l, item, pieces);
    return words + count;
}

static IrInst *const *receive_words(Lowering *l, const PtxVariable *parameter)
{
    IrInst **words = ARENA_ARRAY(l->arena, IrInst *, word_count(parameter));
    for (uint32_t i = 0; i < word_count(parameter); i++) {
        IrVariable word = ir_new_variable(l->b.function, 32);
        VEC_PUSH(l->arena, &l->b.function->parameters, word);
        words[i] = ir_get(&l->b, word);
    }
    return words;
}

void receive_parameters(Lowering *l)
{
    if (l->function->is_kernel)
        return;
    VEC_EACH (parameter, &l->function->signature.parameters) {
        PtxOperand item = operand_for(*parameter);
        assign_words(l, &item, receive_words(l, *parameter));
    }
}

void lower_ret(Lowering *l)
{
    Words words = {0};
    VEC_EACH (result, &l->function->signature.results) {
        PtxOperand item = operand_for(*result);
        append_words(l, &words, &item);
    }
    ir_return(&l->b, words.count, words.items);
}

static bool are_scalars(const PtxVariables *variables)
{
    VEC_EACH (variable, variables)
        if ((*variable)->size != 4 && (*variable)->size != 8)
            return false;
    return true;
}

static const Service *find_service(const PtxFunction *function)
{
    const PtxSignature *signature = &function->signature;
    if (!are_scalars(&signature->parameters) || !are_scalars(&signature->results) ||
        signature->results.count > 1)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(services); i++)
        if (!strcmp(services[i].name, function->name) &&
            services[i].parameter_count == signature->parameters.count)
            return &services[i];
    return NULL;
}

void lower_service(Lowering *l)
{
    const Service *service = find_service(l->function);
    const PtxSignature *signature = &l->function->signature;
    if (!service)
        refuse(l, "the module does not define '%s'", l->function->name);
    IrInst *arguments[MAX_SERVICE_ARGUMENTS], *result, *words[2];
    for (uint32_t i = 0; i < service->parameter_count; i++) {
        const PtxVariable *parameter = signature->parameters.items[i];
        regroup(l, receive_words(l, parameter), word_count(parameter), 64, &arguments[i]);
    }
    ir_warp_routine(&l->b, service->routine, IR_PLAIN, service->parameter_count, arguments, 1,
                    &result);
    if (service->fault) {
        ir_fault(&l->b, service->fault);
        return;
    }
    regroup(l, &result, 1, 32, words);
    ir_return(&l->b, total_word_count(&signature->results), words);
}

static uint32_t list_word_count(const PtxOperand *list)
{
    uint32_t count = 0;
    for (const PtxOperand *item = list->elements; item < list->elements + list->count; item++)
        count += item->kind == PTX_OPERAND_VARIABLE ? word_count(item->variable)
                                                    : (ptx_bits(item->type) + 31) / 32;
    return count;
}

static void call_function(Lowering *l, const PtxFunction *callee, Words arguments)
{
    const PtxOperand *results = &l->operands[0];
    uint32_t count = list_word_count(results);
    IrInst **words = ARENA_ARRAY(l->arena, IrInst *, count);
    uint8_t *widths = memset(ARENA_ARRAY(l->arena, uint8_t, count), 32, count);
    ir_call(&l->b, function_for(l, callee), arguments.count, arguments.items, count, widths, words);
    IrInst *const *rest = words;
    for (uint32_t i = 0; i < results->count; i++)
        rest = assign_words(l, &results->elements[i], rest);
}

static bool may_be_target(const Lowering *l, const PtxFunction *function, Words arguments)
{
    const PtxSignature *signature = &function->signature;
    return function->is_address_taken && !function->is_kernel &&
           (function->is_defined || find_service(function)) &&
           signature->parameters.count == l->operands[2].count &&
           total_word_count(&signature->parameters) == arguments.count &&
           total_word_count(&signature->results) == list_word_count(&l->operands[0]);
}

// A function's address is its number, so the call is a choice among those that could be meant.
static void call_indirectly(Lowering *l, Words arguments)
{
    IrInst *pointer = input(l, 1);
    IrBlock *done = ir_new_block(l->b.function);
    VEC_EACH (function, &l->module->functions) {
        if (!may_be_target(l, *function, arguments))
            continue;
        IrBlock *otherwise =
            begin_if(l, compare_const(l, IR_EQ, pointer, CPU_FUNCTION_ID((*function)->index)));
        call_function(l, *function, arguments);
        ir_jump(&l->b, done);
        end_if(l, otherwise);
    }
    ir_fault(&l->b, CPU_FAULT_CALL);
    l->b.block = done;
}

void lower_call(Lowering *l)
{
    Words arguments = {0};
    for (uint32_t i = 0; i < l->operands[2].count; i++)
        append_words(l, &arguments, &l->operands[2].elements[i]);
    if (l->operands[1].kind == PTX_OPERAND_FUNCTION)
        call_function(l, l->operands[1].function, arguments);
    else
        call_indirectly(l, arguments);
}

void lower_alloca(Lowering *l)
{
    uint64_t alignment = max_u64(l->operands[2].value, ALLOCA_ALIGNMENT);
    IrInst *top = resize(l, 64, ir_get(&l->b, l->stack_top));
    IrInst *start = with_const(l, IR_AND, with_const(l, IR_ADD, top, alignment - 1), -alignment);
    IrInst *end = binary(l, IR_ADD, start, with_const(l, IR_UMIN, input(l, 1), ALLOCA_BYTES + 1));
    IrInst *limit = resize(l, 64, with_const(l, IR_ADD, ir_special(&l->b, IR_FRAME), l->stack_end));
    IrBlock *fits = begin_if(l, ir_compare(&l->b, IR_ULT, limit, end));
    ir_fault(&l->b, CPU_FAULT_STACK);
    end_if(l, fits);
    write_variable(l, l->stack_top, resize(l, 32, end));
    output(l, start);
}

void lower_stacksave(Lowering *l)
{
    output(l, resize(l, 64, ir_get(&l->b, l->stack_top)));
}

void lower_stackrestore(Lowering *l)
{
    write_variable(l, l->stack_top, resize(l, 32, input(l, 0)));
}
