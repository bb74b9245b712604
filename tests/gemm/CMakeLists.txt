# These call the product below cuBLAS, so that they can try every plan.
add_library(gemm-alone INTERFACE)
target_link_libraries(gemm-alone INTERFACE dl m pthread)
foreach(part heddle-blas-body heddle-library heddle-client)
    target_sources(gemm-alone INTERFACE $<TARGET_OBJECTS:${part}>)
endforeach()

add_executable(gemm-kernels EXCLUDE_FROM_ALL gemm_test.c problem.c)
add_executable(gemm-survey EXCLUDE_FROM_ALL survey.c)
target_link_libraries(gemm-kernels PRIVATE gemm-alone cmocka)
target_link_libraries(gemm-survey PRIVATE gemm-alone)
add_dependencies(gemm-kernels heddle-driver heddle-codegen)
add_dependencies(test-programs gemm-kernels gemm-survey)

# The CPU device takes about five seconds to compile each kernel. These have between them every
# instruction and every way of loading; with no patterns, the program tests all.
add_test(NAME gemm/kernels COMMAND gemm-kernels "[!g]*"
    gemm_F32_128x16x* gemm_F64_* gemm_TF32_64x*_nn gemm_F16_64x*_tt gemm_I8_*)
set_tests_properties(gemm/kernels PROPERTIES ENVIRONMENT HEDDLE_HOME=${PROJECT_BINARY_DIR})
