// The Clang plugin that closes the gaps between Clang's CUDA and nvcc's.
#pragma once

namespace clang
{
class ASTContext;
class FileManager;
class Preprocessor;
class Sema;
class Stmt;
class TypedefNameDecl;
} // namespace clang

namespace llvm
{
class Function;
class Module;
class PassBuilder;
} // namespace llvm

namespace heddle
{

// Corrects the main file, and each of the user's headers as it is included.
void correct_spelling(clang::Preprocessor &preprocessor);

// Lets a name that the program does not declare mean one of __heddle_fallback.
void offer_fallback_names(clang::Sema &sema);

// Under NVRTC, lets a program's type name take the place of the C library's.
void displace_library_type(clang::Sema &sema, clang::TypedefNameDecl *type);

void hide_installed_toolkit(clang::FileManager &files);

// Lets a cast of a pointer into a __shared__ array say how the pointer is aligned.
void trust_pointer_casts(clang::ASTContext &context, clang::Stmt *statement);

bool is_device_code(const llvm::Module &module);

// Whether the output is for the driver API, so that any variable may be read or written by name.
bool is_compiling_module();

void insist_on_device_code(const llvm::Module &module);
void register_early(llvm::Module &module);

void expand_small_copies(llvm::Function &function);
void move_floats_to_bits(llvm::Function &function);

void unroll_for_registers(llvm::PassBuilder &builder);
void unroll_short_loops(llvm::PassBuilder &builder);
void branch_back_on_true(llvm::Function &function);

} // namespace heddle
