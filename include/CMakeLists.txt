# Mirrors this folder into the toolkit.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM headers CMakeLists.txt)
foreach(header ${headers})
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${header})
    set(copy ${HEDDLE_TOOLKIT_DIR}/include/${header})
    add_custom_command(OUTPUT ${copy} DEPENDS ${source} VERBATIM
        COMMAND ${CMAKE_COMMAND} -E copy ${source} ${copy})
    list(APPEND copies ${copy})
endforeach()
add_custom_target(heddle-headers ALL DEPENDS ${copies})

# A header that Heddle lacks must not be taken from an installed toolkit, so it stands here as an
# error. Those that programs probe with __has_include are left out.
set(refused
    cublas.h cublas_api.h cublas_v2.h cublasLt.h cublasXt.h cuda_egl_interop.h cuda_fp4.h
    cuda_fp6.h cuda_gl_interop.h cuda_vdpau_interop.h cudaEGL.h cudaGL.h cudnn.h cufft.h cufftw.h
    cufftXt.h cupti.h curand.h curand_kernel.h cusolverDn.h cusolverSp.h cusparse.h cusparse_v2.h
    npp.h nvJitLink.h nvjpeg.h nvvm.h)
list(REMOVE_ITEM refused ${headers})
foreach(header ${refused})
    file(CONFIGURE OUTPUT ${HEDDLE_TOOLKIT_DIR}/include/${header}
        CONTENT "#error \"Heddle does not support <${header}>\"\n")
endforeach()
