# Both the harness and ThreadSanitizer would have to be the program's malloc and pthread_create.
if(HEDDLE_SANITIZE STREQUAL thread)
    return()
endif()

add_library(exhaustion-harness OBJECT EXCLUDE_FROM_ALL harness/requests.c harness/sweep.c
    harness/$<$<BOOL:${HEDDLE_SANITIZE}>:sanitized_>heap.c)
# The C library and the sanitizer call these while they start, and malloc must not call itself.
set_source_files_properties(harness/requests.c harness/heap.c harness/sanitized_heap.c PROPERTIES
    COMPILE_OPTIONS "-fno-builtin;-fno-sanitize=all")
target_link_libraries(exhaustion-harness PUBLIC heddle-base dl pthread)

function(exhaustion_sweep name)
    cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(exhaust-${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
    target_link_libraries(exhaust-${name} PRIVATE exhaustion-harness ${arg_LIBRARIES})
    add_dependencies(exhaust-${name} heddle-driver heddle-codegen)
    add_dependencies(test-programs exhaust-${name})
    add_test(NAME exhaustion/${name} COMMAND exhaust-${name})
    heddle_stress_test(exhaustion/${name}-whole exhaust-${name} --slow)
    # A sanitizer's dlopen does not search where its caller's would.
    set_tests_properties(exhaustion/${name} exhaustion/${name}-whole PROPERTIES TIMEOUT 3600
        ENVIRONMENT HEDDLE_HOME=${PROJECT_BINARY_DIR})
endfunction()

exhaustion_sweep(driver SOURCES driver.c graphs.c memory.c LIBRARIES heddle-driver)
exhaustion_sweep(runtime SOURCES runtime.c LIBRARIES heddle-runtime)

heddle_unit_test(sizes_test SOURCES sizes_test.c ../cpu/scenario.c
    LIBRARIES heddle-driver heddle-runtime heddle-base)

# A sanitizer needs far more addresses than these limits leave, and its build has no libraries.
if(NOT HEDDLE_SANITIZE)
    heddle_unit_test(limits_test SOURCES limits_test.c ../cpu/scenario.c
        LIBRARIES heddle-driver heddle-base)
    add_dependencies(limits_test heddle-codegen)
    exhaustion_sweep(libraries SOURCES libraries.c
        LIBRARIES heddle-runtime heddle-blas heddle-fft heddle-rand heddle-dnn heddle-nvrtc m)
endif()
