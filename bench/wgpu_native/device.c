/* The device, and its frames. */
#include "wgpu_native/shared.h"

WGPUDevice device;
WGPUQueue queue;
WGPULimits limits;
static WGPUAdapter adapter;
static WGPUSubmissionIndex submissions[IN_FLIGHT];
static uint32_t frames_done;

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter got, WGPUStringView message, void *a, void *b) {
    (void)status, (void)a, (void)b;
    if (!(adapter = got)) fail("wgpu: %.*s", (int)message.length, message.data);
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice got, WGPUStringView message, void *a, void *b) {
    (void)status, (void)a, (void)b;
    if (!(device = got)) fail("wgpu: %.*s", (int)message.length, message.data);
}

static void on_error(const WGPUDevice *from, WGPUErrorType type, WGPUStringView message, void *a, void *b) {
    (void)from, (void)type, (void)a, (void)b;
    fail("wgpu: %.*s", (int)message.length, message.data);
}

static void on_frame_done(WGPUQueueWorkDoneStatus status, void *a, void *b) {
    (void)status, (void)a, (void)b;
    frames_done++;
}

void peer_open(void) {
    WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Vulkan,
                                 .flags = WGPUInstanceFlag_DiscardHalLabels};
    WGPUInstance instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    wgpuInstanceRequestAdapter(
        instance, &(WGPURequestAdapterOptions){.powerPreference = WGPUPowerPreference_HighPerformance},
        (WGPURequestAdapterCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_adapter});
    /* The adapter's own limits allow a tighter uniform stride than the default 256. */
    WGPUNativeLimits native = {.chain.sType = (WGPUSType)WGPUSType_NativeLimits};
    limits.nextInChain = &native.chain;
    wgpuAdapterGetLimits(adapter, &limits);
    WGPUFeatureName push = (WGPUFeatureName)WGPUNativeFeature_PushConstants;
    wgpuAdapterRequestDevice(
        adapter,
        &(WGPUDeviceDescriptor){.requiredFeatureCount = has(PUSH),
                                .requiredFeatures = &push,
                                .requiredLimits = &limits,
                                .uncapturedErrorCallbackInfo.callback = on_error},
        (WGPURequestDeviceCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_device});
    limits.nextInChain = NULL;
    queue = wgpuDeviceGetQueue(device);
}

void peer_close(void) { wgpuDeviceRelease(device); }

void peer_describe(void) {
    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(adapter, &info);
    uint32_t v = wgpuGetVersion();
    printf("wgpu-native %u.%u.%u on %.*s\n", v >> 24, v >> 16 & 255, v >> 8 & 255, (int)info.device.length,
           info.device.data);
}

WGPUCommandEncoder begin(void) { return wgpuDeviceCreateCommandEncoder(device, NULL); }

WGPUCommandBuffer finish(WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuCommandEncoderRelease(encoder);
    return commands;
}

void submit_all(const WGPUCommandBuffer *commands, size_t count, uint32_t n) {
    submissions[n % IN_FLIGHT] = wgpuQueueSubmitForIndex(queue, count, commands);
    for (size_t i = 0; i < count; i++) wgpuCommandBufferRelease(commands[i]);
    if (bench.polled)
        wgpuQueueOnSubmittedWorkDone(queue, (WGPUQueueWorkDoneCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                                            .callback = on_frame_done});
}

void submit(WGPUCommandEncoder encoder, uint32_t n) {
    submit_all(&(WGPUCommandBuffer){encoder ? finish(encoder) : NULL}, encoder != NULL, n);
}

void peer_wait(uint32_t n) { wgpuDevicePoll(device, true, &submissions[n % IN_FLIGHT]); }

bool peer_poll(uint32_t n) {
    if (frames_done <= n) wgpuDevicePoll(device, false, NULL);
    return frames_done > n;
}
