# Tests of an installed tree and of the packages.
set(python ${CMAKE_COMMAND} -E env HEDDLE_TREE=${PROJECT_BINARY_DIR}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cc python3 -B)
foreach(name build tree)
    add_test(NAME install/${name} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()
heddle_stress_test(install/packages ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_packages.py)
