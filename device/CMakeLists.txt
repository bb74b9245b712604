# The device math library: each source in both precisions, linked into one bitcode file.
set(sources bessel erf exact exp gamma hyperbolic inverse_trig log norm pow remainder trig)

# No -ffreestanding: its attribute would stop these functions from being inlined. Whether denormals
# are flushed stays open until a program links the library.
set(flags --target=nvptx64-nvidia-cuda -march=sm_52 --cuda-feature=+ptx60 --cuda-path=/nonexistent
    -nogpulib -nostdlibinc -std=c17 -O2 -fno-math-errno -ffp-contract=off
    -Xclang -fdenormal-fp-math-f32=dynamic -mllvm -nvvm-reflect-enable=false
    -Wall -Wextra -Wshadow -Wdouble-promotion -Wno-unused-command-line-argument)
if(HEDDLE_WERROR)
    list(APPEND flags -Werror)
endif()
find_program(HEDDLE_LLVM_LINK llvm-link PATHS ${HEDDLE_LLVM_BIN_DIR} NO_DEFAULT_PATH REQUIRED)

foreach(name ${sources})
    foreach(single 0 1)
        set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c)
        set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}.${single}.bc)
        add_custom_command(OUTPUT ${part} DEPENDS ${source} DEPFILE ${part}.d VERBATIM
            COMMAND ${HEDDLE_CLANG} ${flags} -DSINGLE=${single} -MD -MF ${part}.d
                -emit-llvm -c ${source} -o ${part})
        list(APPEND parts ${part})
    endforeach()
endforeach()

set(library ${HEDDLE_PRIVATE_DIR}/device-math.bc)
add_custom_command(OUTPUT ${library} DEPENDS ${parts} VERBATIM
    COMMAND ${HEDDLE_LLVM_LINK} ${parts} -o ${library})
add_custom_target(device-math ALL DEPENDS ${library})
