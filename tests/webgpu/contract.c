/* What pawl owes webgpu.h. */
#include "halves.comp.h"
#include "spy.h"

FRESH_TEST(device_is_asked_for_its_adapters_limits_and_never_for_zero) {
    WGPULimits offered = {0};
    wgpuAdapterGetLimits(pawl_webgpu_device(gpu).adapter, &offered);
    assert_int_equal(spy.limits.maxTextureDimension2D, offered.maxTextureDimension2D);
    assert_int_equal(spy.limits.maxStorageBufferBindingSize, offered.maxStorageBufferBindingSize);
    assert_int_equal(pawl_device_limit(gpu, PAWL_LIMIT_MAX_TEXTURE_LAYERS), offered.maxTextureArrayLayers);
    assert_int_not_equal(spy.limits.maxBindGroupsPlusVertexBuffers, 0);
    assert_int_not_equal(spy.limits.maxInterStageShaderVariables, 0);

    spy.hides_limits = true;
    const pawl_device modest = pawl_device_create(NULL);
    spy.hides_limits = false;
    assert_int_equal(spy.limits.maxTextureArrayLayers, WGPU_LIMIT_U32_UNDEFINED);
    assert_int_equal(spy.limits.maxBufferSize, WGPU_LIMIT_U64_UNDEFINED);
    assert_int_equal(pawl_device_limit(modest, PAWL_LIMIT_MAX_TEXTURE_LAYERS), 256);
    assert_int_equal(pawl_device_limit(modest, PAWL_LIMIT_MAX_BUFFER_SIZE), 256 << 20);
    assert_ok(pawl_device_destroy(modest));
}

static void count_loss(pawl_lost_reason reason, const char *message, void *count) {
    *(int *)count += reason == PAWL_LOST_DRIVER && strstr(message, "unplugged") ? 1 : 100;
}

static void report_loss(WGPUDeviceLostCallbackInfo info) {
    info.callback(NULL, WGPUDeviceLostReason_Unknown, (WGPUStringView){"unplugged, it seems", 9}, info.userdata1,
                  info.userdata2);
}

FRESH_TEST(loss_callback_feeds_every_observer_that_was_not_cancelled) {
    static int heard[4];
    pawl_device_on_lost(gpu, count_loss, &heard[0]);
    assert_ok(pawl_watch_cancel(pawl_device_on_lost(gpu, count_loss, &heard[1])));
    pawl_device_on_lost(gpu, count_loss, &heard[2]);
    report_loss(spy.device.deviceLostCallbackInfo);
    report_loss(spy.device.deviceLostCallbackInfo);
    (void)pawl_device_poll(gpu);
    (void)drop_errors();
    pawl_device_on_lost(gpu, count_loss, &heard[3]);
    assert_memory_equal(heard, ((int[]){1, 0, 1, 1}), sizeof heard);
}

FRESH_TEST(callbacks_that_come_after_a_destroy_reach_no_other_device) {
    assert_int_equal(read_word(make_buffer(gpu, 0, &(uint32_t){7}, 4), 0), 7);
    const struct spy old = spy;
    assert_ok(pawl_device_destroy(gpu));
    const pawl_device next = pawl_device_create(NULL);
    report_loss(old.device.deviceLostCallbackInfo);
    old.work_done.callback(WGPUQueueWorkDoneStatus_Error, old.work_done.userdata1, old.work_done.userdata2);
    old.map.callback(WGPUMapAsyncStatus_Error, (WGPUStringView){0}, old.map.userdata1, old.map.userdata2);
    assert_int_equal(read_word(make_buffer(next, 0, &(uint32_t){8}, 4), 0), 8);
    assert_ok(pawl_device_destroy(next));
}

FRESH_TEST(device_that_is_destroyed_beneath_pawl_is_lost_and_the_process_goes_on) {
    const pawl_buffer buffer = make_buffer(gpu, 0, &(uint32_t){7}, 4);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, buffer, 0, 4);
    wgpuDeviceDestroy(pawl_webgpu_device(gpu).device);
    assert_int_equal(pawl_frame_submit(frame, NULL), PAWL_ERROR_LOST);
    assert_int_equal(pawl_ticket_read(ticket, &(uint32_t){0}, 4, PAWL_FOREVER), PAWL_ERROR_LOST);
    (void)drop_errors();
}

#define assert_ended_once() \
    assert_memory_equal(((int[]){spy.destroys, spy.releases - spy.references_added}), ((int[]){1, 1}), 2 * sizeof(int))

FRESH_TEST(each_object_is_destroyed_once_and_released_once) {
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_VERTEX, NULL, 4);
    spy_on(pawl_webgpu_buffer(buffer));
    assert_ok(pawl_buffer_destroy(buffer));
    assert_ok(pawl_buffer_destroy(buffer));
    finish(pawl_frame_begin(gpu));
    assert_ended_once();

    const pawl_texture texture = make_solid(gpu, 1, 1, RED), view = new_view(texture, .levels = 1);
    spy_on(pawl_webgpu_texture(texture));
    assert_ok(pawl_texture_destroy(texture));
    assert_texture_is(view, RED);
    assert_int_equal(spy.destroys, 0);
    assert_ok(pawl_texture_destroy(view));
    assert_ended_once();

    spy_on(pawl_webgpu_device(gpu).device);
    assert_ok(pawl_device_destroy(gpu));
    assert_ok(pawl_device_destroy(gpu));
    assert_ended_once();
}

