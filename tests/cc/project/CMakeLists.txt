cmake_minimum_required(VERSION 3.22)
project(Parts LANGUAGES C CXX CUDA)
find_package(CUDAToolkit 13.0 REQUIRED)

set(CMAKE_CUDA_ARCHITECTURES 75 80-real)
set(CMAKE_CUDA_STANDARD 17)
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Wall> $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)

add_library(scale STATIC scale.cu)
add_library(sum SHARED sum.cu)
add_executable(program main.cu devices.c)
set_target_properties(scale program PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(program PRIVATE scale sum CUDA::cudart_static CUDA::cuda_driver)
