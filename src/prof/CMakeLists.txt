# The part that runs inside the profiled program.
add_library(heddle-prof MODULE calls.c cost.c launch.c nvtx.c timer.c tool.c ../client/table.c)
target_link_libraries(heddle-prof PRIVATE heddle-base dl pthread)
target_link_options(heddle-prof PRIVATE LINKER:--no-undefined,--exclude-libs,ALL)
set_target_properties(heddle-prof PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})

# The part in `heddle`.
add_library(heddle-prof-command OBJECT
    command/figures.c
    command/page.c
    command/prof.c
    command/profile.c
    command/summary.c
    command/timeline.c
)
set_source_files_properties(command/page.c PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/command/page.html
    COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_SOURCE_DIR}/command)
target_link_libraries(heddle PRIVATE heddle-prof-command jansson)
add_dependencies(heddle heddle-prof)
