/* Emscripten's webgpu.h is older than wgpu-native's. This gives it the newer names and shapes that the back end uses.
 * browser_api.c has the calls that are not Emscripten's own. */
#ifndef PAWL_WEBGPU_BROWSER_API_H
#define PAWL_WEBGPU_BROWSER_API_H

#include <webgpu/webgpu.h>

/* ---- Other names ---- */

typedef const char *WGPUStringView;
typedef WGPUShaderModuleWGSLDescriptor WGPUShaderSourceWGSL;

#define WGPUBufferUsage WGPUBufferUsageFlags
#define WGPUShaderStage WGPUShaderStageFlags
#define WGPUTextureUsage WGPUTextureUsageFlags
#define WGPUOptionalBool_False 0
#define WGPUOptionalBool_True 1
#define WGPUSType_ShaderSourceWGSL WGPUSType_ShaderModuleWGSLDescriptor
#define WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal WGPUSurfaceGetCurrentTextureStatus_Success
#define WGPUMapAsyncStatus WGPUBufferMapAsyncStatus
#define WGPUMapAsyncStatus_Success WGPUBufferMapAsyncStatus_Success
#define WGPUMapAsyncStatus_Aborted WGPUBufferMapAsyncStatus_UnmappedBeforeCallback
#define wgpuAdapterAddRef wgpuAdapterReference
#define wgpuBindGroupAddRef wgpuBindGroupReference
#define wgpuBufferAddRef wgpuBufferReference
#define wgpuDeviceAddRef wgpuDeviceReference
#define wgpuInstanceAddRef wgpuInstanceReference
#define wgpuTextureAddRef wgpuTextureReference

/* ---- Values that browsers have and the header lacks. browser_extend teaches Emscripten their names. ---- */

enum { BROWSER_FIRST_VALUE = 64 };
#define WGPUFeatureName_Float32Blendable ((WGPUFeatureName)BROWSER_FIRST_VALUE)

#define BROWSER_VERTEX_FORMAT(index) ((WGPUVertexFormat)(BROWSER_FIRST_VALUE + (index)))
#define WGPUVertexFormat_Uint8 BROWSER_VERTEX_FORMAT(0)
#define WGPUVertexFormat_Sint8 BROWSER_VERTEX_FORMAT(1)
#define WGPUVertexFormat_Unorm8 BROWSER_VERTEX_FORMAT(2)
#define WGPUVertexFormat_Snorm8 BROWSER_VERTEX_FORMAT(3)
#define WGPUVertexFormat_Uint16 BROWSER_VERTEX_FORMAT(4)
#define WGPUVertexFormat_Sint16 BROWSER_VERTEX_FORMAT(5)
#define WGPUVertexFormat_Unorm16 BROWSER_VERTEX_FORMAT(6)
#define WGPUVertexFormat_Snorm16 BROWSER_VERTEX_FORMAT(7)
#define WGPUVertexFormat_Float16 BROWSER_VERTEX_FORMAT(8)
#define WGPUVertexFormat_Unorm8x4BGRA BROWSER_VERTEX_FORMAT(9)

void browser_extend(void);

/* ---- Callbacks, with two pointers of the caller's ---- */

#define BROWSER_CALLBACK(name, ...)                                      \
    typedef struct {                                                     \
        WGPUCallbackMode mode;                                           \
        void (*callback)(__VA_ARGS__, void *userdata1, void *userdata2); \
        void *userdata1, *userdata2;                                     \
    } name

#define WGPUBufferMapCallbackInfo browser_map_info
#define WGPUQueueWorkDoneCallbackInfo browser_work_info
BROWSER_CALLBACK(WGPUBufferMapCallbackInfo, WGPUMapAsyncStatus, WGPUStringView);
BROWSER_CALLBACK(WGPUQueueWorkDoneCallbackInfo, WGPUQueueWorkDoneStatus);
BROWSER_CALLBACK(WGPUDeviceLostCallbackInfo, const WGPUDevice *, WGPUDeviceLostReason, WGPUStringView);
BROWSER_CALLBACK(WGPUUncapturedErrorCallbackInfo, const WGPUDevice *, WGPUErrorType, WGPUStringView);

#define wgpuBufferMapAsync browser_map
#define wgpuQueueOnSubmittedWorkDone browser_on_work_done
void wgpuBufferMapAsync(WGPUBuffer buffer, WGPUMapModeFlags mode, size_t offset, size_t size,
                        WGPUBufferMapCallbackInfo info);
