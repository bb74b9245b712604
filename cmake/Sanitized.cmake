# A build of the driver and the runtime under sanitizers, with their tests. It borrows the compilers
# of an ordinary build.
set(HEDDLE_ORDINARY_BUILD ${PROJECT_SOURCE_DIR}/build CACHE PATH "Lends its compilers")
if(NOT EXISTS ${HEDDLE_ORDINARY_BUILD}/bin/heddle-cc)
    message(FATAL_ERROR "HEDDLE_ORDINARY_BUILD must name a finished build of Heddle")
endif()

if(HEDDLE_SANITIZE STREQUAL address)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
elseif(HEDDLE_SANITIZE STREQUAL thread)
    set(sanitizers -fsanitize=thread)
else()
    message(FATAL_ERROR "HEDDLE_SANITIZE must be address or thread")
endif()
# GCC's warnings about bounds and null pointers misread the code that sanitizers add.
add_compile_options(${sanitizers} -fno-omit-frame-pointer -Wno-error)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O1 -g")
add_link_options(${sanitizers})

file(CREATE_LINK ${HEDDLE_ORDINARY_BUILD} ${PROJECT_BINARY_DIR}/ordinary SYMBOLIC)
file(CREATE_LINK ../../ordinary/lib/heddle/heddle-codegen ${HEDDLE_PRIVATE_DIR}/heddle-codegen
    SYMBOLIC)
configure_file(cmake/sanitized-cc.in ${HEDDLE_BIN_DIR}/heddle-cc @ONLY)
add_custom_target(heddle-codegen)

foreach(part base ptx cpu client driver runtime)
    add_subdirectory(src/${part})
endforeach()
add_dependencies(test-programs heddle-driver heddle-runtime heddle-runtime-static heddle-ml)

foreach(folder api base conformance cpu exhaustion stress)
    if(EXISTS ${PROJECT_SOURCE_DIR}/tests/${folder}/CMakeLists.txt)
        add_subdirectory(tests/${folder})
    endif()
endforeach()
