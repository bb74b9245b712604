// Short names for the parts of LLVM's C API that the emitter uses most. There is one context, and
// nothing in it is freed: this program compiles one kernel and ends.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

typedef LLVMValueRef Ref;
typedef LLVMTypeRef Type;
typedef LLVMBasicBlockRef Label;
typedef LLVMBuilderRef Builder;

LLVMContextRef llvm_context(void);

Type int_type(unsigned bits);
Type float_type(unsigned bits);
Type pointer_type(void);
Type void_type(void);

// 1 for a scalar.
unsigned length_of(Ref value);
unsigned element_bits(Ref value);

// `element`, or a vector of it if `model` is one.
Type type_like(Ref model, Type element);

Ref const_int(unsigned bits, uint64_t value);
Ref const_like(Ref model, uint64_t value);
Ref const_float_like(Ref model, double value);
Ref const_vector(unsigned bits, const uint64_t *values, unsigned length);

Ref splat(Builder b, Ref scalar, unsigned length);
// What `splat` made this vector from, or NULL.
Ref splatted_scalar(Ref vector);
Ref shuffle(Builder b, Ref x, Ref y, const uint64_t *indices, unsigned length);
Ref slice(Builder b, Ref vector, unsigned first, unsigned length);

// Joins a power of two of equal vectors, and overwrites `vectors` in doing so.
Ref join_vectors(Builder b, Ref *vectors, unsigned count);

Ref as_float(Builder b, Ref bits);
Ref as_bits(Builder b, Ref number);
// The same 32- or 64-bit elements, at no cost, but LLVM no longer sees how they were computed.
Ref disguise(Builder b, Ref bits);
// For a vector that is about to be stored. If it blends in what was there, LLVM would make that a
// masked store, which is many times slower on some processors.
Ref disguise_blend(Builder b, Ref vector);
Ref resize(Builder b, Ref value, unsigned bits, bool is_signed);
Ref is_nonzero(Builder b, Ref value);
Ref byte_offset(Builder b, Ref pointer, uint64_t offset);

Ref call_intrinsic(Builder b, const char *name, Type *overloads, unsigned overload_count, Ref *args,
                   unsigned arg_count);

// For an intrinsic that is overloaded on the type of its first argument alone.
#define INTRINSIC(b, name, first, ...)                                                   \
    call_intrinsic(b, name, (Type[]){LLVMTypeOf(first)}, 1, (Ref[]){first, __VA_ARGS__}, \
                   sizeof((Ref[]){first, __VA_ARGS__}) / sizeof(Ref))

Ref call_function(Builder b, Ref function, Ref *args, unsigned arg_count);
Ref const_bytes(const void *bytes, size_t size);
Ref add_constant(LLVMModuleRef module, const char *name, Ref value);
// A constant with no name outside the module.
Ref add_table(LLVMModuleRef module, const void *bytes, size_t size);

// An internal function with no result. `b` is left at its start.
Ref begin_function(Builder b, LLVMModuleRef module, const char *name, Type *parameters,
                   unsigned count);
void add_attribute(Ref function, const char *name);
LLVMMetadataRef metadata_string(const char *text);
void set_metadata(Ref instruction, const char *kind, LLVMMetadataRef *operands, unsigned count);

// A new block at the end of the function that `b` is in.
Label new_label(Builder b, const char *name);

// Jumps to `label`, and goes on there.
void continue_at(Builder b, Label label);
void branch_likely(Builder b, Ref condition, Label likely, Label unlikely);

// A stack slot of the function that `b` is in.
Ref new_local(Builder b, Type type);
Ref load_local(Builder b, Ref local);
