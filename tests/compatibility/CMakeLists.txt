# What a release has offered, and what it has written, must go on working.
heddle_unit_test(compatibility_layout_test SOURCES layout_test.c)
add_test(NAME compatibility/surface
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/surface check ${PROJECT_BINARY_DIR})
add_test(NAME compatibility/releases COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_releases.py)
set_tests_properties(compatibility/releases PROPERTIES
    ENVIRONMENT "HEDDLE_TREE=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cc")
