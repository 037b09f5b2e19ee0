#include "cull.h"

#include "cull.comp.h"

static pawl_buffer make_arguments(pawl_device gpu, const char *label, uint64_t size_of_queue) {
    return pawl_buffer_create(gpu, &(pawl_buffer_desc){.label = label,
                                                       .size = CULLED_QUEUES * size_of_queue,
                                                       .usage = PAWL_BUFFER_STORAGE | PAWL_BUFFER_INDIRECT});
}

struct cull cull_create(pawl_device gpu, pawl_buffer parts, uint32_t part_count, pawl_buffer joints) {
    const pawl_pipeline_desc state = {.compute = pawl_shader_create(gpu, &cull_comp),
                                      .constants = &(pawl_constant){CULL_COMP_CONSTANT_QUEUES, CULLED_QUEUES},
                                      .constant_count = 1};
    return (struct cull){.pipeline = pawl_pipeline_create(gpu, &state),
                         .parts = parts,
                         .joints = joints,
                         .draws = make_arguments(gpu, "draws", part_count * sizeof(pawl_draw_indexed_args)),
                         .counts = make_arguments(gpu, "counts", sizeof(uint32_t)),
                         .part_count = part_count};
}

void cull_run(const struct cull *cull, pawl_frame frame, const mesh_vert_view *view) {
    PAWL_COPY(pass, frame, "clear counts") {
        pawl_fill_buffer(pass, cull->counts, 0, PAWL_WHOLE, 0);
    }
    PAWL_COMPUTE(pass, frame, "cull") {
        pawl_bind_pipeline(pass, cull->pipeline);
        pawl_set_uniforms(pass, CULL_COMP_SLOT_VIEW, view, sizeof *view);
        pawl_bind_buffer(pass, CULL_COMP_SLOT_PARTS, cull->parts, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, CULL_COMP_SLOT_JOINTS, cull->joints, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, CULL_COMP_SLOT_DRAWS, cull->draws, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, CULL_COMP_SLOT_COUNTS, cull->counts, 0, PAWL_WHOLE);
        pawl_dispatch(pass, (cull->part_count + CULL_COMP_WORKGROUP_X - 1) / CULL_COMP_WORKGROUP_X, 1, 1);
    }
}

void cull_draw(const struct cull *cull, pawl_pass pass, enum queue queue) {
    pawl_draw_indexed_indirect_count(pass, cull->draws, queue * sizeof(pawl_draw_indexed_args) * cull->part_count,
                                     cull->part_count, cull->counts, queue * sizeof(uint32_t));
}
