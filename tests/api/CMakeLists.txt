heddle_unit_test(api_tables_test SOURCES tables_test.c LIBRARIES heddle-driver heddle-runtime dl)

if(HEDDLE_SANITIZE)
    return()
endif()
add_test(NAME api/deployment COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_deployment.py)
set_tests_properties(api/deployment PROPERTIES
    ENVIRONMENT "HEDDLE_TREE=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cc")
