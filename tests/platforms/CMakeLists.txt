# The script `aarch64` is run by hand: see docs/platforms.md.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    return()
endif()

add_test(NAME platforms/x86 COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_x86.py
    $<TARGET_FILE:random-kernels> $<TARGET_FILE:heddle-codegen>)
