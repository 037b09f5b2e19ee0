/* create_destroy. */
#include "wgpu_native/shared.h"

static void create_all(void) {
    for (uint32_t i = 0; i < bench.count; i++) buffers[i] = new_buffer(WGPUBufferUsage_Vertex | COPYABLE, BUFFER_BYTES);
}

static void create_frame(uint32_t n) {
    create_all();
    for (uint32_t i = 0; i < bench.count; i++) wgpuBufferRelease(buffers[i]);
    submit(NULL, n);
}

static void create_result(void *out) {
    create_all();
    wgpuQueueWriteBuffer(queue, buffers[last_buffer()], 0, bench.source[0], BUFFER_BYTES);
    fetch(buffers[last_buffer()], out, BUFFER_BYTES);
}

const struct method creation_methods[] = {
    {CREATE_DESTROY, PLAIN, "plain", 0, NULL, create_frame, NULL, create_result},
    {0},
};
