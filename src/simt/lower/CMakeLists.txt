target_sources(heddle-simt PRIVATE
    approximate.c
    barrier.c
    bits.c
    calls.c
    compare.c
    convert.c
    dispatch.c
    doubles.c
    float.c
    formats.c
    image.c
    integer.c
    lower.c
    matrix_move.c
    matrix_product.c
    memory.c
    operands.c
    subnormals.c
    video.c
    warp.c
)
target_link_libraries(heddle-simt PUBLIC heddle-ptx)
