// Lets a call of a function whose signature has changed take any of its forms. The number of
// arguments picks the form, which works in C too and leaves the function's name unambiguous.
#pragma once

#define cuGetProcAddress(...) __HEDDLE_BY_COUNT(__cuGetProcAddress, __VA_ARGS__)(__VA_ARGS__)
#define __cuGetProcAddress4 __cuGetProcAddress
#define __cuGetProcAddress5 cuGetProcAddress

#define cuCtxCreate(...) __HEDDLE_BY_COUNT(__cuCtxCreate, __VA_ARGS__)(__VA_ARGS__)
#define __cuCtxCreate3 __cuCtxCreate_v2
#define __cuCtxCreate4 cuCtxCreate
#define __cuCtxCreate5 __cuCtxCreate_v3

#define cuMemPrefetchAsync(...) __HEDDLE_BY_COUNT(__cuMemPrefetchAsync, __VA_ARGS__)(__VA_ARGS__)
#define __cuMemPrefetchAsync4 __cuMemPrefetchAsync
#define __cuMemPrefetchAsync5 cuMemPrefetchAsync

#define cuStreamGetCaptureInfo(...) \
    __HEDDLE_BY_COUNT(__cuStreamGetCaptureInfo, __VA_ARGS__)(__VA_ARGS__)
#define __cuStreamGetCaptureInfo3 __cuStreamGetCaptureInfo
#define __cuStreamGetCaptureInfo6 __cuStreamGetCaptureInfo_v2
#define __cuStreamGetCaptureInfo7 cuStreamGetCaptureInfo

#define cuStreamUpdateCaptureDependencies(...) \
    __HEDDLE_BY_COUNT(__cuStreamUpdateCaptureDependencies, __VA_ARGS__)(__VA_ARGS__)
#define __cuStreamUpdateCaptureDependencies4 __cuStreamUpdateCaptureDependencies
#define __cuStreamUpdateCaptureDependencies5 cuStreamUpdateCaptureDependencies

#define cuGraphGetEdges(...) __HEDDLE_BY_COUNT(__cuGraphGetEdges, __VA_ARGS__)(__VA_ARGS__)
#define __cuGraphGetEdges4 __cuGraphGetEdges
#define __cuGraphGetEdges5 cuGraphGetEdges

#define cuGraphNodeGetDependencies(...) \
    __HEDDLE_BY_COUNT(__cuGraphNodeGetDependencies, __VA_ARGS__)(__VA_ARGS__)
#define __cuGraphNodeGetDependencies3 __cuGraphNodeGetDependencies
#define __cuGraphNodeGetDependencies4 cuGraphNodeGetDependencies

#define cuGraphNodeGetDependentNodes(...) \
    __HEDDLE_BY_COUNT(__cuGraphNodeGetDependentNodes, __VA_ARGS__)(__VA_ARGS__)
#define __cuGraphNodeGetDependentNodes3 __cuGraphNodeGetDependentNodes
#define __cuGraphNodeGetDependentNodes4 cuGraphNodeGetDependentNodes

#define cuGraphAddDependencies(...) \
    __HEDDLE_BY_COUNT(__cuGraphAddDependencies, __VA_ARGS__)(__VA_ARGS__)
#define __cuGraphAddDependencies4 __cuGraphAddDependencies
#define __cuGraphAddDependencies5 cuGraphAddDependencies

#define cuGraphRemoveDependencies(...) \
    __HEDDLE_BY_COUNT(__cuGraphRemoveDependencies, __VA_ARGS__)(__VA_ARGS__)
#define __cuGraphRemoveDependencies4 __cuGraphRemoveDependencies
#define __cuGraphRemoveDependencies5 cuGraphRemoveDependencies

#define cuGraphAddNode(...) __HEDDLE_BY_COUNT(__cuGraphAddNode, __VA_ARGS__)(__VA_ARGS__)
#define __cuGraphAddNode5 __cuGraphAddNode
#define __cuGraphAddNode6 cuGraphAddNode

#define cuGraphExecUpdate(...) __HEDDLE_BY_COUNT(__cuGraphExecUpdate, __VA_ARGS__)(__VA_ARGS__)
#define __cuGraphExecUpdate3 cuGraphExecUpdate
#define __cuGraphExecUpdate4 __cuGraphExecUpdate

#define cuGraphInstantiate(...) __HEDDLE_BY_COUNT(__cuGraphInstantiate, __VA_ARGS__)(__VA_ARGS__)
#define __cuGraphInstantiate3 cuGraphInstantiateWithFlags
#define __cuGraphInstantiate5 __cuGraphInstantiate_v2

#ifdef __cplusplus
extern "C++" {
inline CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUdevice device)
{
    return __cuMemAdvise(address, bytes, advice, device);
}
}
#endif
