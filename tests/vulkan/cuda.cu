/* Passes a buffer, a texture and a timeline between pawl and CUDA, both ways, on one GPU. In each turn pawl writes
 * words, a kernel changes them, and pawl reads them back. The timeline is all that orders the two. */
#include <pawl/external.h>
#include <pawl/pawl.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

constexpr uint32_t WIDTH = 1000, HEIGHT = 600, WORDS = WIDTH * HEIGHT, TURNS = 8;
constexpr uint64_t PATIENCE = 5000000000;

#define REQUIRE(condition) require(condition, #condition)
#define CUDA(call) REQUIRE((call) == cudaSuccess)

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "Failed: %s (CUDA: %s)\n", what, cudaGetErrorString(cudaGetLastError()));
    _Exit(1);
}

/* Each word and its texel trade places, and are changed on the way. */
static __global__ void trade(uint32_t *words, cudaSurfaceObject_t texels) {
    const uint32_t x = threadIdx.x, y = blockIdx.x, word = words[y * WIDTH + x];
    words[y * WIDTH + x] = surf2Dread<uint32_t>(texels, x * 4, y) + x;
    surf2Dwrite(word + y, texels, x * 4, y);
}

/* CUDA takes over each descriptor that it imports. */
static cudaExternalMemory_t import_memory(const pawl_external &external) {
    cudaExternalMemoryHandleDesc desc = {};
    desc.type = cudaExternalMemoryHandleTypeOpaqueFd;
    desc.handle.fd = external.fd;
    desc.size = external.size;
    desc.flags = external.dedicated ? cudaExternalMemoryDedicated : 0;
    cudaExternalMemory_t memory;
    CUDA(cudaImportExternalMemory(&memory, &desc));
    return memory;
}

static uint32_t *import_words(const pawl_external &external) {
    void *words;
    const cudaExternalMemoryBufferDesc range = {.size = external.size};
    CUDA(cudaExternalMemoryGetMappedBuffer(&words, import_memory(external), &range));
    return static_cast<uint32_t *>(words);
}

static cudaSurfaceObject_t import_texels(const pawl_external &external) {
    const cudaExternalMemoryMipmappedArrayDesc desc = {.formatDesc = cudaCreateChannelDesc<uint32_t>(),
                                                       .extent = {WIDTH, HEIGHT, 0},
                                                       .flags = cudaArraySurfaceLoadStore,
                                                       .numLevels = 1};
    cudaMipmappedArray_t levels;
    CUDA(cudaExternalMemoryGetMappedMipmappedArray(&levels, import_memory(external), &desc));
    cudaResourceDesc resource = {.resType = cudaResourceTypeArray};
    CUDA(cudaGetMipmappedArrayLevel(&resource.res.array.array, levels, 0));
    cudaSurfaceObject_t texels;
    CUDA(cudaCreateSurfaceObject(&texels, &resource));
    return texels;
}

static cudaExternalSemaphore_t import_timeline(const pawl_external &external) {
    cudaExternalSemaphoreHandleDesc desc = {.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd};
    desc.handle.fd = external.fd;
    cudaExternalSemaphore_t timeline;
    CUDA(cudaImportExternalSemaphore(&timeline, &desc));
    return timeline;
}

struct pawl_side {
    pawl_device gpu;
    pawl_buffer buffer;
    pawl_texture texture;
    pawl_timeline timeline;
};

struct cuda_side {
    uint32_t *words;
    cudaSurfaceObject_t texels;
    cudaExternalSemaphore_t timeline;
};

using words = std::vector<uint32_t>;

static void fill(const pawl_side &p, const words &in_buffer, const words &in_texture, uint64_t signalled) {
    const pawl_frame frame = pawl_frame_begin(p.gpu);
    const pawl_pass pass = pawl_copy_begin(frame, nullptr);
    pawl_write_buffer(pass, p.buffer, 0, in_buffer.data(), WORDS * 4);
    pawl_write_texture(pass, pawl_whole(p.texture, 0), {.data = in_texture.data(), .size = WORDS * 4});
    pawl_pass_end(pass);
    pawl_frame_signal(frame, p.timeline, signalled);
    REQUIRE(pawl_frame_submit(frame, nullptr) == PAWL_OK);
}

