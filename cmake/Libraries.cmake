# How CUDA's libraries are built. src/library/library.h is what their sources have in common.

# heddle_library(NAME SOURCES file... [LINKS libfoo.so...] [ARCHIVES libfoo_static.a...])
# builds libNAME.so.1, with NVIDIA's file names as links to it, and the same as static archives.
# Further sources and flags go to the target NAME-body.
function(heddle_library name)
    cmake_parse_arguments(arg "" "" "SOURCES;LINKS;ARCHIVES" ${ARGN})
    add_library(${name}-body OBJECT ${arg_SOURCES})
    set(parts ${name}-body heddle-library heddle-client)
    list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

    add_library(${name} SHARED ${objects})
    heddle_toolkit_library(${name} ${arg_LINKS})
    target_link_libraries(${name} PRIVATE dl m pthread)
    # The driver lies beside it.
    set_target_properties(${name} PROPERTIES BUILD_RPATH $ORIGIN)

    if(NOT arg_ARCHIVES)
        return()
    endif()
    # One object in which only the exported names are global, so that ours clash with no user's.
    # It has no section groups, which the linker might drop in favour of a user's.
    list(POP_FRONT arg_ARCHIVES archive)
    add_custom_command(OUTPUT ${HEDDLE_TOOLKIT_LIB_DIR}/${archive} BYPRODUCTS ${name}.o
        DEPENDS ${objects} ${parts}
        COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${name}.o ${objects}
        COMMAND ${CMAKE_OBJCOPY} --strip-debug --localize-hidden ${name}.o
        COMMAND ${CMAKE_AR} rcs ${HEDDLE_TOOLKIT_LIB_DIR}/${archive} ${name}.o
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${name}-static ALL DEPENDS ${HEDDLE_TOOLKIT_LIB_DIR}/${archive})
    foreach(other ${arg_ARCHIVES})
        file(CREATE_LINK ${archive} ${HEDDLE_TOOLKIT_LIB_DIR}/${other} SYMBOLIC)
    endforeach()
endfunction()

# heddle_kernels(LIBRARY FILE.cu [DIVIDED] [NAME name] [TARGETS 75 80 90a] [FLAGS flag...])
# compiles the file to PTX and embeds it as `const KernelFile NAME_kernels`. NAME defaults to the
# file's stem; with several, one file gives several modules. The default target is 70.
# With DIVIDED, each kernel is a module of its own, so they can share no variable in global memory.
function(heddle_kernels library file)
    cmake_parse_arguments(arg DIVIDED NAME "TARGETS;FLAGS" ${ARGN})
    get_filename_component(source ${file} ABSOLUTE)
    get_filename_component(name ${file} NAME_WE)
    if(arg_NAME)
        set(name ${arg_NAME})
    endif()
    if(NOT arg_TARGETS)
        set(arg_TARGETS 70)
    endif()
    list(TRANSFORM arg_TARGETS REPLACE ".+" "-gencode=arch=compute_\\0,code=compute_\\0")
    # Line tables stay in the libraries, and should not name the builder's folder.
    list(APPEND arg_FLAGS -Xclang-cuda "\"-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=\"")
    if(HEDDLE_WERROR)
        list(APPEND arg_FLAGS -Werror all-warnings)
    endif()

    set(container ${CMAKE_CURRENT_BINARY_DIR}/${name}.fatbin)
    add_custom_command(OUTPUT ${container} DEPENDS ${source} DEPFILE ${container}.d VERBATIM
        COMMAND ${HEDDLE_BIN_DIR}/heddle-cc -std=c++17 -I${PROJECT_SOURCE_DIR}/src ${arg_TARGETS}
            ${arg_FLAGS} -MMD -MF ${container}.d -MT ${container} -fatbin ${source} -o ${container})
    add_custom_target(${library}-${name} DEPENDS ${container})
    # Only for the order: what an earlier build of the compiler wrote is still good PTX.
    add_dependencies(${library}-${name} heddle-cc heddle-plugin heddle-headers device-math)

    set(embedding ${CMAKE_CURRENT_BINARY_DIR}/${name}_kernels.c)
    string(TOLOWER ${arg_DIVIDED} is_divided)
    configure_file(${PROJECT_SOURCE_DIR}/src/library/embed.c.in ${embedding} @ONLY)
    target_sources(${library}-body PRIVATE ${embedding})
    set_source_files_properties(${embedding} TARGET_DIRECTORY ${library}-body
        PROPERTIES OBJECT_DEPENDS ${container})
    add_dependencies(${library}-body ${library}-${name})
endfunction()
