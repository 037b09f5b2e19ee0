/* <pawl/sdl_gpu.h>: who frees what, and who sees what when. */
#include "own.h"

#include <SDL3/SDL.h>

/* SDL frees the memory behind a handle as it is released. */
static SDL_free_func plain_free;
static void *watched;
static bool was_released;

static void SDLCALL watch_free(void *memory) {
    if (memory && memory == watched) was_released = true;
    plain_free(memory);
}

static void watch(void *handle) {
    SDL_malloc_func allocate;
    SDL_calloc_func allocate_zeroed;
    SDL_realloc_func resize;
    SDL_GetOriginalMemoryFunctions(&allocate, &allocate_zeroed, &resize, &plain_free);
    SDL_SetMemoryFunctions(allocate, allocate_zeroed, resize, watch_free);
    watched = handle;
    was_released = false;
}

static void count_call(void *calls) { ++*(unsigned *)calls; }

static pawl_sdl_texture_desc own_texture(SDL_GPUDevice *sdl, SDL_GPUTextureType type, uint32_t layers) {
    pawl_sdl_texture_desc desc = {"theirs", .info = {type, SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
                                                     SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
                                                     2, 2, layers, 1}};
    desc.texture = SDL_CreateGPUTexture(sdl, &desc.info);
    return desc;
}

static pawl_sdl_buffer_desc own_buffer(SDL_GPUDevice *sdl) {
    pawl_sdl_buffer_desc desc = {"theirs", .info = {SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE, 4}};
    desc.buffer = SDL_CreateGPUBuffer(sdl, &desc.info);
    return desc;
}

static void clear_to_red(SDL_GPUCommandBuffer *commands, void *texture) {
    const SDL_GPUColorTargetInfo target = {texture, .clear_color = {1, 0, 0, 1}, .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(commands, &target, 1, NULL));
}

static void copy_word(SDL_GPUCommandBuffer *commands, void *buffers) {
    SDL_GPUBuffer **pair = buffers;
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    SDL_CopyGPUBufferToBuffer(pass, &(SDL_GPUBufferLocation){pair[0]}, &(SDL_GPUBufferLocation){pair[1]}, 4, false);
    SDL_EndGPUCopyPass(pass);
}

static void run_apart(SDL_GPUDevice *sdl, pawl_sdl_commands_fn *record, void *user) {
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(sdl);
    record(commands, user);
    assert_true(SDL_SubmitGPUCommandBuffer(commands));
}

/* ---- Devices ---- */

PLAIN_TEST(adopted_device_draws_and_outlives_pawls) {
    for (int prepared = 0; prepared < 2; prepared++) {
        struct own own = own_create(prepared);
        gpu = own.gpu;
        assert_ptr_equal(pawl_sdl_device(pawl_device_borrow(gpu)), own.sdl);
        const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
        IN_RENDER(target, show(pass, make_shower(gpu, NULL), make_solid(gpu, 1, 1, GREEN)));
        assert_texture_is(target, GREEN);
        watch(own.sdl);
        assert_ok(pawl_device_destroy(gpu));
        assert_false(was_released);
        own_destroy(own);
        assert_true(was_released);
    }
}

FRESH_TEST(device_that_pawl_made_ends_with_it) {
    watch(pawl_sdl_device(gpu));
    assert_ok(pawl_device_destroy(gpu));
    assert_true(was_released);
}

/* ---- Wrapping ---- */

TEST(wrapped_texture_keeps_its_contents_and_is_released_only_if_owned) {
    SDL_GPUDevice *sdl = pawl_sdl_device(gpu);
    for (int owned = 0; owned < 2; owned++) {
        unsigned *finished = scratch(sizeof *finished);
        pawl_sdl_texture_desc desc = own_texture(sdl, SDL_GPU_TEXTURETYPE_2D, 1);
        desc.ownership = (pawl_ownership){owned, count_call, finished};
        run_apart(sdl, clear_to_red, desc.texture);
        watch(desc.texture);
        const pawl_texture texture = pawl_sdl_wrap_texture(gpu, &desc), target = make_target(gpu, RGBA8, 1, 1);
        assert_ptr_equal(pawl_sdl_texture(texture), desc.texture);
        assert_int_equal(pawl_texture_describe(texture).usage, PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET);

        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = begin_drawing(frame, target);
        show(pass, make_shower(gpu, NULL), texture);
        pawl_pass_end(pass);
        pawl_texture_destroy(texture);
        assert_false(*finished || was_released);
        assert_submits(frame);
        assert_texture_is(target, RED);
        assert_int_equal(*finished, 1);
        assert_int_equal(was_released, owned);
        if (!owned) SDL_ReleaseGPUTexture(sdl, desc.texture);
    }
}

