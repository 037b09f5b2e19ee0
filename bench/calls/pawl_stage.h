/* The device and the objects that pawl's steps work on. */
#ifndef BENCH_PAWL_STAGE_H
#define BENCH_PAWL_STAGE_H

#include "calls/call.h"

#include <pawl/pawl.h>

#define LIBRARY LIBRARY_PAWL
#define SHADER_DESC(code) (&(pawl_shader_desc){.spirv = (code), .spirv_size = sizeof(code)})

/* Objects come in pairs where a step must change between them, lest its calls be dropped as redundant. */
extern struct stage {
    pawl_buffer meshes[2], indices[2], storage[2], arguments, mappable;
    pawl_texture target, textures[2], mipmapped, ids;
    pawl_sampler samplers[2];
    pawl_pipeline drawing[2], separate, computing;
    pawl_pipeline_desc drawing_desc;
    pawl_ring ring;   /* a slot for each of THOUSAND tickets */
    pawl_fence fence; /* of the last scope's frame */
} stage;

extern pawl_device gpu;
extern pawl_frame frame;
extern pawl_pass pass;
/* Room for the ids of the objects that a chain makes. */
extern uint64_t *made;
#define MADE(type) ((pawl_##type){made[i]})

/* in_render and in_compute begin with everything bound. */
extern const struct scope alone, in_frame, in_render, in_compute, in_copy;

void close_pass(void); /* and its frame */
void close_frame(void);
void await_frame(void);

/* For interop, a device apart: once one shares anything, all its frames take more barriers. */
struct sharer {
    pawl_device gpu;
    pawl_texture texture;
    pawl_buffer buffer;
};
enum { SHARED_BYTES = 1 << 20 };
#define WRITING(sharer) \
    (&(pawl_raw_desc){.uses = &(pawl_raw_use){.buffer = (sharer).buffer, .writes = true}, .use_count = 1})
/* Opens `frame` on it. Returns whether it had to be made first. */
bool open_sharer(struct sharer *sharer, pawl_backend backend);

pawl_pass begin_render(void);
void bind_drawing(pawl_pass into, uint32_t i);
void bind_computing(pawl_pass into);
pawl_ticket take_ticket(void);

static inline void draw(void) { pawl_draw(pass, 3, 1, 0, 0); }

static inline pawl_region patch(pawl_texture texture, uint32_t i) {
    struct point at = patch_origin(i);
    return (pawl_region){.texture = texture, .x = at.x, .y = at.y, .width = PATCH, .height = PATCH};
}

#endif
