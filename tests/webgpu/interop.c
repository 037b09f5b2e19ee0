/* <pawl/webgpu.h> */
#include "spy.h"

#include "mesh.frag.h"
#include "parameters.vert.h"

#include <wgpu.h>

enum { COPIES = 3 }; /* CopySrc and CopyDst of a texture */

static WGPUTexture raw_texture(pawl_device gpu, WGPUTextureUsage usage, uint32_t texel) {
    WGPUDevice device = pawl_webgpu_device(gpu).device;
    const WGPUExtent3D size = {1, 1, 1};
    WGPUTexture texture =
        wgpuDeviceCreateTexture(device, &(WGPUTextureDescriptor){.usage = usage,
                                                                 .dimension = WGPUTextureDimension_2D,
                                                                 .size = size,
                                                                 .format = WGPUTextureFormat_RGBA8Unorm,
                                                                 .mipLevelCount = 1,
                                                                 .sampleCount = 1});
    WGPUQueue queue = wgpuDeviceGetQueue(device);
    wgpuQueueWriteTexture(queue, &(WGPUTexelCopyTextureInfo){.texture = texture}, &texel, sizeof texel,
                          &(WGPUTexelCopyBufferLayout){0, 4, 1}, &size);
    wgpuQueueRelease(queue);
    return texture;
}

static void count(void *counter) { ++*(int *)counter; }

TEST(owned_texture_is_destroyed_and_a_borrowed_one_is_not) {
    for (int owned = 0; owned < 2; owned++) {
        int finished = 0;
        WGPUTexture raw = raw_texture(gpu, COPIES | WGPUTextureUsage_TextureBinding, GREEN);
        spy_on(raw);
        const pawl_texture texture = pawl_webgpu_wrap_texture(
            gpu, &(pawl_webgpu_texture_desc){.texture = raw, .ownership = {owned, count, &finished}});
        assert_ptr_equal(pawl_webgpu_texture(texture), raw);
        assert_texture_is(texture, GREEN);
        assert_ok(pawl_texture_destroy(texture));
        assert_int_equal(finished, 1);
        assert_int_equal(spy.destroys, owned);
        assert_int_equal(spy.releases - spy.references_added, owned);
        spy_on(NULL);
        if (!owned) wgpuTextureRelease(raw);
    }
}

TEST(owned_buffer_is_destroyed_and_a_borrowed_one_is_not) {
    for (int owned = 0; owned < 2; owned++) {
        WGPUBuffer raw = wgpuDeviceCreateBuffer(
            pawl_webgpu_device(gpu).device,
            &(WGPUBufferDescriptor){
                .usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst, .size = 4, .mappedAtCreation = true});
        memcpy(wgpuBufferGetMappedRange(raw, 0, 4), "raw", 4);
        wgpuBufferUnmap(raw);
        spy_on(raw);
        const pawl_buffer buffer =
            pawl_webgpu_wrap_buffer(gpu, &(pawl_webgpu_buffer_desc){.buffer = raw, .ownership.owned = owned});
        assert_buffer(buffer, "raw", 4);
        assert_ok(pawl_buffer_destroy(buffer));
        assert_int_equal(spy.destroys, owned);
        assert_int_equal(spy.releases - spy.references_added, owned);
        spy_on(NULL);
        if (!owned) wgpuBufferRelease(raw);
    }
}

TEST(what_cannot_be_wrapped_stays_the_programs) {
    WGPUTexture raw = raw_texture(gpu, WGPUTextureUsage_CopyDst | WGPUTextureUsage_TextureBinding, RED);
    spy_on(raw);
    assert_none(pawl_webgpu_wrap_texture(gpu, &(pawl_webgpu_texture_desc){.texture = raw, .ownership.owned = true}),
                "texture.usage");
    assert_none(pawl_webgpu_wrap_texture(gpu, &(pawl_webgpu_texture_desc){0}), "argument.null");
    assert_int_equal(spy.destroys + spy.releases, 0);
    wgpuTextureRelease(raw);
}

static void clear_second_word(WGPUCommandEncoder encoder, void *buffer) {
    wgpuCommandEncoderClearBuffer(encoder, buffer, 4, 4);
}

TEST(raw_commands_run_in_their_place) {
    const pawl_buffer buffer = make_buffer(gpu, 0, NULL, 12);
    const pawl_raw_desc raw = {
        .uses = &(pawl_raw_use){.buffer = buffer, .writes = true}, .use_count = 1, .user = pawl_webgpu_buffer(buffer)};
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) pawl_fill_buffer(pass, buffer, 0, 12, 5);
    assert_ok(pawl_webgpu_commands(frame, clear_second_word, &raw));
    PAWL_COPY(pass, frame, NULL) pawl_copy_buffer(pass, buffer, 8, buffer, 4, 4);
    assert_submits(frame);
    assert_buffer(buffer, ((uint32_t[]){5, 0, 0}), 12);
}

