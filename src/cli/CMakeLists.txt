add_executable(heddle environment.c info.c main.c manifest.c run.c source.c watch.c)
target_compile_definitions(heddle PRIVATE HEDDLE_LLVM_VERSION="${HEDDLE_LLVM_VERSION}")
target_link_libraries(heddle PRIVATE heddle-demangle heddle-driver xxhash)
set_target_properties(heddle PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_BIN_DIR})

add_executable(heddle-device-query device_query.c)
target_link_libraries(heddle-device-query PRIVATE heddle-driver)
set_target_properties(heddle-device-query PROPERTIES
    OUTPUT_NAME __nvcc_device_query RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_TOOLKIT_DIR}/bin)

foreach(program heddle heddle-device-query)
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/include)
endforeach()
