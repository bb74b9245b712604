# Each program has a small size for every change, and with the argument `full` one for `make stress`.

# Compiles SOURCE.cu to OUTPUT, with the further arguments as flags.
function(stress_build output source)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${source}.cu)
    set(path ${CMAKE_CURRENT_BINARY_DIR}/${output})
    set(tools heddle-runtime-static heddle-runtime heddle-driver heddle-codegen)
    if(NOT HEDDLE_SANITIZE)
        list(APPEND tools heddle-cc heddle-plugin heddle-headers device-math)
    endif()
    add_custom_command(OUTPUT ${path} DEPFILE ${path}.d VERBATIM
        DEPENDS ${source} ${HEDDLE_TOOLKIT_LIB_DIR}/libcudart_static.a
        COMMAND ${HEDDLE_BIN_DIR}/heddle-cc -O1 -MMD -MF ${path}.d -MT ${path} ${source} -o ${path}
            ${ARGN})
    add_custom_target(stress-${output} DEPENDS ${path})
    add_dependencies(stress-${output} ${tools})
    add_dependencies(test-programs stress-${output})
endfunction()

function(stress_tests name)
    set(command ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_test(NAME stress/${name} COMMAND ${command})
    heddle_stress_test(stress/${name}-full ${command} full)
endfunction()

foreach(name endurance large process threads)
    stress_build(${name} ${name} -lcuda)
    stress_tests(${name})
endforeach()

foreach(runtime static shared)
    stress_build(plugin-${runtime}.so plugin -shared -Xcompiler=-fPIC -cudart=${runtime})
endforeach()
add_executable(plugins EXCLUDE_FROM_ALL plugins.c)
target_link_libraries(plugins PRIVATE dl pthread)
add_dependencies(test-programs plugins)
stress_tests(plugins)

if(HEDDLE_SANITIZE)
    return()
endif()

foreach(kind address thread)
    # A program of the user's, instrumented, against the ordinary libraries.
    stress_build(instrumented-${kind} instrumented -g
        -Xcompiler=-fsanitize=${kind},-fsanitize=undefined)
    add_test(NAME stress/instrumented-${kind}
        COMMAND ${CMAKE_CURRENT_BINARY_DIR}/instrumented-${kind})

    set(tree ${PROJECT_BINARY_DIR}/sanitized/${kind})
    heddle_stress_test(stress/sanitized-${kind} ${CMAKE_CTEST_COMMAND}
        --build-and-test ${PROJECT_SOURCE_DIR} ${tree} --build-generator ${CMAKE_GENERATOR}
        --build-noclean --build-target test-programs
        --build-options -DHEDDLE_SANITIZE=${kind} -DHEDDLE_ORDINARY_BUILD=${PROJECT_BINARY_DIR}
        --test-command ${PROJECT_SOURCE_DIR}/scripts/run-tests ${tree})
endforeach()
