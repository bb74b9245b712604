# The part that runs inside the checked program.
add_library(heddle-check MODULE
    access.c
    async.c
    bounds.c
    buffer.c
    calls.c
    clock.c
    coverage.c
    hang.c
    history.c
    host_guard.c
    launch.c
    native.c
    race.c
    report.c
    streams.c
    sync.c
    tool.c
    trace.c
    ../client/table.c
)
target_compile_definitions(heddle-check PRIVATE XXH_INLINE_ALL)
target_link_libraries(heddle-check PRIVATE heddle-ptx heddle-base dl pthread)
target_link_options(heddle-check PRIVATE LINKER:--no-undefined,--exclude-libs,ALL)
# GCC exports a function with clones for several processors, whatever its visibility.
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: heddle_tool; local: *; };\n")
target_link_options(heddle-check PRIVATE LINKER:--version-script=${exports})
set_target_properties(heddle-check PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})

# The part in `heddle`.
target_sources(heddle PRIVATE
    command/check.c
    command/lcov.c
    command/results.c
    command/sarif.c
    command/text.c
)
target_link_libraries(heddle PRIVATE jansson)
add_dependencies(heddle heddle-check)
