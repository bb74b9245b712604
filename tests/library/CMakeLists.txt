# A library of one kernel, built as the real ones are. It is not put into the toolkit.
add_library(probe-body OBJECT EXCLUDE_FROM_ALL)
heddle_kernels(probe probe.cu TARGETS 70 80 90a)
heddle_unit_test(library SOURCES library_test.c
    LIBRARIES probe-body heddle-library heddle-client dl pthread)
add_dependencies(library heddle-driver heddle-codegen)
set_tests_properties(library PROPERTIES
    ENVIRONMENT "HEDDLE_HOME=${PROJECT_BINARY_DIR};HEDDLE_CPU_DEVICES=2")

# many_elements.cu is for a GPU, and is run by hand.
set(run ${PROJECT_SOURCE_DIR}/tests/conformance/run --cc "'${HEDDLE_BIN_DIR}/heddle-cc'")
if(HEDDLE_RAND)
    add_test(NAME library/lifetime
        COMMAND ${run} --timeout 120 ${CMAKE_CURRENT_SOURCE_DIR}/lifetime.cu)
endif()
heddle_stress_test(library/far_apart ${run} --timeout 1200 ${CMAKE_CURRENT_SOURCE_DIR}/far_apart.cu)
