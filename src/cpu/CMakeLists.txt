add_library(heddle-cpu STATIC
    context.c
    context_settings.c
    device.c
    object.c
    tool_tasks.c
    graph/capture.c
    graph/edges.c
    graph/exec.c
    graph/graph.c
    graph/holdings.c
    graph/launch.c
    graph/node.c
    kernel/block.c
    kernel/block_schedule.c
    kernel/deferred.c
    kernel/kernel.c
    kernel/launch.c
    kernel/output.c
    machine/fault.c
    machine/host.c
    machine/processor.c
    machine/quota.c
    machine/thread.c
    memory/advice.c
    memory/allocation.c
    memory/copy.c
    memory/extents.c
    memory/heap.c
    memory/ipc.c
    memory/memory.c
    memory/pool.c
    memory/region.c
    memory/storage.c
    memory/transfer.c
    memory/virtual.c
    module/code.c
    module/function.c
    module/library.c
    module/link.c
    module/module.c
    module/program.c
    queue/event.c
    queue/native.c
    queue/operation.c
    queue/scheduler.c
    queue/stream.c
    queue/task.c
    queue/values.c
    texture/array.c
    texture/image.c
    texture/reference.c
    texture/sampler.c
    texture/sampler_warp.c
    texture/surface.c
    texture/texel.c
)
target_compile_options(heddle-cpu PRIVATE -Wmissing-prototypes)
# So that its short loops become vector code, and not calls to memset.
set_source_files_properties(texture/sampler_warp.c PROPERTIES
    COMPILE_OPTIONS "-O3;-fno-trapping-math;-fno-builtin")
# Inlined, so that the driver needs no library that a bare machine lacks.
target_compile_definitions(heddle-cpu PUBLIC XXH_INLINE_ALL)
target_link_libraries(heddle-cpu PUBLIC heddle-ptx heddle-base dl m pthread)
