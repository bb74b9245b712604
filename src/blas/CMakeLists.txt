heddle_library(heddle-blas
    SOURCES
        call.c
        exports.c
        factors.c
        forward.c
        grouped.c
        handle.c
        legacy.c
        level1.c
        level2.c
        level3.c
        log.c
        lt.c
        lt_descriptors.c
        openblas.c
        openblas_product.c
        operations.c
        product.c
        ranges.c
        solve.c
        transfer.c
        types.c
        vector_product.c
        xt.c
    LINKS libcublas.so libcublas.so.13 libcublasLt.so libcublasLt.so.13
    ARCHIVES libcublas_static.a libcublasLt_static.a
)
# Hundreds of small functions, whose debug information would take longer than all else here.
set_source_files_properties(exports.c PROPERTIES COMPILE_OPTIONS "-g0;-O1")

foreach(file chain combine factor mirrored pair product reduce substitute vector_product)
    heddle_kernels(heddle-blas kernels/${file}.cu DIVIDED)
endforeach()
