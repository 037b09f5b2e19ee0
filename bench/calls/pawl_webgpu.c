/* <pawl/webgpu.h> */
#include "calls/pawl_stage.h"

#include <pawl/webgpu.h>

static struct sharer own;

static void open_own(void) { open_sharer(&own, PAWL_BACKEND_WEBGPU); }

static const struct scope sharing = {open_own, close_frame, await_frame};

static void record_nothing(WGPUCommandEncoder encoder, void *user) { (void)encoder, (void)user; }

CALL("webgpu_adopt + device_destroy", sharing, TWICE) {
    const pawl_webgpu_handles handles = pawl_webgpu_device(own.gpu);
    pawl_device_destroy(pawl_webgpu_adopt(&handles, NULL));
}
CALL("webgpu_device", sharing, MILLION) { pawl_webgpu_device(own.gpu); }
THEN("webgpu_texture, again", sharing) { pawl_webgpu_texture(own.texture); }
THEN("webgpu_buffer, again", sharing) { pawl_webgpu_buffer(own.buffer); }

CALL("webgpu_wrap_texture", sharing, MILLION) {
    made[i] =
        pawl_webgpu_wrap_texture(own.gpu, &(pawl_webgpu_texture_desc){.texture = pawl_webgpu_texture(own.texture)}).id;
}
THEN("texture_destroy, of WebGPU's", sharing) { pawl_texture_destroy(MADE(texture)); }
CALL("webgpu_wrap_buffer", sharing, MILLION) {
    made[i] = pawl_webgpu_wrap_buffer(own.gpu, &(pawl_webgpu_buffer_desc){.buffer = pawl_webgpu_buffer(own.buffer)}).id;
}
THEN("buffer_destroy, of WebGPU's", sharing) { pawl_buffer_destroy(MADE(buffer)); }

CALL("webgpu_commands", sharing, MILLION) { pawl_webgpu_commands(frame, record_nothing, WRITING(own)); }