PLAIN_TEST(wrapped_buffer_keeps_its_contents_and_is_released_with_the_device_only_if_owned) {
    for (int owned = 0; owned < 2; owned++) {
        const struct own own = own_create(true);
        gpu = own.gpu;
        unsigned *finished = scratch(sizeof *finished);
        pawl_sdl_buffer_desc desc = own_buffer(own.sdl);
        desc.ownership = (pawl_ownership){owned, count_call, finished};
        run_apart(own.sdl, copy_word, (SDL_GPUBuffer *[]){pawl_sdl_buffer(make_word(gpu, 5)), desc.buffer});
        watch(desc.buffer);
        const pawl_buffer buffer = pawl_sdl_wrap_buffer(gpu, &desc);
        IN_COMPUTE(run_on(pass, make_stepper(gpu), buffer, 1));
        assert_int_equal(read_word(buffer, 0), 16);
        assert_false(*finished || was_released);
        assert_ok(pawl_device_destroy(gpu));
        assert_int_equal(*finished, 1);
        assert_int_equal(was_released, owned);
        if (!owned) SDL_ReleaseGPUBuffer(own.sdl, desc.buffer);
        own_destroy(own);
    }
}

PLAIN_TEST(texture_that_cannot_be_wrapped_stays_the_programs) {
    gpu = new_device(.allocator = counted_heap());
    unsigned *finished = scratch(sizeof *finished);
    pawl_sdl_texture_desc desc = own_texture(pawl_sdl_device(gpu), SDL_GPU_TEXTURETYPE_2D, 1);
    desc.ownership = (pawl_ownership){true, count_call, finished};
    watch(desc.texture);
    size_t failures = 0;
    for (;; failures++) {
        heap_fail_after(failures);
        if (pawl_sdl_wrap_texture(gpu, &desc).id) break;
        assert_reported("memory.exhausted");
        assert_false(*finished || was_released);
    }
    assert_int_not_equal(failures, 0);
    pawl_device_destroy(gpu);
    assert_true(*finished == 1 && was_released);
}

TEST(view_of_a_wrapped_texture_follows_the_programs_writes) {
    SDL_GPUDevice *sdl = pawl_sdl_device(gpu);
    pawl_sdl_texture_desc desc = own_texture(sdl, SDL_GPU_TEXTURETYPE_2D_ARRAY, 2);
    desc.ownership.owned = true;
    const pawl_texture layer = new_view(pawl_sdl_wrap_texture(gpu, &desc), .layers = 1),
                       target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline shower = make_shower(gpu, NULL);
    IN_COPY(write_solid(pass, pawl_whole(layer, 0), BLUE));
    IN_RENDER(target, show(pass, shower, layer));
    assert_texture_is(target, BLUE);
    run_apart(sdl, clear_to_red, desc.texture);
    IN_RENDER(target, show(pass, shower, layer));
    assert_texture_is(target, RED);
}

/* ---- Raw handles ---- */

TEST(raw_handle_has_its_contents_at_once_and_is_never_zeroed_later) {
    SDL_GPUDevice *sdl = pawl_sdl_device(gpu);
    const pawl_buffer fresh = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 8), zeros = make_buffer(gpu, 0, NULL, 4),
                      word = make_word(gpu, 9);
    run_apart(sdl, copy_word, (SDL_GPUBuffer *[]){pawl_sdl_buffer(word), pawl_sdl_buffer(fresh)});
    run_apart(sdl, copy_word, (SDL_GPUBuffer *[]){pawl_sdl_buffer(zeros), pawl_sdl_buffer(word)});
    assert_buffer(fresh, ((uint32_t[]){9, 0}), 8);
    assert_int_equal(read_word(word, 0), 0);

    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    for (int discards = 0; discards < 2; discards++) {
        if (discards) IN_PASS(begin_render(frame, .colors[0] = {target, .store = PAWL_STORE_DISCARD}), 0);
        run_apart(sdl, clear_to_red, pawl_sdl_texture(target));
        assert_texture_is(target, RED);
    }
    IN_PASS(begin_render(frame, .colors[0] = {target, .store = PAWL_STORE_DISCARD, .clear = {1, 1, 1, 1}}), 0);
    assert_texture_is(target, 0);
}

