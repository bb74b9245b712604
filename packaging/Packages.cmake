# What CPack writes: a tarball, and a .deb if LLVM itself came from one.
set(CPACK_PACKAGE_NAME heddle)
set(CPACK_PACKAGE_CONTACT "Heddle <heddle@example.org>" CACHE STRING "Who made the packages")
set(CPACK_PACKAGE_DESCRIPTION "\
An unmodified CUDA program builds with heddle-cc, which takes nvcc's command
line, and runs on the CPU, vectorised across all cores. The same executable
runs on an NVIDIA GPU with only the driver. Heddle has its own cuBLAS, cuFFT,
cuDNN and NVRTC, a race checker and a profiler. It is not affiliated with
NVIDIA, and leaves an installed CUDA toolkit alone.")
set(CPACK_PACKAGE_FILE_NAME
    heddle-${PROJECT_VERSION}-llvm${HEDDLE_LLVM_MAJOR}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})
set(CPACK_PRE_BUILD_SCRIPTS
    ${CMAKE_CURRENT_SOURCE_DIR}/licences.cmake ${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake)

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version AND HEDDLE_LLVM_BIN_DIR MATCHES "^/usr/lib/llvm-")
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
# Clang loads our plugin and reads our bitcode. g++ links programs, and ld links every kernel.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-${HEDDLE_LLVM_MAJOR} (>= 1:${HEDDLE_LLVM_VERSION}~), g++, binutils")
# The libraries open these if they are there, and are slower on the CPU without them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenblas0, libdnnl3 | libdnnl2")

include(CPack)
