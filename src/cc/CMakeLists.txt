add_library(heddle-compiler STATIC
    build.c
    commands.c
    compile.c
    device_link.c
    diagnostics.c
    job.c
    link.c
    options.c
    prelude.c
    ptx_link.c
    targets.c
)
target_compile_definitions(heddle-compiler PUBLIC
    HEDDLE_CLANG="${HEDDLE_CLANG}" HEDDLE_LLVM_VERSION="${HEDDLE_LLVM_VERSION}")
target_link_libraries(heddle-compiler PUBLIC heddle-base heddle-demangle elf xxhash)

add_executable(heddle-cc main.c)
target_link_libraries(heddle-cc PRIVATE heddle-compiler)
set_target_properties(heddle-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_BIN_DIR})

add_subdirectory(plugin)

# What build systems expect of a toolkit.
file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT_DIR}/bin ${HEDDLE_TOOLKIT_DIR}/nvvm/libdevice)
file(CREATE_LINK ../../../../bin/heddle-cc ${HEDDLE_TOOLKIT_DIR}/bin/nvcc SYMBOLIC)
file(MAKE_DIRECTORY ${HEDDLE_TOOLKIT_LIB_DIR}/stubs)
file(CREATE_LINK ../libcuda.so ${HEDDLE_TOOLKIT_LIB_DIR}/stubs/libcuda.so SYMBOLIC)
foreach(empty cudadevrt culibos)
    file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT_LIB_DIR}/lib${empty}.a CONTENT "!<arch>\n")
endforeach()

add_library(heddle-nvrtc SHARED nvrtc/api.c nvrtc/program.c)
target_include_directories(heddle-nvrtc PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(heddle-nvrtc PRIVATE heddle-compiler ${CMAKE_DL_LIBS})
target_link_options(heddle-nvrtc PRIVATE LINKER:--as-needed)
heddle_toolkit_library(heddle-nvrtc libnvrtc.so libnvrtc.so.13)

configure_file(openmp/omp.h ${HEDDLE_PRIVATE_DIR}/include/omp.h COPYONLY)
set(bridge ${CMAKE_CURRENT_SOURCE_DIR}/openmp/bridge.c)
add_custom_command(OUTPUT ${HEDDLE_PRIVATE_DIR}/openmp-bridge.bc DEPENDS ${bridge} VERBATIM
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} # bitcode keeps the name of its source
    COMMAND ${HEDDLE_CLANG} -std=c17 -O2 -fPIC -Wall -Wextra
        $<IF:$<BOOL:${HEDDLE_WERROR}>,-Werror,-Wno-error> -emit-llvm -c openmp/bridge.c
        -o ${HEDDLE_PRIVATE_DIR}/openmp-bridge.bc)
add_custom_target(openmp-bridge ALL DEPENDS ${HEDDLE_PRIVATE_DIR}/openmp-bridge.bc)