static void run_kernel(const cuda_side &c, uint64_t awaited, uint64_t signalled) {
    cudaExternalSemaphoreWaitParams wait = {};
    wait.params.fence.value = awaited;
    CUDA(cudaWaitExternalSemaphoresAsync(&c.timeline, &wait, 1));
    trade<<<HEIGHT, WIDTH>>>(c.words, c.texels);
    CUDA(cudaGetLastError());
    cudaExternalSemaphoreSignalParams signal = {};
    signal.params.fence.value = signalled;
    CUDA(cudaSignalExternalSemaphoresAsync(&c.timeline, &signal, 1));
}

static void check_traded(const pawl_side &p, const words &in_buffer, const words &in_texture, uint64_t awaited) {
    const pawl_frame frame = pawl_frame_begin(p.gpu);
    pawl_frame_wait(frame, p.timeline, awaited);
    const pawl_ticket buffer = pawl_read_buffer(frame, p.buffer, 0, PAWL_WHOLE);
    const pawl_ticket texture = pawl_read_texture(frame, pawl_whole(p.texture, 0));
    REQUIRE(pawl_frame_submit(frame, nullptr) == PAWL_OK);
    words got(WORDS);
    REQUIRE(pawl_ticket_read(buffer, got.data(), WORDS * 4, PATIENCE) == PAWL_OK);
    for (uint32_t i = 0; i < WORDS; i++) REQUIRE(got[i] == in_texture[i] + i % WIDTH);
    REQUIRE(pawl_ticket_read(texture, got.data(), WORDS * 4, PATIENCE) == PAWL_OK);
    for (uint32_t i = 0; i < WORDS; i++) REQUIRE(got[i] == in_buffer[i] + i / WIDTH);
}

int main() {
    pawl_external buffer, texture, timeline;
    pawl_side p = {pawl_device_create({.backend = PAWL_BACKEND_VULKAN})};
    p.buffer = pawl_buffer_export(p.gpu, &buffer, {.size = WORDS * 4});
    p.texture = pawl_texture_export(
        p.gpu, &texture,
        {.format = PAWL_FORMAT_R32_UINT, .width = WIDTH, .height = HEIGHT, .usage = PAWL_TEXTURE_STORAGE});
    p.timeline = pawl_timeline_export(p.gpu, &timeline, nullptr);
    REQUIRE(p.buffer.id && p.texture.id && p.timeline.id);
    cudaDeviceProp properties;
    CUDA(cudaGetDeviceProperties(&properties, 0));
    REQUIRE(!memcmp(&properties.uuid, buffer.device_uuid, sizeof buffer.device_uuid));
    const cuda_side c = {import_words(buffer), import_texels(texture), import_timeline(timeline)};

    words whole(buffer.size / 4, 1), in_buffer(WORDS), in_texture(WORDS);
    CUDA(cudaMemcpy(whole.data(), c.words, buffer.size, cudaMemcpyDeviceToHost));
    REQUIRE(whole == words(whole.size()));
    run_kernel(c, 0, 1);
    check_traded(p, in_buffer, in_texture, 1); /* both were zeros */

    for (uint32_t turn = 1; turn <= TURNS; turn++) {
        for (uint32_t i = 0; i < WORDS; i++) {
            in_buffer[i] = i * 2654435761u + turn;
            in_texture[i] = ~i * turn;
        }
        fill(p, in_buffer, in_texture, 2 * turn);
        run_kernel(c, 2 * turn, 2 * turn + 1);
        check_traded(p, in_buffer, in_texture, 2 * turn + 1);
    }
    uint64_t reached;
    REQUIRE(pawl_timeline_wait(p.timeline, 2 * TURNS + 1, PATIENCE, &reached) == PAWL_OK && reached == 2 * TURNS + 1);
    REQUIRE(pawl_device_destroy(p.gpu) == PAWL_OK);
    printf("%s: every word of %u turns is right.\n", properties.name, TURNS);
}
