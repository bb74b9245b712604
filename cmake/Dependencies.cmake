# Names what the build lacks before it starts, for systems where nothing installs it.
include(CheckIncludeFile)

set(missing "")
macro(require_header header library)
    string(MAKE_C_IDENTIFIER HEDDLE_HAS_${header} found)
    check_include_file(${header} ${found})
    if(NOT ${found})
        unset(${found} CACHE) # so that the next run looks again
        string(APPEND missing "  ${library}, with its header ${header}\n")
    endif()
endmacro()

require_header(gelf.h "libelf, of elfutils")
require_header(jansson.h Jansson)
require_header(xxhash.h xxHash)
find_program(HEDDLE_PYTHON python3)
if(NOT HEDDLE_PYTHON)
    string(APPEND missing "  Python 3\n")
endif()

if(missing)
    message(FATAL_ERROR "Heddle cannot be built without:\n${missing}See docs/install.md.")
endif()
