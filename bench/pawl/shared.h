/* The workloads on pawl, written the plain way: one call for each draw, write or read, and ordinary shaders. */
#ifndef BENCH_PAWL_SHARED_H
#define BENCH_PAWL_SHARED_H

#include "harness/peer.h"
#include "shaders.h"

#include <pawl/pawl.h>

enum { HOST = PEER_FLAG }; /* buffers over the program's own memory */

#define SHADER(code) \
    pawl_shader_create(gpu, &(pawl_shader_desc){.label = #code, .spirv = code, .spirv_size = sizeof code})

extern pawl_device gpu;
extern pawl_ring ring;
extern pawl_ticket tickets[IN_FLIGHT];
extern pawl_texture image;
extern pawl_buffer buffers[BUFFERS];
extern pawl_pipeline pipelines[PIPELINES];
extern const pawl_depth_state depth_test;

void submit(pawl_frame frame, uint32_t n);
pawl_buffer new_buffer(pawl_buffer_usage usage, size_t size, const void *data);
pawl_buffer over_image(pawl_buffer_usage usage, void *pixels);
pawl_texture new_texture(pawl_texture_usage usage, uint32_t w, uint32_t h, const void *data);
pawl_texture new_depth(pawl_texture_usage usage, uint32_t side);
pawl_sampler new_sampler(pawl_wrap wrap, pawl_compare compare); /* takes the nearest texel */
/* Checks: reads a buffer or, if there is none, the image. */
void fetch(pawl_buffer buffer, void *out);
void image_result(void *out);
void buffer_result(void *out);
pawl_color_target cleared(pawl_texture texture, uint32_t n);
pawl_pass begin_pass(pawl_frame frame, uint32_t n);
pawl_ticket take_ticket(uint32_t n);
pawl_pipeline new_pipeline(pawl_shader fragment);
/* A small texture whose texels name `index`. */
pawl_texture new_numbered_texture(uint32_t index);
/* Checks: submits the frame, and reads the buffer that it gathered its results in. */
void finish_gathering(pawl_frame frame, pawl_buffer gathered, void *out);

extern const struct method draws_methods[], compute_methods[], uploads_methods[], readbacks_methods[],
    creation_methods[], scenes_methods[], ui_methods[], patterns_methods[];

#endif
