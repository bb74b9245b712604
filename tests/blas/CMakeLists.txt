add_library(fortran-blas SHARED EXCLUDE_FROM_ALL fortran.c)
set_target_properties(fortran-blas PROPERTIES OUTPUT_NAME blas SOVERSION 3)
target_compile_options(fortran-blas PRIVATE -O0 -g0)
target_link_libraries(fortran-blas PRIVATE heddle-blas heddle-driver dl)
add_dependencies(test-programs fortran-blas)

enable_language(CXX)
add_executable(blas-routines EXCLUDE_FROM_ALL
    behaviour.cpp factors.cpp matrices.cpp mixed.cpp support.cpp vectors.cpp)
target_compile_options(blas-routines PRIVATE -std=c++17 -O0 -g0)
set_source_files_properties(support.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fcx-limited-range")
target_link_libraries(blas-routines PRIVATE heddle-blas heddle-runtime dl pthread)

add_executable(blas-plain EXCLUDE_FROM_ALL plain.c)
set_target_properties(blas-plain PROPERTIES C_STANDARD 99)
target_link_libraries(blas-plain PRIVATE ${HEDDLE_TOOLKIT_LIB_DIR}/libcublas_static.a heddle-runtime dl m pthread)
add_dependencies(blas-plain heddle-blas-static)
add_dependencies(test-programs blas-routines blas-plain)

# Three workers, so that work is split on any machine, and unevenly.
function(blas_test name openblas)
    add_test(NAME blas/${name} COMMAND ${ARGN})
    set_tests_properties(blas/${name} PROPERTIES FAIL_REGULAR_EXPRESSION "HEDDLE_OPENBLAS:" ENVIRONMENT
        "HEDDLE_OPENBLAS=${openblas};HEDDLE_DEVICE=cpu;HEDDLE_THREADS=3;HEDDLE_CPU_DEVICES=2")
endfunction()

# The programs of Debian's libblas-test.
set(reference ${CMAKE_CURRENT_SOURCE_DIR}/reference ${CMAKE_CURRENT_BINARY_DIR}
    /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas)

blas_test(plain libopenblas.so.0 blas-plain)
blas_test(reference libopenblas.so.0 ${reference})
blas_test(routines libopenblas.so.0 blas-routines s z mixed epilogues behaviour)
# Compiling kernels takes most of the time, so these leave out two of the four precisions.
blas_test(reference-portable none ${reference} xblat1s xblat2s xblat3s xblat1z xblat2z xblat3z)
blas_test(routines-portable none blas-routines s behaviour)
