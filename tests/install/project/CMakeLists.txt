# An ordinary CUDA project, which knows nothing of Heddle.
cmake_minimum_required(VERSION 3.22)
project(Reverse LANGUAGES CUDA)

add_executable(reverse reverse.cu)
enable_testing()
add_test(NAME reverse COMMAND reverse)
