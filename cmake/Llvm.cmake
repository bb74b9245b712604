# Finds one LLVM with its Clang: the newest supported, or the one that HEDDLE_LLVM_CONFIG names.
find_program(HEDDLE_LLVM_CONFIG REQUIRED
    NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config)

function(llvm_query variable)
    execute_process(COMMAND ${HEDDLE_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()

llvm_query(HEDDLE_LLVM_VERSION --version)
llvm_query(HEDDLE_LLVM_BIN_DIR --bindir)
llvm_query(HEDDLE_LLVM_INCLUDE_DIR --includedir)
llvm_query(HEDDLE_LLVM_LIBRARY --link-shared --libfiles)
string(REGEX MATCH "^[0-9]+" HEDDLE_LLVM_MAJOR ${HEDDLE_LLVM_VERSION})
if(HEDDLE_LLVM_MAJOR LESS 19 OR HEDDLE_LLVM_MAJOR GREATER 22)
    message(FATAL_ERROR "Heddle needs LLVM 19 to 22; ${HEDDLE_LLVM_CONFIG} is ${HEDDLE_LLVM_VERSION}")
endif()
find_program(HEDDLE_CLANG clang PATHS ${HEDDLE_LLVM_BIN_DIR} NO_DEFAULT_PATH REQUIRED)
