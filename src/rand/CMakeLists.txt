set(include ${HEDDLE_TOOLKIT_DIR}/include)
file(MAKE_DIRECTORY ${include}/heddle/rand)
add_custom_command(OUTPUT ${include}/heddle/rand/jumps.h DEPENDS jumps.py VERBATIM
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/jumps.py ${include}/heddle/rand/jumps.h)
add_custom_target(rand-jumps DEPENDS ${include}/heddle/rand/jumps.h)
add_dependencies(heddle-headers rand-jumps)

option(HEDDLE_RAND "Build libcurand, whose tables are downloaded with apt-get" ON)
if(NOT HEDDLE_RAND)
    return()
endif()

set(fetch ${PROJECT_SOURCE_DIR}/scripts/fetch-rand-tables)
set(downloads ${CMAKE_CURRENT_BINARY_DIR}/downloads)
set(published ${downloads}/_sobol_direction_numbers.npz ${downloads}/rocrand_mtgp32_11213.h)
add_custom_command(OUTPUT ${published} DEPENDS ${fetch} VERBATIM
    COMMENT "Downloading the tables of Sobol and MTGP32"
    COMMAND ${fetch} ${downloads}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${HEDDLE_PRIVATE_DIR}/licences
    COMMAND ${CMAKE_COMMAND} -E copy ${downloads}/python3-scipy.copyright
        ${downloads}/librocrand-dev.copyright ${HEDDLE_PRIVATE_DIR}/licences)
add_custom_target(rand-downloads DEPENDS ${published}) # so that they can be fetched first
set(tables ${CMAKE_CURRENT_BINARY_DIR}/tables.c ${include}/curand_mtgp32dc_p_11213.h)
add_custom_command(OUTPUT ${tables} DEPENDS tables.py ${published} VERBATIM
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/tables.py ${downloads} ${tables})

enable_language(CXX)
heddle_library(heddle-rand SOURCES api.c generator.c host.cpp sobol.c ${tables}
    LINKS libcurand.so libcurand.so.10 ARCHIVES libcurand_static.a)
heddle_kernels(heddle-rand kernels.cu DIVIDED NAME rand)
# The host's engines need the headers that are made, and nothing of the C++ library.
set_source_files_properties(host.cpp PROPERTIES COMPILE_OPTIONS
    "-std=c++17;-fno-exceptions;-fvisibility=hidden;$<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>;-ffp-contract=off;-I${include};-I${include}/heddle/rand")
