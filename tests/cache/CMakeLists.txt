# tests/cpu/cache_test.c and tests/cc/test_prelude.py have more on kernels and on preludes.
heddle_unit_test(store_test SOURCES store_test.c LIBRARIES heddle-base xxhash)
target_link_options(store_test PRIVATE LINKER:--wrap=write)

add_test(NAME cache/disks COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_disks.py)
set_tests_properties(cache/disks PROPERTIES
    ENVIRONMENT "HEDDLE_TREE=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cc")
