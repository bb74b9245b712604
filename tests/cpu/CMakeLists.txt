heddle_unit_test(extents_test SOURCES extents_test.c LIBRARIES heddle-cpu)
heddle_unit_test(quota_test SOURCES quota_test.c scenario.c LIBRARIES heddle-driver heddle-cpu)

# These use the driver as a program does, each case in a process of its own.
foreach(name cache device graph)
    heddle_unit_test(cpu_${name}_test SOURCES ${name}_test.c scenario.c
        LIBRARIES heddle-driver heddle-base m pthread)
    add_dependencies(cpu_${name}_test heddle-codegen)
endforeach()
