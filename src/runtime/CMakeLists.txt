add_library(heddle-runtime-body OBJECT
    arrays.c
    context.c
    copies.c
    graphs.c
    kernels.c
    memory.c
    properties.c
    references.c
    registry.c
    start.c
    textures.c
    ../base/container.c
)
set(body $<TARGET_OBJECTS:heddle-runtime-body> $<TARGET_OBJECTS:heddle-client>)

add_library(heddle-runtime SHARED exports.c ${body})
heddle_toolkit_library(heddle-runtime libcudart.so libcudart.so.13)
target_link_libraries(heddle-runtime PRIVATE dl pthread)
# The driver lies beside it.
set_target_properties(heddle-runtime PROPERTIES BUILD_RPATH $ORIGIN)

# The static library is one object in which only CUDA's names are global, so that none of ours can
# clash with a user's.
add_library(heddle-runtime-hidden-exports OBJECT exports.c)
target_compile_definitions(heddle-runtime-hidden-exports PRIVATE STATIC_RUNTIME)
set(objects $<TARGET_OBJECTS:heddle-runtime-hidden-exports> ${body})
set(archive ${HEDDLE_TOOLKIT_LIB_DIR}/libcudart_static.a)
add_custom_command(OUTPUT ${archive} BYPRODUCTS cudart.o
    DEPENDS ${objects} heddle-runtime-hidden-exports heddle-runtime-body heddle-client
    COMMAND ${CMAKE_LINKER} -r -o cudart.o ${objects}
    COMMAND ${CMAKE_OBJCOPY} --strip-debug --wildcard --keep-global-symbol=cuda*
        --keep-global-symbol=__cuda* --keep-global-symbol=__heddle* cudart.o
    COMMAND ${CMAKE_AR} rcs ${archive} cudart.o
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(heddle-runtime-static ALL DEPENDS ${archive})
