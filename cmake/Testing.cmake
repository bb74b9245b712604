enable_testing()

# `all` builds the product; this target adds what only the tests need.
add_custom_target(test-programs)

# heddle_unit_test(NAME SOURCES file... LIBRARIES target...) registers a cmocka program.
function(heddle_unit_test name)
    cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} cmocka)
    add_dependencies(test-programs ${name})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

# heddle_stress_test(NAME COMMAND...) registers a test that only `make stress` runs.
function(heddle_stress_test name)
    add_test(NAME ${name} COMMAND ${ARGN} CONFIGURATIONS stress)
    set_tests_properties(${name} PROPERTIES LABELS stress TIMEOUT 3600)
endfunction()