/* ---- Commands ---- */

TEST(raw_commands_run_between_the_passes_around_them_and_keep_what_they_use) {
    const pawl_buffer from = make_word(gpu, 1), to = make_word(gpu, 0);
    const pawl_pipeline stepper = make_stepper(gpu);
    SDL_GPUBuffer *pair[] = {pawl_sdl_buffer(from), pawl_sdl_buffer(to)};
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, NULL) {
        run_on(pass, stepper, from, 1);
    }
    assert_ok(pawl_sdl_commands(frame, copy_word,
                                &(pawl_raw_desc){"copy", (pawl_raw_use[]){{from}, {to, .writes = true}}, 2, pair}));
    PAWL_COMPUTE(pass, frame, NULL) {
        run_on(pass, stepper, to, 1);
    }
    assert_submits(frame);
    assert_int_equal(read_word(to, 0), 13);

    const pawl_frame later = pawl_frame_begin(gpu);
    pawl_sdl_commands(later, copy_word,
                      &(pawl_raw_desc){NULL, (pawl_raw_use[]){{from}, {to, .writes = true}}, 2, pair});
    watch(pair[0]);
    pawl_buffer_destroy(from);
    assert_false(was_released);
    assert_submits(later);
    assert_int_equal(read_word(to, 0), 4);
    assert_true(was_released);
}

struct meddler {
    pawl_buffer buffer;
    unsigned calls;
    pawl_status status;
};

static void meddle(SDL_GPUCommandBuffer *commands, void *user) {
    struct meddler *meddler = user;
    meddler->calls += commands != NULL;
    meddler->status = pawl_buffer_destroy(meddler->buffer);
}

TEST(raw_commands_run_only_in_a_submit_and_cannot_call_pawl) {
    struct meddler meddler = {make_word(gpu, 3)};
    for (unsigned submits = 0; submits < 2; submits++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        pawl_sdl_commands(frame, meddle, &(pawl_raw_desc){.user = &meddler});
        assert_ok(submits ? pawl_frame_submit(frame, NULL) : pawl_frame_discard(frame));
        assert_int_equal(meddler.calls, submits);
    }
    assert_int_equal(meddler.status, PAWL_ERROR_STATE);
    assert_int_equal(read_word(meddler.buffer, 0), 3);
}

static pawl_sdl_frame_desc begin_clearing(pawl_device gpu, pawl_texture target, bool presents) {
    SDL_GPUTexture *texture = pawl_sdl_texture(target);
    const pawl_sdl_frame_desc desc = {SDL_AcquireGPUCommandBuffer(pawl_sdl_device(gpu)), presents};
    clear_to_red(desc.commands, texture);
    return desc;
}

TEST(frame_follows_the_commands_that_were_handed_over) {
    const pawl_texture target = make_target(gpu, RGBA8, 2, 1);
    const pawl_sdl_frame_desc desc = begin_clearing(gpu, target, false);
    const pawl_frame frame = pawl_sdl_frame_begin(gpu, &desc);
    PAWL_COPY(pass, frame, NULL) {
        write_solid(pass, box(target, 1, 0, 1, 1), BLUE);
    }
    assert_submits(frame);
    assert_region(pawl_whole(target, 0), ((uint32_t[]){RED, BLUE}), 8);
}

/* SDL hands out first the command buffer that it got back last. */
static void assert_cancelled(SDL_GPUDevice *sdl, SDL_GPUCommandBuffer *commands) {
    SDL_GPUCommandBuffer *next = SDL_AcquireGPUCommandBuffer(sdl);
    SDL_CancelGPUCommandBuffer(next);
    assert_ptr_equal(next, commands);
}

PLAIN_TEST(commands_that_were_handed_over_are_cancelled_with_their_frame) {
    enum { DISCARDED, SPOILED, NEVER_OPENED, DEVICE_DESTROYED };
    const struct own own = own_create(true);
    const pawl_texture target = make_target(own.gpu, RGBA8, 1, 1);
    for (int end = DISCARDED; end <= DEVICE_DESTROYED; end++) {
        assert_texture_is(target, 0);
        const pawl_sdl_frame_desc desc = begin_clearing(own.gpu, target, false);
        const pawl_frame frame = pawl_sdl_frame_begin(end == NEVER_OPENED ? (pawl_device){0} : own.gpu, &desc);
        if (end != NEVER_OPENED) pawl_copy_begin(frame, "left open");
        if (end == DISCARDED) assert_ok(pawl_frame_discard(frame));
        if (end == SPOILED) assert_spoiled(frame, "frame.pass-open");
        if (end == NEVER_OPENED) assert_none(frame, "handle.none");
        if (end == DEVICE_DESTROYED) assert_ok(pawl_device_destroy(own.gpu));
        assert_cancelled(own.sdl, desc.commands);
    }
    own_destroy(own);
}

