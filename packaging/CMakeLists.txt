# Completes the build folder's tree with what other programs read, and installs that tree.
set(tree ${PROJECT_BINARY_DIR})
set(toolkit lib/heddle/toolkit)

set(include_folders include)
if(HEDDLE_CCCL)
    list(APPEND include_folders include/cccl)
endif()

# Offers a library of the toolkit as pkg-config's MODULE, and as CMake's Heddle::TARGET.
function(offer module target library description)
    list(TRANSFORM include_folders PREPEND "-I\${toolkit}/" OUTPUT_VARIABLE flags)
    list(JOIN flags " " flags)
    configure_file(heddle.pc.in ${tree}/lib/pkgconfig/${module}.pc @ONLY)
    set(imports "${imports}_heddle_import(${target} SHARED lib${library}.so)\n" PARENT_SCOPE)
endfunction()

set(imports "")
offer(heddle cudart cudart "the CUDA runtime")
offer(heddle-driver cuda_driver cuda "the CUDA driver API")
offer(heddle-nvrtc nvrtc nvrtc NVRTC)
offer(heddle-blas cublas cublas "cuBLAS and cuBLASLt")
offer(heddle-fft cufft cufft cuFFT)
offer(heddle-dnn cudnn cudnn cuDNN)
if(HEDDLE_RAND)
    offer(heddle-rand curand curand cuRAND)
endif()

include(CMakePackageConfigHelpers)
configure_file(HeddleConfig.cmake.in ${tree}/lib/cmake/Heddle/HeddleConfig.cmake @ONLY)
configure_file(HeddleToolchain.cmake.in ${tree}/lib/cmake/Heddle/HeddleToolchain.cmake @ONLY)
# Every release keeps all that the earlier ones had.
write_basic_package_version_file(${tree}/lib/cmake/Heddle/HeddleConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion)

file(GLOB templates CONFIGURE_DEPENDS templates/*)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/from_help.py)
set(manual ${tree}/share/man/man1/heddle.1.gz)
add_custom_command(OUTPUT ${manual} DEPENDS ${generator} ${templates} heddle heddle-cc VERBATIM
    COMMENT "Writing the manual pages and the shells' completions"
    COMMAND python3 -B ${generator} ${tree} ${PROJECT_VERSION} ${CMAKE_CROSSCOMPILING_EMULATOR})
add_custom_target(manual ALL DEPENDS ${manual})

# The tree is installed as it was tested. Its parts find each other by relative path, so the
# libraries are under lib whatever the system calls its own folder for them.
set(readable OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
set(executable ${readable} OWNER_EXECUTE GROUP_EXECUTE WORLD_EXECUTE)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${executable})
set(CMAKE_INSTALL_MESSAGE NEVER)
install(DIRECTORY ${tree}/bin ${tree}/lib ${tree}/share DESTINATION .
    FILE_PERMISSIONS ${readable}
    REGEX "/(bin/[^/]+|heddle-codegen)$" PERMISSIONS ${executable})
configure_file(strip.cmake.in strip.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/strip.cmake)
install(FILES ../README.md ../LICENSE copyright DESTINATION share/doc/heddle)
install(DIRECTORY ../docs DESTINATION share/doc/heddle)

include(Packages.cmake)
