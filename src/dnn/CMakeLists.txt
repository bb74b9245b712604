heddle_library(heddle-dnn
    SOURCES
        arithmetic.c
        batch_norm.c
        convolution.c
        convolution_settings.c
        handle.c
        layers.c
        pooling.c
        tensor.c
        walk.c
        window.c
        implicit/launch.c
        implicit/lower.c
        implicit/plan.c
        native/convolution.c
        native/dnnl.c
        native/maxima.c
        native/onednn.c
        native/ranges.c
    LINKS libcudnn.so libcudnn.so.9
    ARCHIVES libcudnn_static.a
)
# cuDNN's calls take workspaces and descriptors that ours have no use for.
target_compile_options(heddle-dnn-body PRIVATE -Wno-unused-parameter)
foreach(file elementwise folding windows)
    heddle_kernels(heddle-dnn kernels/${file}.cu)
endforeach()
heddle_kernels(heddle-dnn implicit/kernels.cu DIVIDED NAME implicit_80 TARGETS 80)
heddle_kernels(heddle-dnn implicit/kernels.cu DIVIDED NAME implicit_90 TARGETS 90a)