TEST(commands_that_present_are_submitted_alone_and_never_split) {
    need_features(gpu, PAWL_FEATURE_BC);
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_texture compressed = make_texture(gpu, PAWL_FORMAT_BC1_UNORM, 4, 4, NULL);
    const pawl_buffer block = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 8);
    const pawl_sdl_frame_desc desc = begin_clearing(gpu, target, true);
    const pawl_frame frame = pawl_sdl_frame_begin(gpu, &desc);
    PAWL_COPY(pass, frame, NULL) {
        write_solid(pass, pawl_whole(target, 0), BLUE);
        pawl_copy_to_buffer(pass, (pawl_buffer_pixels){block}, pawl_whole(compressed, 0));
    }
    assert_spoiled(frame, "interop.split");
    assert_texture_is(target, RED);
}

/* ---- Misuse ---- */

TEST(handles_of_another_back_end_are_refused) {
    pawl_sdl_buffer_desc desc = own_buffer(pawl_sdl_device(gpu));
    const pawl_device vulkan = new_device(.backend = PAWL_BACKEND_VULKAN);
    assert_null(pawl_sdl_device(vulkan));
    assert_reported("interop.backend");
    assert_null(pawl_sdl_buffer(make_word(vulkan, 0)));
    assert_reported("interop.backend");
    assert_null(pawl_sdl_texture(make_solid(vulkan, 1, 1, 0)));
    assert_reported("interop.backend");
    assert_none(pawl_sdl_wrap_buffer(vulkan, &desc), "interop.backend");
    assert_refused(pawl_sdl_commands(pawl_frame_begin(vulkan), meddle, NULL), "interop.backend");
    pawl_device_destroy(vulkan);
    SDL_ReleaseGPUBuffer(pawl_sdl_device(gpu), desc.buffer);
}

TEST(what_is_shared_is_checked) {
    const pawl_buffer mappable = make_buffer(gpu, PAWL_BUFFER_MAP_READ, NULL, 4), ended = make_word(gpu, 0);
    pawl_buffer_destroy(ended);
    assert_null(pawl_sdl_buffer(mappable));
    assert_reported("interop.resource");
    const pawl_raw_use wrong[] = {{mappable}, {{0}}, {make_word(gpu, 0), make_solid(gpu, 1, 1, 0)}};
    for (size_t i = 0; i < LENGTH(wrong); i++)
        REFUSED_IN_FRAME("interop.resource", pawl_sdl_commands(frame, meddle, &(pawl_raw_desc){NULL, &wrong[i], 1}));
    REFUSED_IN_FRAME("handle.ended",
                     pawl_sdl_commands(frame, meddle, &(pawl_raw_desc){NULL, &(pawl_raw_use){ended}, 1}));
    REFUSED_IN_FRAME("argument.null", pawl_sdl_commands(frame, NULL, NULL));
    REFUSED_IN_FRAME("argument.null", pawl_sdl_commands(frame, meddle, &(pawl_raw_desc){.use_count = 1}));
    assert_none(pawl_sdl_adopt(&(pawl_sdl_device_desc){0}, NULL), "argument.null");
    assert_none(pawl_sdl_frame_begin(gpu, &(pawl_sdl_frame_desc){0}), "argument.null");
    assert_none(pawl_sdl_wrap_buffer(gpu, NULL), "argument.null");
    assert_refused(pawl_sdl_prepare(0), "argument.null");

    pawl_sdl_texture_desc desc = own_texture(pawl_sdl_device(gpu), SDL_GPU_TEXTURETYPE_2D, 1);
    desc.info.format = SDL_GPU_TEXTUREFORMAT_B5G6R5_UNORM;
    assert_none(pawl_sdl_wrap_texture(gpu, &desc), "texture.format");
    desc.info = (SDL_GPUTextureCreateInfo){.format = SDL_GPU_TEXTUREFORMAT_R8_UNORM};
    assert_none(pawl_sdl_wrap_texture(gpu, &desc), "texture.size");
    SDL_ReleaseGPUTexture(pawl_sdl_device(gpu), desc.texture);
}
