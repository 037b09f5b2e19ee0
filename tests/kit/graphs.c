#include "graphs.h"

#include "cover.vert.h"
#include "effect.frag.h"

pawl_resource transient_texture(pawl_graph graph, const char *label) {
    return pawl_graph_texture(graph, &(pawl_texture_desc){.label = label, .width = SIDE, .height = SIDE});
}

pawl_resource transient_buffer(pawl_graph graph, const char *label) {
    return pawl_graph_buffer(graph, &(pawl_buffer_desc){.label = label, .size = BYTES, .usage = PAWL_BUFFER_STORAGE});
}

pawl_buffer labelled_buffer(pawl_device gpu, const char *label) {
    return pawl_buffer_create(gpu, &(pawl_buffer_desc){.label = label, .size = BYTES, .usage = PAWL_BUFFER_STORAGE});
}

static void record_fill(const pawl_node_context *node, void *word) {
    pawl_fill_buffer(node->pass, node->writes[0].buffer, 0, PAWL_WHOLE, (uint32_t)(uintptr_t)word);
}

static void record_copy(const pawl_node_context *node, void *user) {
    (void)user;
    pawl_copy_buffer(node->pass, node->writes[0].buffer, 0, node->reads[0].buffer, 0, PAWL_WHOLE);
}

pawl_status add_fill(pawl_graph graph, const char *label, pawl_resource to, uint32_t word) {
    return pawl_graph_copy(
        graph,
        &(pawl_node_desc){.label = label, .writes = {to}, .record = record_fill, .user = (void *)(uintptr_t)word});
}

pawl_status add_copy(pawl_graph graph, const char *label, pawl_resource to, pawl_resource from) {
    return pawl_graph_copy(graph,
                           &(pawl_node_desc){.label = label, .reads = {from}, .writes = {to}, .record = record_copy});
}

pawl_pipeline make_effect(pawl_device gpu) { return make_pipeline(gpu, &cover_vert, &effect_frag, NULL); }

void draw_effect(pawl_pass pass, pawl_pipeline effect, pawl_texture source, uint32_t add) {
    pawl_bind_pipeline(pass, effect);
    pawl_bind_texture(pass, EFFECT_FRAG_SLOT_SOURCE, source, (pawl_sampler){0});
    pawl_set_uniforms(pass, EFFECT_FRAG_SLOT_EFFECT, &add, sizeof add);
    pawl_draw(pass, 3, 1, 0, 0);
}

void run_graph(pawl_device gpu, pawl_graph graph, const pawl_encode_desc *desc) {
    pawl_frame frame = pawl_frame_begin(gpu);
    assert_ok(pawl_graph_encode(graph, frame, desc));
    assert_submits(frame);
}
