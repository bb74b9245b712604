add_library(heddle-simt STATIC
    accumulate.c
    address.c
    build.c
    calls.c
    cfg.c
    cleanup.c
    combine.c
    cost.c
    evaluate.c
    frame.c
    fuse.c
    groups.c
    ir.c
    lanewise.c
    local.c
    loops.c
    order.c
    pipeline.c
    print.c
    rows.c
    shape.c
    simplify.c
    spaces.c
    specialize.c
    speculate.c
    ssa.c
    stream.c
    verify.c
    yield.c
)
target_link_libraries(heddle-simt PUBLIC heddle-base)

add_subdirectory(lower)
