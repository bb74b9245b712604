# Only cuBLAS holds these. cuDNN builds kernels of its own from the headers.
target_sources(heddle-blas-body PRIVATE estimate.c launch.c plan.c)
heddle_kernels(heddle-blas kernels.cu DIVIDED NAME gemm_80 TARGETS 80)
heddle_kernels(heddle-blas kernels.cu DIVIDED NAME gemm_90 TARGETS 90a)
