enable_language(CXX)

# Clang supplies its own symbols and LLVM's when it loads the plugin, so neither is linked.
add_library(heddle-plugin MODULE casts.cpp copies.cpp declarations.cpp fallback.cpp float_bits.cpp passes.cpp
    registration.cpp spelling.cpp toolkit.cpp short_loops.cpp unroll.cpp)
target_include_directories(heddle-plugin SYSTEM PRIVATE ${HEDDLE_LLVM_INCLUDE_DIR})
# Most of what is compiled here is Clang's headers, and optimising them would double the build.
target_compile_options(heddle-plugin PRIVATE -std=c++17 -fno-rtti -fno-exceptions -O1 -g0
    -Wno-nonnull)
target_link_libraries(heddle-plugin PRIVATE heddle-base)
target_compile_definitions(heddle-plugin PRIVATE NDEBUG)
set_target_properties(heddle-plugin PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
