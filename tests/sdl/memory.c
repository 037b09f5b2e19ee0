/* SDL's memory: running out of it, and getting it back with no submit. */
#include "api/common.h"
#include "support/faults.h"

#include <SDL3/SDL.h>
#include <limits.h>
#include <pawl/sdl_gpu.h>
#include <stdatomic.h>
#include <stdlib.h>

#define LARGE (100u << 20) /* more than any block that SDL has to spare */

static atomic_long live_blocks;

static void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

static void *SDLCALL allocate(size_t size) { return counted(malloc(size)); }
static void *SDLCALL allocate_zeroed(size_t count, size_t size) { return counted(calloc(count, size)); }
static void *SDLCALL resize(void *block, size_t size) { return block ? realloc(block, size) : allocate(size); }
static void SDLCALL release(void *block) {
    live_blocks -= block != NULL;
    free(block);
}

int main(int argc, char **argv) {
    SDL_SetMemoryFunctions(allocate, allocate_zeroed, resize, release);
    fault_layer_enable();
    return run_tests(argc, argv);
}

static void assert_works(pawl_device gpu) { assert_texture_is(make_solid(gpu, 1, 1, GREEN), GREEN); }

TEST(texture_larger_than_any_allocation_is_refused) {
    need_software(gpu);
    assert_none(new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 2048, .height = 2048, .depth = 256),
                "memory.exhausted");
    assert_works(gpu);
}

FRESH_TEST(resource_that_the_driver_has_no_memory_for_is_refused) {
    fault_inject("vkAllocateMemory", VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, FAULT_ALWAYS);
    const uint64_t made = new_texture(.width = 5000, .height = 5000).id | new_buffer(.size = LARGE).id |
                          new_buffer(.size = LARGE, .usage = PAWL_BUFFER_MAP_READ).id |
                          new_buffer(.size = LARGE, .usage = PAWL_BUFFER_MAP_WRITE).id;
    fault_clear();
    assert_int_equal(made, 0);
    assert_int_equal(take_errors("memory.exhausted"), 4);
    assert_works(gpu);
}

FRESH_TEST(small_textures_are_refused_once_sdls_blocks_are_full) {
    fault_inject("vkAllocateMemory", VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, FAULT_ALWAYS);
    for (int i = 0; i < 1000 && new_texture(.width = 200, .height = 300).id; i++) {
    }
    fault_clear();
    assert_reported("memory.exhausted");
    assert_works(gpu);
}

/* Sampling a view makes a texture in the middle of the submit. This one needs a new block, at which SDL sets out to
 * move what lies in blocks that have holes. */
FRESH_TEST(pass_is_not_lost_when_sdl_compacts_its_memory_during_a_submit) {
    const pawl_texture layers = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 4096, .height = 4096, .depth = 2);
    const pawl_texture hole = make_target(gpu, RGBA8, 1024, 1024), moved = make_target(gpu, RGBA8, 1024, 1024);
    const pawl_texture small = make_target(gpu, RGBA8, 1, 1), layer = new_view(layers, .layers = 1);
    IN_RENDER(moved, 0);
    settle(gpu);
    pawl_texture_destroy(hole);
    assert_ok(pawl_device_trim(gpu));
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(begin_render(frame, .colors[0] = {moved, .clear = {1, 0, 0, 1}}));
    const pawl_pass pass = begin_drawing(frame, small);
    show(pass, make_shower(gpu, NULL), layer);
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_int_equal(read_pixel(moved, 0, 0), RED);
}

/* Textures are left out: SDL submits as it makes each. */
enum kind { PIPELINE, KERNEL, SAMPLER, BUFFER, MAPPABLE, KINDS };

static void make_and_destroy(pawl_device gpu, enum kind kind) {
    switch (kind) {
    case PIPELINE: assert_ok(pawl_pipeline_destroy(make_painter(gpu, NULL))); break;
    case KERNEL: assert_ok(pawl_pipeline_destroy(make_stepper(gpu))); break;
    case SAMPLER: assert_ok(pawl_sampler_destroy(pawl_sampler_create(gpu, NULL))); break;
    case BUFFER: assert_ok(pawl_buffer_destroy(new_buffer(.size = 1 << 20))); break;
    default: assert_ok(pawl_buffer_destroy(new_buffer(.size = 1 << 20, .usage = PAWL_BUFFER_MAP_WRITE)));
    }
}

/* SDL keeps as many command buffers as were ever in flight, which depends on how busy the machine is. */
static void stock_command_buffers(pawl_device gpu) {
    SDL_GPUCommandBuffer *commands[32];
    for (size_t i = 0; i < LENGTH(commands); i++) commands[i] = SDL_AcquireGPUCommandBuffer(pawl_sdl_device(gpu));
    for (size_t i = 0; i < LENGTH(commands); i++) SDL_CancelGPUCommandBuffer(commands[i]);
}

TEST(destroyed_objects_are_freed_with_no_submit) {
    enum { ROUNDS = 200 };
    stock_command_buffers(gpu);
    for (enum kind kind = 0; kind < KINDS; kind++) {
        make_and_destroy(gpu, kind);
        assert_ok(pawl_device_trim(gpu));
        const long before = live_blocks;
        long least = LONG_MAX;
        for (int i = 0; i < ROUNDS; i++) {
            make_and_destroy(gpu, kind);
            if (i >= ROUNDS / 2 && live_blocks < least) least = live_blocks;
        }
        if (least - before >= ROUNDS / 2) fail_msg("Kind %d has kept %ld of SDL's blocks.", kind, least - before);
    }
}

TEST(trimming_frees_a_destroyed_object) {
    make_and_destroy(gpu, KERNEL);
    assert_ok(pawl_device_trim(gpu));
    make_and_destroy(gpu, KERNEL);
    const long before = live_blocks;
    assert_ok(pawl_device_trim(gpu));
    assert_true(live_blocks < before);
}
