# Mirrors this folder into the toolkit.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM headers CMakeLists.txt)
foreach(header ${headers})
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${header})
    set(copy ${HEDDLE_TOOLKIT_DIR}/include/${header})
    add_custom_command(OUTPUT ${copy} DEPENDS ${source} VERBATIM
        COMMAND ${CMAKE_COMMAND} -E copy ${source} ${copy})
    list(APPEND copies ${copy})
endforeach()
add_custom_target(heddle-headers ALL DEPENDS ${copies})
