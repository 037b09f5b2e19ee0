/* What only a browser does. This program waits through JSPI, so a wait inside one of the browser's callbacks would
 * throw, and fail it. */
#include "common.h"
#include "step.comp.h"
#include "support/until.h"
#include "uneven.comp.h"

#include <emscripten.h>
#include <emscripten/html5.h>
#include <pawl/webgpu.h>

/* ---- Animation frames ---- */

enum { STEPS = 20 };

struct animation {
    pawl_device gpu;
    pawl_pipeline stepper;
    pawl_buffer word;
    struct heard *heard;
    unsigned submits;
    bool done;
};

static bool animate(double time, void *user) {
    struct animation *a = user;
    (void)time;
    pawl_device_poll(a->gpu);
    a->done = a->heard->calls == STEPS;
    if (a->done || a->submits != a->heard->calls) return !a->done;
    if (!a->submits++) a->stepper = make_stepper(a->gpu);
    PAWL_FRAME(frame, a->gpu) {
        PAWL_COMPUTE(pass, frame, "step") run_on(pass, a->stepper, a->word, 1);
        pawl_ticket_then(pawl_read_buffer(frame, a->word, 0, PAWL_WHOLE), hear_result, a->heard);
        pawl_frame_submit(frame, NULL);
    }
    return true;
}

TEST(program_runs_from_animation_frames_on_polls_and_callbacks) {
    struct animation a = {.gpu = gpu, .word = make_word(gpu, 1), .heard = new_listener()};
    emscripten_request_animation_frame_loop(animate, &a);
    UNTIL(a.done);
    uint32_t expected = 1;
    for (int i = 0; i < STEPS; i++) expected = 3 * expected + 1;
    assert_int_equal(a.heard->status, PAWL_OK);
    assert_int_equal(a.heard->word, expected);
}

static void destroy_meanwhile(void *device) { pawl_device_destroy(*(pawl_device *)device); }

FRESH_TEST(callback_cannot_reach_a_device_that_is_waiting) {
    const pawl_buffer word = make_word(gpu, 5);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, word, 0, PAWL_WHOLE);
    assert_submits(frame);
    /* A microtask, which runs as soon as the wait begins. */
    EM_ASM({ queueMicrotask(function() { dynCall("vi", $0, [$1]); }); }, destroy_meanwhile, &gpu);
    uint32_t result = 0;
    assert_int_equal(pawl_ticket_read(ticket, &result, sizeof result, PAWL_FOREVER), PAWL_OK);
    assert_reported("device.thread");
    assert_int_equal(result, 5);
}

/* ---- Shaders ---- */

TEST(shader_needs_the_wgsl_of_its_own_spirv) {
    pawl_shader_desc desc = step_comp;
    desc.wgsl = NULL;
    assert_none(pawl_shader_create(gpu, &desc), "shader.invalid");
    assert_mentions("--wgsl");
    desc.wgsl = uneven_comp.wgsl;
    assert_none(pawl_shader_create(gpu, &desc), "shader.invalid");
    desc.wgsl = "@compute @workgroup_size(1) fn main() {}";
    assert_none(pawl_shader_create(gpu, &desc), "shader.invalid");
}

/* Firefox does not check that control flow is uniform. */
static bool runs_uneven(void) {
    return EM_ASM_INT({ return navigator.userAgent.includes("Firefox"); });
}

FRESH_TEST(shader_that_the_browser_refuses_fails_its_pipeline_by_name) {
    if (runs_uneven()) skip();
    assert_int_equal(new_pipeline(.compute = make_shader(gpu, &uneven_comp)).id, 0);
    assert_int_equal(pawl_last_error().status, PAWL_ERROR_UNSUPPORTED);
    assert_int_equal(drop_errors(), 1);
    assert_mentions("uneven.comp", "uniform control flow");
    assert_int_equal(read_word(make_word(gpu, 7), 0), 7);
}

static void create_uneven(void *device) {
    const pawl_device gpu = *(pawl_device *)device;
    new_pipeline(.compute = pawl_shader_create(gpu, &uneven_comp));
}

FRESH_TEST(refusal_that_cannot_be_waited_for_loses_the_device) {
    if (runs_uneven()) skip();
    struct heard *heard = new_listener();
    pawl_device_on_lost(gpu, hear_loss, heard);
    emscripten_async_call(create_uneven, &gpu, 0);
    UNTIL(heard->calls) pawl_device_poll(gpu);
    assert_non_null(strstr(heard->message, "uniform control flow"));
    drop_errors();
}

/* ---- Devices ---- */

PLAIN_TEST(browser_without_webgpu_is_told_what_to_do) {
    EM_ASM({ Object.defineProperty(navigator, "gpu", {value: undefined, configurable: true}); });
    const pawl_device none = pawl_device_create(NULL);
    EM_ASM({ delete navigator.gpu; });
    assert_int_equal(none.id, 0);
    assert_int_equal(drop_errors(), 1);
    assert_mentions("HTTPS");
}

