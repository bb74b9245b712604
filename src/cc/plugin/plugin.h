// The Clang plugin that closes the gaps between Clang's CUDA and nvcc's.
#pragma once

namespace clang
{
class Preprocessor;
}

namespace llvm
{
class Module;
class PassBuilder;
} // namespace llvm

namespace heddle
{

// Corrects the main file, and each of the user's headers as it is included.
void correct_spelling(clang::Preprocessor &preprocessor);

bool is_device_code(const llvm::Module &module);

void unroll_for_registers(llvm::PassBuilder &builder);

} // namespace heddle
