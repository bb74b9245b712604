#include "codegen/llvm.h"

#include "base/util.h"

#include <assert.h>
#include <string.h>

enum { MAX_VECTOR_LENGTH = 512, LIKELY_WEIGHT = 1000 };

LLVMContextRef llvm_context(void)
{
    static LLVMContextRef context;
    if (!context)
        context = LLVMContextCreate();
    return context;
}

Type int_type(unsigned bits)
{
    return LLVMIntTypeInContext(llvm_context(), bits);
}

Type float_type(unsigned bits)
{
    return (bits == 16   ? LLVMHalfTypeInContext
            : bits == 32 ? LLVMFloatTypeInContext
                         : LLVMDoubleTypeInContext)(llvm_context());
}

Type pointer_type(void)
{
    return LLVMPointerTypeInContext(llvm_context(), 0);
}

Type void_type(void)
{
    return LLVMVoidTypeInContext(llvm_context());
}

static bool is_vector(Ref value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static Type element_type(Ref value)
{
    return is_vector(value) ? LLVMGetElementType(LLVMTypeOf(value)) : LLVMTypeOf(value);
}

unsigned length_of(Ref value)
{
    return is_vector(value) ? LLVMGetVectorSize(LLVMTypeOf(value)) : 1;
}

unsigned element_bits(Ref value)
{
    switch (LLVMGetTypeKind(element_type(value))) {
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind: return 64;
    default: return LLVMGetIntTypeWidth(element_type(value));
    }
}

Type type_like(Ref model, Type element)
{
    return is_vector(model) ? LLVMVectorType(element, length_of(model)) : element;
}

Ref const_int(unsigned bits, uint64_t value)
{
    return LLVMConstInt(int_type(bits), value & low_bits(bits), false);
}

static Ref repeat_like(Ref model, Ref constant)
{
    Ref elements[MAX_VECTOR_LENGTH];
    for (unsigned i = 0; i < length_of(model); i++)
        elements[i] = constant;
    return is_vector(model) ? LLVMConstVector(elements, length_of(model)) : constant;
}

Ref const_like(Ref model, uint64_t value)
{
    return repeat_like(model, const_int(element_bits(model), value));
}

Ref const_float_like(Ref model, double value)
{
    return repeat_like(model, LLVMConstReal(element_type(model), value));
}

Ref const_vector(unsigned bits, const uint64_t *values, unsigned length)
{
    Ref elements[MAX_VECTOR_LENGTH];
    assert(length <= MAX_VECTOR_LENGTH);
    for (unsigned i = 0; i < length; i++)
        elements[i] = const_int(bits, values[i]);
    return LLVMConstVector(elements, length);
}

Ref splat(Builder b, Ref scalar, unsigned length)
{
    Ref empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), length));
    Ref first = LLVMBuildInsertElement(b, empty, scalar, const_int(32, 0), "");
    return LLVMBuildShuffleVector(b, first, empty,
                                  LLVMConstNull(LLVMVectorType(int_type(32), length)), "");
}

Ref splatted_scalar(Ref vector)
{
    if (!LLVMIsAShuffleVectorInst(vector) || !LLVMIsAInsertElementInst(LLVMGetOperand(vector, 0)))
        return NULL;
    for (unsigned i = 0; i < length_of(vector); i++)
        if (LLVMGetMaskValue(vector, i))
            return NULL;
    Ref insertion = LLVMGetOperand(vector, 0);
    return LLVMIsNull(LLVMGetOperand(insertion, 2)) ? LLVMGetOperand(insertion, 1) : NULL;
}

Ref shuffle(Builder b, Ref x, Ref y, const uint64_t *indices, unsigned length)
{
    return LLVMBuildShuffleVector(b, x, y ? y : LLVMGetPoison(LLVMTypeOf(x)),
                                  const_vector(32, indices, length), "");
}

Ref slice(Builder b, Ref vector, unsigned first, unsigned length)
{
    uint64_t indices[MAX_VECTOR_LENGTH];
    for (unsigned i = 0; i < length; i++)
        indices[i] = first + i;
    return shuffle(b, vector, NULL, indices, length);
}

Ref join_vectors(Builder b, Ref *vectors, unsigned count)
{
    uint64_t indices[MAX_VECTOR_LENGTH];
    for (unsigned i = 0; i < MAX_VECTOR_LENGTH; i++)
        indices[i] = i;
    for (; count > 1; count /= 2)
        for (unsigned i = 0; i < count; i += 2)
            vectors[i / 2] =
                shuffle(b, vectors[i], vectors[i + 1], indices, 2 * length_of(vectors[i]));
    return vectors[0];
}

