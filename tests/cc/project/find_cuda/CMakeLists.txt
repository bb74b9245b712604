# The same project, by the module that CMake had before it knew CUDA as a language.
cmake_minimum_required(VERSION 3.22)
project(Parts LANGUAGES C CXX)
find_package(CUDA 13.0 REQUIRED)

set(CUDA_SEPARABLE_COMPILATION ON)
list(APPEND CUDA_NVCC_FLAGS -O2 -gencode arch=compute_35,code=sm_35)
cuda_add_executable(program ../main.cu ../scale.cu ../sum.cu ../devices.c)
