# A project that asks for Heddle by name, and perhaps for CUDA's language and packages too.
cmake_minimum_required(VERSION 3.22)
project(Client LANGUAGES C)

find_package(Heddle 0.1 REQUIRED)

foreach(runtime cudart cudart_static)
    add_executable(${runtime} client.c)
    target_link_libraries(${runtime} PRIVATE Heddle::${runtime} Heddle::cublas Heddle::cuda_driver
        Heddle::nvrtc Heddle::cufft Heddle::cudnn $<TARGET_NAME_IF_EXISTS:Heddle::curand>)
    install(TARGETS ${runtime})
endforeach()
add_custom_target(versions ALL COMMAND Heddle::heddle --version COMMAND Heddle::heddle-cc --version)

if(CMAKE_TOOLCHAIN_FILE)
    enable_language(CXX CUDA)
    find_package(CUDAToolkit 13 REQUIRED)
    find_package(CUB QUIET CONFIG)
    add_subdirectory(../project project)
endif()

find_package(Heddle REQUIRED)
find_package(Heddle 999 QUIET)
if(Heddle_FOUND)
    message(FATAL_ERROR "Heddle ${Heddle_VERSION} passed for a later release")
endif()