Ref as_float(Builder b, Ref bits)
{
    return LLVMBuildBitCast(b, bits, type_like(bits, float_type(element_bits(bits))), "");
}

Ref as_bits(Builder b, Ref number)
{
    return LLVMBuildBitCast(b, number, type_like(number, int_type(element_bits(number))), "");
}

Ref disguise(Builder b, Ref bits)
{
    Ref number = as_float(b, bits);
    return as_bits(b, INTRINSIC(b, "llvm.arithmetic.fence", number));
}

Ref disguise_blend(Builder b, Ref vector)
{
    return length_of(vector) > 1 && element_bits(vector) >= 32 ? disguise(b, vector) : vector;
}

Ref resize(Builder b, Ref value, unsigned bits, bool is_signed)
{
    return LLVMBuildIntCast2(b, value, type_like(value, int_type(bits)), is_signed, "");
}

Ref is_nonzero(Builder b, Ref value)
{
    return LLVMBuildIsNotNull(b, value, "");
}

Ref byte_offset(Builder b, Ref pointer, uint64_t offset)
{
    return LLVMBuildGEP2(b, int_type(8), pointer, (Ref[]){const_int(64, offset)}, 1, "");
}

static Ref current_function(Builder b)
{
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(b));
}

Ref call_intrinsic(Builder b, const char *name, Type *overloads, unsigned overload_count, Ref *args,
                   unsigned arg_count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    assert(id);
    LLVMModuleRef module = LLVMGetGlobalParent(current_function(b));
    return call_function(b, LLVMGetIntrinsicDeclaration(module, id, overloads, overload_count),
                         args, arg_count);
}

Ref call_function(Builder b, Ref function, Ref *args, unsigned arg_count)
{
    Ref call = LLVMBuildCall2(b, LLVMGlobalGetValueType(function), function, args, arg_count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

void add_attribute(Ref function, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(llvm_context(), kind, 0));
}

Ref const_bytes(const void *bytes, size_t size)
{
    return LLVMConstStringInContext2(llvm_context(), bytes, size, true);
}

Ref add_constant(LLVMModuleRef module, const char *name, Ref value)
{
    Ref global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetAlignment(global, sizeof(uint64_t));
    return global;
}

Ref add_table(LLVMModuleRef module, const void *bytes, size_t size)
{
    Ref table = add_constant(module, "table", const_bytes(bytes, size));
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    return table;
}

Ref begin_function(Builder b, LLVMModuleRef module, const char *name, Type *parameters,
                   unsigned count)
{
    Ref function =
        LLVMAddFunction(module, name, LLVMFunctionType(void_type(), parameters, count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, "nounwind");
    // An address may be all index and no base, and an access to address 0 must be there to fault.
    add_attribute(function, "null_pointer_is_valid");
    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlockInContext(llvm_context(), function, "entry"));
    return function;
}

Label new_label(Builder b, const char *name)
{
    return LLVMAppendBasicBlockInContext(llvm_context(), current_function(b), name);
}

void continue_at(Builder b, Label label)
{
    LLVMBuildBr(b, label);
    LLVMPositionBuilderAtEnd(b, label);
}

LLVMMetadataRef metadata_string(const char *text)
{
    return LLVMMDStringInContext2(llvm_context(), text, strlen(text));
}

void set_metadata(Ref instruction, const char *kind, LLVMMetadataRef *operands, unsigned count)
{
    LLVMContextRef context = llvm_context();
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, kind, strlen(kind)),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, operands, count)));
}

void branch_likely(Builder b, Ref condition, Label likely, Label unlikely)
{
    LLVMMetadataRef weights[] = {metadata_string("branch_weights"),
                                 LLVMValueAsMetadata(const_int(32, LIKELY_WEIGHT)),
                                 LLVMValueAsMetadata(const_int(32, 1))};
    set_metadata(LLVMBuildCondBr(b, condition, likely, unlikely), "prof", weights, 3);
}

Ref new_local(Builder b, Type type)
{
    Builder at_entry = LLVMCreateBuilderInContext(llvm_context());
    Label entry = LLVMGetEntryBasicBlock(current_function(b));
    LLVMPositionBuilder(at_entry, entry, LLVMGetFirstInstruction(entry));
    Ref local = LLVMBuildAlloca(at_entry, type, "");
    LLVMSetAlignment(local, 64);
    LLVMDisposeBuilder(at_entry);
    return local;
}

Ref load_local(Builder b, Ref local)
{
    return LLVMBuildLoad2(b, LLVMGetAllocatedType(local), local, "");
}
