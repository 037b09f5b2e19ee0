/* A dispatch that reads a texture and a buffer through tables, which end before their frame does. */
#include "stress/model.h"

#include "tables.comp.h"

static void apply_sum(const struct effect *e) {
    store_word(e->to, 0, load_word(e->to, 0) + fetch_texel(e->from_area.texture, 0) + load_word(e->from, 0));
}

static bool dispatch_sum(struct frame *f, const struct effect *e) {
    const pawl_shader shader = pawl_shader_create(world.device, &tables_comp);
    const pawl_pipeline pipeline = pawl_pipeline_create(world.device, &(pawl_pipeline_desc){.compute = shader});
    const pawl_table pictures = pawl_table_create(world.device, &(pawl_table_desc){.count = 2});
    const pawl_table sources =
        pawl_table_create(world.device, &(pawl_table_desc){.type = PAWL_TABLE_BUFFERS, .count = 2});
    const pawl_sampler sampler = pawl_sampler_create(world.device, NULL);
    pawl_table_set_texture(pictures, below(2), HANDLE(texture, e->from_area.texture), sampler);
    pawl_table_set_buffer(sources, below(2), HANDLE(buffer, e->from.buffer), 0, 4);
    const bool ran = CALL(f, pawl_bind_pipeline, PASS(f), pipeline) &&
                     CALL(f, pawl_bind_table, PASS(f), 0u, pictures) &&
                     CALL(f, pawl_bind_table, PASS(f), 1u, sources) &&
                     CALL(f, pawl_bind_buffer, PASS(f), 2u, HANDLE(buffer, e->to.buffer), e->to.offset, e->to.size) &&
                     CALL(f, pawl_dispatch, PASS(f), 1u, 1u, 1u);
    pawl_sampler_destroy(sampler);
    pawl_table_destroy(pictures);
    pawl_table_destroy(sources);
    pawl_pipeline_destroy(pipeline);
    pawl_shader_destroy(shader);
    return ran;
}

void op_read_tables(void) {
    if (world.lost || settings.threads || !has_feature(PAWL_FEATURE_TABLES)) return;
    behave();
    struct texture *t = some_texture(
        (struct texture_wish){.format = PAWL_FORMAT_RGBA8_UNORM, .usage = PAWL_TEXTURE_SAMPLED, .flat = true});
    struct buffer *sink =
        some_buffer((struct buffer_wish){.usage = PAWL_BUFFER_STORAGE, .size = 4, .words = WILD_WORDS});
    struct buffer *source = some_buffer((struct buffer_wish){.usage = PAWL_BUFFER_STORAGE, .size = 4, .unlike = sink});
    /* The pass is its own, since no other dispatch in it may write the members. */
    LIVE(frame, frame, open) {
        if (open->type == COMPUTE_PASS) end_pass(open);
    }
    struct frame *f = t && sink && source ? some_pass(COMPUTE_PASS) : NULL;
    if (!f) return;
    const struct effect effect = {
        .apply = apply_sum, .to = {sink, 0, 4}, .from = {source, 0, 4}, .from_area.texture = t};
    if (dispatch_sum(f, &effect)) record(f, effect);
    end_pass(f);
}
