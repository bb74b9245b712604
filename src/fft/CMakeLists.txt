set(native native/native.c native/float_128.c native/double_128.c)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(wide native/float_256.c native/double_256.c)
    set_source_files_properties(${wide} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
endif()

heddle_library(heddle-fft
    SOURCES
        calls.c
        chirp.c
        factors.c
        plan.c
        planning.c
        problem.c
        schedule.c
        spread.c
        spread_calls.c
        table.c
        transform.c
        kernel/access.c
        kernel/butterfly.c
        kernel/kernel.c
        kernel/ptx.c
        kernel/shape.c
        kernel/stages.c
        ${native}
        ${wide}
        ../base/arena.c
        ../base/bailout.c
        ../base/vec.c
    LINKS libcufft.so libcufft.so.12
    ARCHIVES libcufft_static.a libcufft_static_nocallback.a
)
target_compile_options(heddle-fft-body PRIVATE -ffp-contract=fast)
