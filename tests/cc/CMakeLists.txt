# Tests of heddle-cc and heddle, run as a user runs them.
foreach(name cli compiler linking paths prelude projects)
    add_test(NAME tools/${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set_tests_properties(tools/${name} PROPERTIES ENVIRONMENT "HEDDLE_TREE=${PROJECT_BINARY_DIR}")
endforeach()
