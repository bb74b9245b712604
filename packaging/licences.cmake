# CPack runs this on the staged tree. A package is handed on, so it carries others' licences whole.
file(GLOB private LIST_DIRECTORIES true "${CPACK_TEMPORARY_DIRECTORY}/lib/heddle"
    "${CPACK_TEMPORARY_DIRECTORY}/usr/lib/heddle")
find_program(apt_get apt-get)
if(NOT apt_get)
    message(WARNING "With no apt-get, the package lacks the texts of CCCL's and xxHash's licences.")
    return()
endif()
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../scripts/fetch-licences" "${private}/licences"
    COMMAND_ERROR_IS_FATAL ANY)
