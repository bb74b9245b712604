heddle_unit_test(ptx_parser_test SOURCES parser_test.c LIBRARIES heddle-ptx)
heddle_unit_test(ptx_refusal_test SOURCES refusal_test.c LIBRARIES heddle-simt)
heddle_unit_test(ptx_table_test SOURCES table_test.c LIBRARIES heddle-ptx)
target_compile_definitions(ptx_table_test PRIVATE MANUAL="${PROJECT_SOURCE_DIR}/docs/ptx.md")
heddle_unit_test(ptx_video_test SOURCES video_test.c LIBRARIES heddle-driver)
set_tests_properties(ptx_video_test PROPERTIES ENVIRONMENT HEDDLE_DEVICE=cpu)

add_executable(ptx_instruction_test EXCLUDE_FROM_ALL
    instructions/bounds.c
    instructions/cases.c
    instructions/main.c
    instructions/operands.c
)
target_link_libraries(ptx_instruction_test PRIVATE heddle-ptx heddle-driver m)
add_dependencies(test-programs ptx_instruction_test)
add_test(NAME ptx_instruction_test
    COMMAND ptx_instruction_test ${CMAKE_CURRENT_SOURCE_DIR}/instructions/golden.txt)
