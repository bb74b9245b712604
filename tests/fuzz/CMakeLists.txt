# The fuzzer itself is built by the script `run`.
heddle_unit_test(fuzz-replay SOURCES replay_test.c ptx_target.c LIBRARIES heddle-ptx)
target_compile_definitions(fuzz-replay PRIVATE SEED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
