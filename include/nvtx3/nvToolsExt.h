// NVTX: marks and ranges that annotate a program for a profiler. The interface defines every call
// as doing nothing while no tool listens, and Heddle attaches none.
#pragma once
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;
typedef struct nvtxResourceHandle *nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

typedef struct nvtxResourceAttributes_v0 {
    uint16_t version, size;
    int32_t identifierType;
    union identifier_t {
        const void *pValue;
        uint64_t ullValue;
    } identifier;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;

#define __HEDDLE_NVTX(Result, answer, name, ...)     \
    static __inline__ Result nvtx##name(__VA_ARGS__) \
    {                                                \
        return answer;                               \
    }

// The pair of functions whose last parameter is narrow or wide text.
#define __HEDDLE_NVTX_TEXT(Result, answer, name, ...)                    \
    __HEDDLE_NVTX(Result, answer, name##A, __VA_ARGS__ const char *text) \
    __HEDDLE_NVTX(Result, answer, name##W, __VA_ARGS__ const wchar_t *text)

// A function of the default domain, and the same in a given one.
#define __HEDDLE_NVTX_SCOPED(Result, answer, name, parameter) \
    __HEDDLE_NVTX(Result, answer, name, parameter)            \
    __HEDDLE_NVTX(Result, answer, Domain##name, nvtxDomainHandle_t domain, parameter)

__HEDDLE_NVTX(void, , Initialize, const void *reserved)
__HEDDLE_NVTX_TEXT(void, , Mark, )
__HEDDLE_NVTX_SCOPED(void, , MarkEx, const nvtxEventAttributes_t *event)

__HEDDLE_NVTX_TEXT(nvtxRangeId_t, 0, RangeStart, )
__HEDDLE_NVTX_SCOPED(nvtxRangeId_t, 0, RangeStartEx, const nvtxEventAttributes_t *event)
__HEDDLE_NVTX_SCOPED(void, , RangeEnd, nvtxRangeId_t range)

__HEDDLE_NVTX_TEXT(int, NVTX_NO_PUSH_POP_TRACKING, RangePush, )
__HEDDLE_NVTX_SCOPED(int, NVTX_NO_PUSH_POP_TRACKING, RangePushEx,
                     const nvtxEventAttributes_t *event)
__HEDDLE_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, RangePop, void)
__HEDDLE_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, DomainRangePop, nvtxDomainHandle_t domain)

__HEDDLE_NVTX_TEXT(nvtxDomainHandle_t, NULL, DomainCreate, )
__HEDDLE_NVTX(void, , DomainDestroy, nvtxDomainHandle_t domain)
__HEDDLE_NVTX_TEXT(nvtxStringHandle_t, NULL, DomainRegisterString, nvtxDomainHandle_t domain, )
__HEDDLE_NVTX(nvtxResourceHandle_t, NULL, DomainResourceCreate, nvtxDomainHandle_t domain,
              nvtxResourceAttributes_t *resource)
__HEDDLE_NVTX(void, , DomainResourceDestroy, nvtxResourceHandle_t resource)

__HEDDLE_NVTX_TEXT(void, , NameCategory, uint32_t category, )
__HEDDLE_NVTX_TEXT(void, , DomainNameCategory, nvtxDomainHandle_t domain, uint32_t category, )
__HEDDLE_NVTX_TEXT(void, , NameOsThread, uint32_t thread, )

// The handles of both APIs are pointers to these.
struct CUctx_st;
struct CUevent_st;
struct CUstream_st;

__HEDDLE_NVTX_TEXT(void, , NameCuDevice, int device, )
__HEDDLE_NVTX_TEXT(void, , NameCuContext, struct CUctx_st *context, )
__HEDDLE_NVTX_TEXT(void, , NameCuEvent, struct CUevent_st *event, )
__HEDDLE_NVTX_TEXT(void, , NameCuStream, struct CUstream_st *stream, )
__HEDDLE_NVTX_TEXT(void, , NameCudaDevice, int device, )
__HEDDLE_NVTX_TEXT(void, , NameCudaEvent, struct CUevent_st *event, )
__HEDDLE_NVTX_TEXT(void, , NameCudaStream, struct CUstream_st *stream, )

#undef __HEDDLE_NVTX_SCOPED
#undef __HEDDLE_NVTX_TEXT
#undef __HEDDLE_NVTX

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuEvent nvtxNameCuEventA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaEvent nvtxNameCudaEventA
#define nvtxNameCudaStream nvtxNameCudaStreamA
