# The routines are vectorised only when they meet a kernel, and so for its processor.
file(GLOB routine_sources CONFIGURE_DEPENDS routines/*.c)
foreach(source ${routine_sources})
    get_filename_component(name ${source} NAME_WE)
    add_custom_command(OUTPUT routine_${name}.bc
        COMMAND ${HEDDLE_CLANG} -std=gnu17 -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
            -fPIC -ffp-contract=off -fno-strict-aliasing -fno-math-errno -fno-stack-protector
            -Wall -Wextra $<$<BOOL:${HEDDLE_WERROR}>:-Werror> -I${PROJECT_SOURCE_DIR}/src
            -MD -MF routine_${name}.d -emit-llvm -c ${source} -o routine_${name}.bc
        DEPENDS ${source} DEPFILE routine_${name}.d COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND routine_bitcode routine_${name}.bc)
endforeach()
add_custom_command(OUTPUT routines.bc
    COMMAND ${HEDDLE_LLVM_BIN_DIR}/llvm-link ${routine_bitcode} -o routines.bc
    DEPENDS ${routine_bitcode} VERBATIM)
set_source_files_properties(routine_bitcode.c PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/routines.bc
    COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})

add_executable(heddle-codegen
    access.c
    arithmetic.c
    atomic.c
    bounds.c
    control.c
    each_lane.c
    elements.c
    gather.c
    kernel.c
    lanes.c
    leaves.c
    lines.c
    llvm.c
    machine.c
    main.c
    probe.c
    reciprocal_root.c
    regions.c
    routine_bitcode.c
    runs.c
    stops.c
    suspend.c
    sweep.c
    values.c
    warp.c
    ${CMAKE_CURRENT_BINARY_DIR}/routines.bc
)
target_include_directories(heddle-codegen SYSTEM PRIVATE ${HEDDLE_LLVM_INCLUDE_DIR})
target_link_libraries(heddle-codegen PRIVATE heddle-demangle heddle-simt ${HEDDLE_LLVM_LIBRARY} pthread m)
set_target_properties(heddle-codegen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_PRIVATE_DIR})
