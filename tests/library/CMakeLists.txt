# A library of one kernel, built as the real ones are. It is not put into the toolkit.
add_library(probe-body OBJECT EXCLUDE_FROM_ALL)
heddle_kernels(probe probe.cu TARGETS 70 80 90a)
heddle_unit_test(library SOURCES library_test.c
    LIBRARIES probe-body heddle-library heddle-client dl pthread)
add_dependencies(library heddle-driver heddle-codegen)
set_tests_properties(library PROPERTIES
    ENVIRONMENT "HEDDLE_HOME=${PROJECT_BINARY_DIR};HEDDLE_CPU_DEVICES=2")
