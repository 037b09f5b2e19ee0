/* <pawl/sdl_gpu.h> */
#include "calls/pawl_stage.h"

#include <pawl/sdl_gpu.h>

static struct sharer own;
static SDL_PropertiesID properties;

static void open_own(void) {
    if (open_sharer(&own, PAWL_BACKEND_SDL)) properties = SDL_CreateProperties();
}

static const struct scope sharing = {open_own, close_frame, await_frame};

static void record_nothing(SDL_GPUCommandBuffer *commands, void *user) { (void)commands, (void)user; }

CALL("sdl_prepare", sharing, TWICE) { pawl_sdl_prepare(properties); }
THEN("sdl_adopt + device_destroy", sharing) {
    pawl_device_destroy(
        pawl_sdl_adopt(&(pawl_sdl_device_desc){.device = pawl_sdl_device(own.gpu), .prepared = true}, NULL));
}
CALL("sdl_device", sharing, MILLION) { pawl_sdl_device(own.gpu); }
THEN("sdl_texture, again", sharing) { pawl_sdl_texture(own.texture); }
THEN("sdl_buffer, again", sharing) { pawl_sdl_buffer(own.buffer); }

CALL("sdl_wrap_texture", sharing, MILLION) {
    const SDL_GPUTextureCreateInfo info = {.format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
                                           .usage = SDL_GPU_TEXTUREUSAGE_SAMPLER,
                                           .width = SIDE,
                                           .height = SIDE,
                                           .layer_count_or_depth = 1,
                                           .num_levels = 1};
    made[i] =
        pawl_sdl_wrap_texture(own.gpu, &(pawl_sdl_texture_desc){.texture = pawl_sdl_texture(own.texture), .info = info})
            .id;
}
THEN("texture_destroy, of SDL's", sharing) { pawl_texture_destroy(MADE(texture)); }
CALL("sdl_wrap_buffer", sharing, MILLION) {
    const SDL_GPUBufferCreateInfo info = {.usage = SDL_GPU_BUFFERUSAGE_VERTEX, .size = SHARED_BYTES};
    made[i] =
        pawl_sdl_wrap_buffer(own.gpu, &(pawl_sdl_buffer_desc){.buffer = pawl_sdl_buffer(own.buffer), .info = info}).id;
}
THEN("buffer_destroy, of SDL's", sharing) { pawl_buffer_destroy(MADE(buffer)); }

CALL("sdl_commands", sharing, MILLION) { pawl_sdl_commands(frame, record_nothing, WRITING(own)); }
CALL("sdl_frame_begin + frame_submit", sharing, MILLION) {
    const pawl_sdl_frame_desc desc = {.commands = SDL_AcquireGPUCommandBuffer(pawl_sdl_device(own.gpu))};
    pawl_frame_submit(pawl_sdl_frame_begin(own.gpu, &desc), NULL);
}