FRESH_TEST(adopted_device_outlives_pawls_and_its_loss_is_noticed) {
    const pawl_webgpu_handles handles = pawl_webgpu_device(gpu);
    spy_on(handles.device);
    pawl_device guest = pawl_webgpu_adopt(&handles, NULL);
    assert_ptr_equal(pawl_webgpu_device(guest).device, handles.device);
    assert_int_equal(pawl_device_features(guest), pawl_device_features(gpu));
    const pawl_webgpu_texture_desc shared = {.texture = pawl_webgpu_texture(make_solid(gpu, 2, 2, BLUE))};
    assert_texture_is(pawl_webgpu_wrap_texture(guest, &shared), BLUE);
    assert_ok(pawl_device_destroy(guest));
    assert_int_equal(spy.destroys, 0);
    assert_int_equal(spy.releases, spy.references_added);
    assert_texture_is(make_solid(gpu, 1, 1, RED), RED);

    guest = pawl_webgpu_adopt(&handles, NULL);
    const pawl_frame frame = pawl_frame_begin(guest);
    wgpuDeviceDestroy(handles.device);
    assert_int_equal(pawl_frame_submit(frame, NULL), PAWL_ERROR_LOST);
    (void)drop_errors();
    assert_ok(pawl_device_destroy(guest));
}

/* ---- What wgpu-native would end the process over ---- */

static void assert_submit_loses_the_device(pawl_frame frame, const char *reason) {
    assert_int_equal(pawl_frame_submit(frame, NULL), PAWL_ERROR_LOST);
    assert_mentions(reason, "through WebGPU");
    (void)drop_errors();
}

FRESH_TEST(texture_that_the_program_destroyed_fails_the_submit) {
    WGPUTexture raw = raw_texture(gpu, COPIES | WGPUTextureUsage_TextureBinding, GREEN);
    const pawl_texture texture = pawl_webgpu_wrap_texture(gpu, &(pawl_webgpu_texture_desc){.texture = raw});
    assert_texture_is(texture, GREEN);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_read_texture(frame, pawl_whole(texture, 0));
    wgpuTextureDestroy(raw);
    wgpuTextureRelease(raw);
    assert_submit_loses_the_device(frame, "destroyed");
}

FRESH_TEST(buffer_that_the_program_destroyed_fails_the_submit) {
    const pawl_buffer buffer = make_word(gpu, 7);
    assert_int_equal(read_word(buffer, 0), 7);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_read_buffer(frame, buffer, 0, 4);
    wgpuBufferDestroy(pawl_webgpu_buffer(buffer));
    assert_submit_loses_the_device(frame, "destroyed");
}

FRESH_TEST(buffer_that_the_program_left_mapped_fails_the_submit) {
    WGPUBuffer raw = wgpuDeviceCreateBuffer(
        pawl_webgpu_device(gpu).device,
        &(WGPUBufferDescriptor){
            .usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst, .size = 4, .mappedAtCreation = true});
    const pawl_webgpu_buffer_desc desc = {.buffer = raw, .ownership.owned = true};
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_read_buffer(frame, pawl_webgpu_wrap_buffer(gpu, &desc), 0, 4);
    assert_submit_loses_the_device(frame, "mapped");
}

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void *out,
                        void *unused) {
    (void)status, (void)message, (void)unused;
    *(WGPUDevice *)out = device;
}

/* The device has the default handler of errors, which ends the process. */
TEST(results_fail_once_the_program_has_destroyed_its_device) {
    for (int by_map = 0; by_map < 2; by_map++) {
        pawl_webgpu_handles handles = pawl_webgpu_device(gpu);
        wgpuAdapterRequestDevice(
            handles.adapter, &(WGPUDeviceDescriptor){0},
            (WGPURequestDeviceCallbackInfo){.callback = keep_device, .userdata1 = (void *)&handles.device});
        const pawl_device guest = pawl_webgpu_adopt(&handles, NULL);
        const pawl_buffer mappable = make_buffer(guest, PAWL_BUFFER_MAP_READ, NULL, 4), word = make_word(guest, 7);
        const pawl_frame frame = pawl_frame_begin(guest);
        PAWL_COPY(pass, frame, NULL) pawl_copy_buffer(pass, mappable, 0, word, 0, 4);
        const pawl_ticket ticket = pawl_read_buffer(frame, word, 0, 4);
        finish(frame);
        wgpuDeviceDestroy(handles.device);
        wgpuDevicePoll(handles.device, true, NULL);
        assert_int_equal(by_map ? pawl_buffer_map(mappable, 0, 4, PAWL_FOREVER, &(void *){0})
                                : pawl_ticket_read(ticket, &(uint32_t){0}, 4, PAWL_FOREVER),
                         PAWL_ERROR_LOST);
        (void)drop_errors();
        assert_ok(pawl_device_destroy(guest));
        wgpuDeviceRelease(handles.device);
    }
}

TEST(draw_parameters_come_from_a_wrapped_buffer_that_cannot_hold_vertices) {
    const pawl_draw_args args = {1, 1, 7, 0};
    const WGPUBufferDescriptor desc = {
        .usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst | WGPUBufferUsage_Indirect, .size = sizeof args};
    const pawl_buffer arguments = pawl_webgpu_wrap_buffer(
        gpu, &(pawl_webgpu_buffer_desc){.buffer = wgpuDeviceCreateBuffer(pawl_webgpu_device(gpu).device, &desc),
                                        .ownership.owned = true});
    IN_COPY(pawl_write_buffer(pass, arguments, 0, &args, sizeof args));
    const pawl_texture target = make_target(gpu, RGBA8, 64, 1);
    const pawl_pipeline pipeline = make_pipeline(
        gpu, &parameters_vert, &mesh_frag, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .topology = PAWL_POINTS});
    IN_RENDER(target, pawl_bind_pipeline(pass, pipeline), pawl_set_vertices(pass, 0, (const uint32_t[8]){0}, 32),
              pawl_draw_indirect(pass, arguments, 0, 1));
    assert_int_equal(read_pixel(target, 0, 0), RGBA(7, 0, 0, 255));
}
