// The Clang plugin that closes the gaps between Clang's CUDA and nvcc's.
#pragma once

namespace clang
{
class Preprocessor;
}

namespace heddle
{

// Corrects the main file, and each of the user's headers as it is included.
void correct_spelling(clang::Preprocessor &preprocessor);

} // namespace heddle
