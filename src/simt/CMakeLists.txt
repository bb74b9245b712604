add_library(heddle-simt STATIC
    build.c
    ir.c
    print.c
)
target_link_libraries(heddle-simt PUBLIC heddle-base)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/lower/CMakeLists.txt)
    add_subdirectory(lower)
endif()
