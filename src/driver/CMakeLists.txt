# heddle_toolkit_library(TARGET NAME...) puts a shared library into the toolkit under its own
# SONAME, with NVIDIA's file names as links to it.
function(heddle_toolkit_library target)
    set_target_properties(${target} PROPERTIES
        SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT_LIB_DIR})
    # Calls inside the library stay there, also when NVIDIA's of the same name is loaded.
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic,--no-undefined,-z,nodelete)
    foreach(name ${ARGN})
        file(CREATE_LINK lib${target}.so.1 ${HEDDLE_TOOLKIT_LIB_DIR}/${name} SYMBOLIC)
    endforeach()
endfunction()

add_library(heddle-driver SHARED
    cpu_device.c
    exports.c
    init.c
    loader.c
    lookup.c
    nvidia.c
    tool.c
    variants.c
)
heddle_toolkit_library(heddle-driver libcuda.so libcuda.so.1)
if(TARGET heddle-cpu)
    # Weak references alone would pull nothing out of the archive.
    target_link_libraries(heddle-driver PRIVATE -Wl,--whole-archive heddle-cpu -Wl,--no-whole-archive)
endif()
target_link_libraries(heddle-driver PRIVATE heddle-client heddle-base dl pthread)

# With no link named libnvidia-ml.so.1, nvidia-smi and its kin keep finding NVIDIA's.
add_library(heddle-ml SHARED nvml.c)
heddle_toolkit_library(heddle-ml libnvidia-ml.so)
target_link_libraries(heddle-ml PRIVATE heddle-driver dl pthread)
set_target_properties(heddle-ml PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
