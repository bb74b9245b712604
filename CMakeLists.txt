cmake_minimum_required(VERSION 3.22)
project(Heddle VERSION 0.1.0 LANGUAGES C
    DESCRIPTION "open implementation of the CUDA platform, for CPUs and NVIDIA GPUs")

option(HEDDLE_WERROR "Treat compiler warnings as errors" OFF)
set(HEDDLE_SANITIZE "" CACHE STRING "address or thread: build only the driver and runtime, sanitized")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON) # so that the tree can be moved
# Assertions state invariants, and stay on in every build.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)
# GCC would fuse products and sums on AArch64, and answers would differ from x86's.
add_compile_options(-ffp-contract=off)
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=) # for what assertions print
add_compile_definitions(_GNU_SOURCE HEDDLE_VERSION="${PROJECT_VERSION}")
include_directories(src include)

include(cmake/Tree.cmake)
include(cmake/Testing.cmake)
if(HEDDLE_SANITIZE)
    include(cmake/Sanitized.cmake)
    return()
endif()
include(cmake/Dependencies.cmake)
include(cmake/Llvm.cmake)
include(cmake/Cccl.cmake)
include(cmake/Libraries.cmake)

foreach(part base ptx simt codegen cpu client driver runtime cc cli check prof)
    add_subdirectory(src/${part})
endforeach()
add_subdirectory(include)
add_subdirectory(device)

# These have kernels, which all of the above compile.
add_subdirectory(src/library)
add_subdirectory(src/blas)
add_subdirectory(src/gemm)
add_subdirectory(src/rand)
add_subdirectory(src/fft)
add_subdirectory(src/dnn)

add_subdirectory(packaging)

file(GLOB test_lists CONFIGURE_DEPENDS tests/*/CMakeLists.txt)
foreach(list ${test_lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
