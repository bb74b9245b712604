# Tests of `heddle check`. docs/check.md says how to run all conformance programs under it.
heddle_unit_test(check-clocks
    SOURCES clock_test.c ${PROJECT_SOURCE_DIR}/src/check/clock.c LIBRARIES heddle-base)

foreach(name awkward command kinds mutants streams)
    add_test(NAME check/${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set_tests_properties(check/${name} PROPERTIES ENVIRONMENT "HEDDLE_TREE=${PROJECT_BINARY_DIR}")
endforeach()
heddle_stress_test(check/launches env HEDDLE_TREE=${PROJECT_BINARY_DIR}
    python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_awkward.py Long)

# The planted bugs, and the lock-free programs, which must raise no alarm.
add_test(NAME check/programs WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/conformance
    COMMAND ./run --cc "'${HEDDLE_BIN_DIR}/heddle-cc'" --check "'${HEDDLE_BIN_DIR}/heddle' check"
        --timeout 120 ../check/bugs simt/lookback_scan_and_last_block.cu
        simt/producer_consumer_warps.cu simt/spin_lock_within_warp.cu)
