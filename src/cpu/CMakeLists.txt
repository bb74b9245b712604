add_library(heddle-cpu STATIC
    advice.c
    allocation.c
    array.c
    block.c
    block_schedule.c
    capture.c
    code.c
    context.c
    context_settings.c
    copy.c
    deferred.c
    device.c
    edges.c
    event.c
    extents.c
    fault.c
    function.c
    graph.c
    graph_exec.c
    graph_holdings.c
    graph_launch.c
    graph_node.c
    heap.c
    host.c
    image.c
    ipc.c
    kernel.c
    launch.c
    library.c
    link.c
    memory.c
    module.c
    native.c
    object.c
    operation.c
    output.c
    pool.c
    processor.c
    program.c
    quota.c
    reference.c
    region.c
    sampler.c
    sampler_warp.c
    scheduler.c
    storage.c
    stream.c
    surface.c
    task.c
    texel.c
    thread.c
    tool_tasks.c
    transfer.c
    values.c
    virtual.c
)
target_compile_options(heddle-cpu PRIVATE -Wmissing-prototypes)
# So that its short loops become vector code, and not calls to memset.
set_source_files_properties(sampler_warp.c PROPERTIES
    COMPILE_OPTIONS "-O3;-fno-trapping-math;-ffp-contract=off;-fno-builtin")
# Inlined, so that the driver needs no library that a bare machine lacks.
target_compile_definitions(heddle-cpu PUBLIC XXH_INLINE_ALL)
target_link_libraries(heddle-cpu PUBLIC heddle-ptx heddle-base dl m pthread)