void wgpuQueueOnSubmittedWorkDone(WGPUQueue queue, WGPUQueueWorkDoneCallbackInfo info);

/* ---- Devices ---- */

#define WGPUDeviceDescriptor browser_device_desc
typedef struct {
    WGPUStringView label;
    size_t requiredFeatureCount;
    const WGPUFeatureName *requiredFeatures;
    const struct browser_limits *requiredLimits;
    WGPUDeviceLostCallbackInfo deviceLostCallbackInfo;
    WGPUUncapturedErrorCallbackInfo uncapturedErrorCallbackInfo;
} WGPUDeviceDescriptor;

/* As WGPUSupportedLimits, but with no level in between. */
struct browser_limits {
    WGPUChainedStructOut *nextInChain;
    struct WGPULimits;
};
#define WGPULimits struct browser_limits
#define wgpuAdapterGetLimits(adapter, limits) wgpuAdapterGetLimits(adapter, (WGPUSupportedLimits *)(limits))
#define wgpuDeviceGetLimits(device, limits) wgpuDeviceGetLimits(device, (WGPUSupportedLimits *)(limits))

/* ---- Views, which have a usage of their own ---- */

typedef struct {
    struct WGPUTextureViewDescriptor;
    WGPUTextureUsage usage;
} browser_view_desc;
#define WGPUTextureViewDescriptor browser_view_desc
#define wgpuTextureCreateView browser_create_view
WGPUTextureView wgpuTextureCreateView(WGPUTexture texture, const WGPUTextureViewDescriptor *desc);

/* ---- Copies ---- */

typedef struct {
    WGPUTexture texture;
    uint32_t mipLevel;
    WGPUOrigin3D origin;
    WGPUTextureAspect aspect;
} WGPUTexelCopyTextureInfo;

typedef struct {
    struct {
        uint64_t offset;
        uint32_t bytesPerRow, rowsPerImage;
    } layout;
    WGPUBuffer buffer;
} WGPUTexelCopyBufferInfo;

#define wgpuCommandEncoderCopyBufferToTexture browser_copy_to_texture
#define wgpuCommandEncoderCopyTextureToBuffer browser_copy_to_buffer
#define wgpuCommandEncoderCopyTextureToTexture browser_copy_texture
void wgpuCommandEncoderCopyBufferToTexture(WGPUCommandEncoder encoder, const WGPUTexelCopyBufferInfo *from,
                                           const WGPUTexelCopyTextureInfo *to, const WGPUExtent3D *size);
void wgpuCommandEncoderCopyTextureToBuffer(WGPUCommandEncoder encoder, const WGPUTexelCopyTextureInfo *from,
                                           const WGPUTexelCopyBufferInfo *to, const WGPUExtent3D *size);
void wgpuCommandEncoderCopyTextureToTexture(WGPUCommandEncoder encoder, const WGPUTexelCopyTextureInfo *from,
                                            const WGPUTexelCopyTextureInfo *to, const WGPUExtent3D *size);

/* ---- Calls in which Emscripten would take a number from 2^31 up for a negative one, and throw ---- */

#define wgpuRenderPassEncoderDraw pawl_js_draw
#define wgpuRenderPassEncoderDrawIndexed pawl_js_draw_indexed
void wgpuRenderPassEncoderDraw(WGPURenderPassEncoder pass, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                               uint32_t first_instance);
void wgpuRenderPassEncoderDrawIndexed(WGPURenderPassEncoder pass, uint32_t indices, uint32_t instances,
                                      uint32_t first_index, int32_t base_vertex, uint32_t first_instance);

/* ---- Encoders whose passes may leave out one of their two timestamps ---- */

#define wgpuDeviceCreateCommandEncoder(device, desc) pawl_js_create_encoder(device)
WGPUCommandEncoder pawl_js_create_encoder(WGPUDevice device);

/* ---- Canvases, which have sRGB formats only in their views ---- */

#define wgpuSurfaceGetCapabilities browser_surface_capabilities
#define wgpuSurfaceCapabilitiesFreeMembers(caps) ((void)(caps))
#define wgpuSurfaceConfigure browser_surface_configure
void wgpuSurfaceGetCapabilities(WGPUSurface surface, WGPUAdapter adapter, WGPUSurfaceCapabilities *caps);
void wgpuSurfaceConfigure(WGPUSurface surface, const WGPUSurfaceConfiguration *config);

#endif
