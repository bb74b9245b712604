# CPack runs this on the staged tree. It makes the changes that only Debian wants.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")

file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
file(REMOVE "${share}/doc/heddle/LICENSE") # the system has its text
file(COPY "${CMAKE_CURRENT_LIST_DIR}/lintian" DESTINATION "${share}" NO_SOURCE_PERMISSIONS)