/* The next device takes the place of one whose loss is yet to be announced, and must not take that for its own. */
PLAIN_TEST(late_callbacks_reach_no_other_device) {
    for (uint32_t i = 0; i < 4; i++) {
        const pawl_device own = new_device(.allocator = counted_heap());
        const pawl_webgpu_handles handles = pawl_webgpu_device(own);
        assert_ok(pawl_device_destroy(pawl_webgpu_adopt(&handles, NULL)));
        const pawl_buffer word = make_word(own, i);
        assert_int_equal(read_word(word, 0), i);
        const pawl_frame frame = pawl_frame_begin(own);
        const pawl_ticket ticket = pawl_read_buffer(frame, word, 0, PAWL_WHOLE);
        assert_submits(frame);
        assert_ok(pawl_ticket_cancel(ticket));
        assert_ok(pawl_device_destroy(own));
        assert_int_equal(heap_live_blocks(), 0);
    }
}

FRESH_TEST(adopted_device_shares_buffers_and_its_loss) {
    const pawl_webgpu_handles handles = pawl_webgpu_device(gpu);
    const pawl_device guest = pawl_webgpu_adopt(&handles, NULL);
    const pawl_buffer word = make_word(gpu, 41);
    assert_int_equal(read_word(word, 0), 41);
    const pawl_webgpu_buffer_desc shared = {.buffer = pawl_webgpu_buffer(word)};
    assert_int_equal(read_word(pawl_webgpu_wrap_buffer(guest, &shared), 0), 41);

    struct heard *heard = new_listener();
    pawl_device_on_lost(guest, hear_loss, heard);
    wgpuDeviceDestroy(handles.device);
    UNTIL(heard->calls) pawl_device_poll(guest);
    assert_int_equal(heard->reason, PAWL_LOST_DRIVER);
    pawl_device_destroy(guest);
    pawl_device_destroy(gpu);
    drop_errors();
}

static void copy_word(WGPUCommandEncoder encoder, void *buffers) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder, ((WGPUBuffer *)buffers)[0], 0, ((WGPUBuffer *)buffers)[1], 0, 4);
}

FRESH_TEST(program_records_commands_with_its_own_library) {
    const pawl_buffer from = make_word(gpu, 41), to = make_word(gpu, 0);
    assert_int_equal(read_word(from, 0) + read_word(to, 0), 41);
    WGPUBuffer buffers[] = {pawl_webgpu_buffer(from), pawl_webgpu_buffer(to)};
    assert_ptr_equal(pawl_webgpu_buffer(from), buffers[0]);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_raw_use uses[] = {{.buffer = from}, {.buffer = to, .writes = true}};
    assert_ok(pawl_webgpu_commands(frame, copy_word, &(pawl_raw_desc){.uses = uses, .use_count = 2, .user = buffers}));
    assert_submits(frame);
    assert_int_equal(read_word(to, 0), 41);
}

FRESH_TEST(wrapped_texture_keeps_its_handle_until_pawl_has_done_with_it) {
    const WGPUTextureDescriptor desc = {.usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc |
                                                 WGPUTextureUsage_CopyDst,
                                        .dimension = WGPUTextureDimension_2D,
                                        .size = {2, 1, 1},
                                        .format = WGPUTextureFormat_RGBA8Unorm,
                                        .mipLevelCount = 1,
                                        .sampleCount = 1};
    WGPUTexture theirs = wgpuDeviceCreateTexture(pawl_webgpu_device(gpu).device, &desc);
    const pawl_texture target =
        pawl_webgpu_wrap_texture(gpu, &(pawl_webgpu_texture_desc){.texture = theirs, .ownership.owned = true});
    assert_ptr_equal(pawl_webgpu_texture(target), theirs);
    assert_int_equal(wgpuTextureGetWidth(theirs), 2);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    IN_RENDER(target, bind_paint(pass, painter, RED), pawl_draw(pass, 3, 1, 0, 0));
    assert_texture_is(target, RED);
    assert_ok(pawl_device_destroy(gpu));
    assert_false(EM_ASM_INT({ return $0 in WebGPU.mgrTexture.objects; }, theirs));
}

static int count_handles(void) {
    return EM_ASM_INT({ return pawlState.objects.filter(Boolean).length; });
}

PLAIN_TEST(device_leaves_no_object_behind_in_javascript) {
    const int before = count_handles();
    gpu = pawl_device_create(NULL);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    IN_RENDER(target, bind_paint(pass, painter, RED), pawl_draw(pass, 3, 1, 0, 0));
    assert_texture_is(target, RED);
    assert_true(count_handles() > before);
    assert_ok(pawl_device_destroy(gpu));
    assert_int_equal(count_handles(), before);
}

TEST(counts_past_two_to_the_31_are_not_negative) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    IN_RENDER(target, bind_paint(pass, painter, RED), pawl_draw(pass, 3, 1, 0, 0x80000000));
    assert_texture_is(target, RED);
}

FRESH_TEST(result_fails_as_soon_as_the_program_has_destroyed_the_device) {
    const pawl_ticket ticket = ready_ticket(make_word(gpu, 7));
    wgpuDeviceDestroy(pawl_webgpu_device(gpu).device);
    assert_int_equal(pawl_ticket_read(ticket, &(uint32_t){0}, 4, PAWL_NOW), PAWL_ERROR_LOST);
    drop_errors();
}