TEST(usage_masks_lose_no_bits) {
    const pawl_buffer_usage usage =
        PAWL_BUFFER_VERTEX | PAWL_BUFFER_INDEX | PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE | PAWL_BUFFER_INDIRECT;
    const pawl_webgpu_buffer_desc buffer = {.buffer = pawl_webgpu_buffer(make_buffer(gpu, usage, NULL, 4))};
    assert_int_equal(pawl_buffer_describe(pawl_webgpu_wrap_buffer(gpu, &buffer)).usage, usage);
    const pawl_texture_usage all = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET | PAWL_TEXTURE_STORAGE;
    const pawl_webgpu_texture_desc texture = {
        .texture = pawl_webgpu_texture(new_texture(.width = 1, .height = 1, .usage = all))};
    assert_int_equal(pawl_texture_describe(pawl_webgpu_wrap_texture(gpu, &texture)).usage, all);
}

static void step_through(pawl_device gpu, pawl_pipeline pipeline, pawl_buffer buffer, uint32_t first, uint32_t count) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, pipeline);
    for (uint32_t i = first + 1; i <= first + count; i++) {
        pawl_bind_buffer(pass, 0, buffer, 0, UINT64_C(4) * i);
        pawl_set_uniforms(pass, 1, &i, sizeof i);
        pawl_dispatch(pass, 1, 1, 1);
    }
    pawl_pass_end(pass);
    finish(frame);
}

FRESH_TEST(bind_groups_are_reused_and_their_number_is_bounded) {
    enum { MANY = 17000 };
    const pawl_pipeline pipeline = make_compute(gpu, &halves_comp);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, UINT64_C(4) * MANY);
    spy.groups_made = spy.groups_alive = 0;
    for (int i = 0; i < 3; i++) step_through(gpu, pipeline, buffer, 0, 10);
    assert_int_equal(spy.groups_made, 10);
    for (uint32_t first = 0; first < MANY; first += 200) step_through(gpu, pipeline, buffer, first, 200);
    assert_int_equal(read_word(buffer, 0), MANY + 1);
    assert_int_in_range(spy.groups_alive, 1, 16384);
    for (int i = 0; i < 256; i++) finish(pawl_frame_begin(gpu));
    assert_int_equal(spy.groups_alive, 0);
}

TEST(labels_that_are_not_utf_8_do_no_harm) {
    const pawl_buffer buffer =
        pawl_buffer_create(gpu, &(pawl_buffer_desc){.label = "caf\xe9 \xed\xa0\x80", .size = 4, .data = "abc"});
    assert_buffer(buffer, "abc", 4);
}

enum { SIDE = 130 };

/* Each draw needs a bind group of its own. The last image shows. */
static void show_pairs(pawl_pass pass, const pawl_sampler *samplers, uint32_t first, uint32_t end) {
    const pawl_device gpu = pawl_handle_device(pass.id);
    show(pass, make_shower(gpu, NULL), make_solid(gpu, 1, 1, RED));
    for (uint32_t t = first; t < end; t++) {
        const pawl_texture image = make_solid(gpu, 1, 1, t);
        for (int s = 0; s < SIDE; s++) {
            pawl_bind_texture(pass, 2, image, samplers[s]);
            pawl_draw(pass, s == 0 ? 3 : 1, 1, 0, 0);
        }
    }
}

FRESH_TEST(bundle_is_recorded_once_though_the_cache_of_bind_groups_overflows_meanwhile) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    pawl_sampler samplers[SIDE];
    for (int i = 0; i < SIDE; i++) samplers[i] = new_sampler(.max_level = (float)(i + 1) / 8);
    IN_RENDER(target, show_pairs(pass, samplers, 0, SIDE - 10));
    const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
    show_pairs(recording, samplers, SIDE - 10, SIDE);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    IN_RENDER(target, pawl_draw_bundle(pass, bundle));
    assert_texture_is(target, SIDE - 1);
    const uint64_t before = pawl_device_stats(gpu).draw_calls;
    IN_RENDER(target, pawl_draw_bundle(pass, bundle));
    assert_texture_is(target, SIDE - 1);
    assert_int_equal(pawl_device_stats(gpu).draw_calls - before, 1);
}

FRESH_TEST(shader_that_wgpu_refuses_is_refused_for_its_own_reason_each_time) {
    const pawl_pipeline_desc desc = {.compute = make_shader(gpu, &halves_comp)};
    for (int i = 0; i < 2; i++) {
        spy.spoils_shaders = true;
        const pawl_pipeline pipeline = pawl_pipeline_create(gpu, &desc);
        spy.spoils_shaders = false;
        assert_none(pipeline, "driver.unsupported");
        assert_mentions("halves.comp", "header");
    }
}

PLAIN_TEST(another_major_version_is_a_missing_back_end) {
    spy.version = 29 << 24 | 1 << 8;
    const pawl_device none = pawl_device_create(NULL);
    spy.version = 0;
    assert_int_equal(none.id, 0);
    assert_int_equal(drop_errors(), 1);
    assert_mentions("29.0.1", "Install wgpu-native 27");
}
