/* dispatch_chain and readback_latency. */
#include "vulkan/shared.h"

static void chain_setup(void) {
    new_kernel(SHADER(comp_chain), 0, VK_NULL_HANDLE);
    for (int i = 0; i < 2; i++) {
        buffers[i] = new_buffer(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, CHAIN_BYTES, ON_DEVICE);
        storage_sets[i] = storage_set(&buffers[i]);
    }
    fill(buffers[0].handle, 0, bench.source[0], CHAIN_BYTES);
}

static void chain_frame(uint32_t n) {
    VkCommandBuffer commands = begin_compute(n);
    for (uint32_t i = 0; i < bench.count; i++) {
        barrier(commands, COMPUTE, COMPUTE);
        dispatch(commands, storage_sets[i % 2], storage_sets[1 - i % 2], CHAIN_GROUPS);
    }
    submit(commands, n);
}

static void chain_result(void *out) { fetch(buffers[0].handle, 0, out, CHAIN_BYTES); }

static void latency_setup(void) {
    new_kernel(SHADER(comp_counter), 0, VK_NULL_HANDLE);
    transfers[0] = new_buffer(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, 8, FOR_DOWNLOAD);
    buffers[0] = has(DIRECT) ? transfers[0] : new_buffer(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, 8, ON_DEVICE);
    storage_sets[0] = storage_set(&buffers[0]);
    fill(buffers[0].handle, 0, NULL, 8);
}

static void latency_frame(uint32_t n) {
    VkCommandBuffer commands = begin_compute(n);
    dispatch(commands, storage_sets[0], storage_sets[0], 1);
    if (!has(DIRECT)) {
        barrier(commands, COMPUTE, COPY);
        vkCmdCopyBuffer(commands, buffers[0].handle, transfers[0].handle, 1, &(VkBufferCopy){.size = 8});
    }
    barrier(commands, has(DIRECT) ? COMPUTE : COPY, HOST);
    submit(commands, n);
}

static void latency_retire(uint32_t n) { consume_counter(n, (const uint32_t *)transfers[0].mapped); }

const struct method compute_methods[] = {
    {DISPATCH_CHAIN, PLAIN, "plain", 0, chain_setup, chain_frame, NULL, chain_result},
    {READBACK_LATENCY, PLAIN, "block", 0, latency_setup, latency_frame, latency_retire, NULL},
    {READBACK_LATENCY, TUNED, "direct_spin", DIRECT | SPIN, latency_setup, latency_frame, latency_retire, NULL},
    {READBACK_LATENCY, ASIDE, "direct", DIRECT, latency_setup, latency_frame, latency_retire, NULL},
    {READBACK_LATENCY, ASIDE, "spin", SPIN, latency_setup, latency_frame, latency_retire, NULL},
    {READBACK_LATENCY, ASIDE, "fence", FENCE, latency_setup, latency_frame, latency_retire, NULL},
    {READBACK_LATENCY, ASIDE, "fence_spin", FENCE | SPIN, latency_setup, latency_frame, latency_retire, NULL},
    {0},
};
