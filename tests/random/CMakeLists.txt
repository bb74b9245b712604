add_executable(random-kernels EXCLUDE_FROM_ALL
    collectives.c
    control.c
    kernel.c
    main.c
    memory.c
    statements.c
    symbols.c
    template.c
)
target_link_libraries(random-kernels PRIVATE heddle-base heddle-driver)
add_dependencies(test-programs random-kernels)

# Both ways of compiling must give the recorded answers, and so each other's.
foreach(way optimised reference)
    add_test(NAME random/${way} COMMAND random-kernels check ${CMAKE_CURRENT_SOURCE_DIR}/goldens.txt)
endforeach()
set_tests_properties(random/reference PROPERTIES ENVIRONMENT HEDDLE_DISABLE=all)
