# Every program in a group is a test.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cu)
if(NOT HEDDLE_CCCL)
    list(FILTER programs EXCLUDE REGEX "^cccl/")
endif()
if(HEDDLE_SANITIZE) # those that work the APIs, and need no other library
    list(FILTER programs INCLUDE REGEX "^(api|driver|runtime|texture)/")
    list(FILTER programs EXCLUDE REGEX nvrtc)
endif()
foreach(program ${programs})
    string(REGEX REPLACE "\\.cu$" "" name ${program})
    add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ./run --cc "'${HEDDLE_BIN_DIR}/heddle-cc'" --timeout 120 ${program})
endforeach()
