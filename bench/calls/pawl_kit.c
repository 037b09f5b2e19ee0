/* Framebuffers, graphs, primitives, picking, traces and GLSL. */
#include "calls/pawl_stage.h"
#include "harness/cache_folder.h"
#include "harness/process.h"

#include <pawl/glsl.h>

static const pawl_buffer_desc small_buffer = {.size = PIECE_BYTES, .usage = PAWL_BUFFER_STORAGE};
static const pawl_texture_desc small_texture = {.width = PATCH, .height = PATCH};
static const pawl_glsl_desc glsl = {.stage = PAWL_GLSL_COMPUTE,
                                    .source = "#version 450\n"
                                              "layout(binding = 0) buffer Numbers { uint numbers[]; };\n"
                                              "void main() { numbers[gl_GlobalInvocationID.x] *= 3; }\n"};

static pawl_graph graph;
static pawl_trace trace;
static pawl_picker picker;
static pawl_glsl_result compiled[TWICE];

CALL("framebuffer_create", in_frame, MILLION) {
    made[i] =
        pawl_framebuffer_create(gpu, &(pawl_framebuffer_desc){.width = PATCH,
                                                              .height = PATCH,
                                                              .colors[0].format = PAWL_FORMAT_RGBA8_UNORM,
                                                              .depth = {.format = PAWL_FORMAT_D32_FLOAT, .clear = 1}})
            .id;
}
THEN("framebuffer_resize", in_frame) { pawl_framebuffer_resize(MADE(framebuffer), 2 * PATCH, PATCH); }
THEN("framebuffer_describe", alone) { pawl_framebuffer_describe(MADE(framebuffer)); }
THEN("framebuffer_layout", alone) { pawl_framebuffer_layout(MADE(framebuffer)); }
THEN("framebuffer_set_clear", alone) { pawl_framebuffer_set_clear(MADE(framebuffer), 0, (pawl_color){.a = 1}); }
THEN("framebuffer_set_depth_clear", alone) { pawl_framebuffer_set_depth_clear(MADE(framebuffer), 1, 0); }
THEN("framebuffer_pass", alone) { pawl_framebuffer_pass(MADE(framebuffer), PAWL_LOAD_CLEAR, PAWL_STORE_KEEP); }
THEN("framebuffer_color", alone) { pawl_framebuffer_color(MADE(framebuffer), 0); }
THEN("framebuffer_depth", alone) { pawl_framebuffer_depth(MADE(framebuffer)); }
THEN("framebuffer_destroy", in_frame) { pawl_framebuffer_destroy(MADE(framebuffer)); }

CALL("graph_create", alone, MILLION) { made[i] = pawl_graph_create(gpu, "small").id; }
THEN("graph_import_buffer", alone) { pawl_graph_import_buffer(MADE(graph), stage.storage[0]); }
THEN("graph_import_texture", alone) { pawl_graph_import_texture(MADE(graph), stage.target); }
THEN("graph_expect_buffer", alone) { pawl_graph_expect_buffer(MADE(graph), &small_buffer); }
THEN("graph_expect_texture", alone) { pawl_graph_expect_texture(MADE(graph), &small_texture); }
THEN("graph_texture + graph_render", alone) {
    pawl_graph_render(MADE(graph),
                      &(pawl_node_desc){.colors[0].texture = pawl_graph_texture(MADE(graph), &small_texture)});
}
THEN("graph_copy", alone) { pawl_graph_copy(MADE(graph), &(pawl_node_desc){.keep = true}); }
THEN("graph_destroy", alone) { pawl_graph_destroy(MADE(graph)); }

/* One long graph, in which each node reads what the one before it wrote. */
CALL("graph_buffer", alone, MILLION) {
    if (i == 0) graph = pawl_graph_create(gpu, "long");
    made[i] = pawl_graph_buffer(graph, &small_buffer).id;
}
THEN("graph_compute", alone) {
    pawl_graph_compute(graph,
                       &(pawl_node_desc){.reads[0].id = i ? made[i - 1] : 0, .writes[0].id = made[i], .keep = true});
}
THEN("graph_compile, for each node", alone) {
    if (i == 0) pawl_graph_compile(graph);
}
THEN("graph_encode, for each node", in_frame) {
    if (i == 0) pawl_graph_encode(graph, frame, NULL);
}
THEN("graph_gpu_times", alone) {
    pawl_graph_gpu_times(&(pawl_node_time){.passes = 1}, 1, &(pawl_timing){.end_ns = i}, 1);
}
THEN("graph_describe", alone) { pawl_graph_describe(graph); }
THEN("graph_node", alone) { pawl_graph_node(graph, i); }
THEN("graph_dot, for each node", alone) {
    if (i == 0) pawl_graph_dot(graph);
}
THEN("graph_destroy, for each node", in_frame) {
    if (i == 0) pawl_graph_destroy(graph);
}

CALL("primitive_create", alone, THOUSAND) {
    made[i] = pawl_primitive_create(gpu, &(pawl_primitive_desc){.capacity = PATCH}).id;
}
THEN("primitive_run, a sum", in_compute) {
    pawl_primitive_run(
        pass, MADE(primitive),
        &(pawl_run_desc){.count = PATCH, .input.buffer = stage.storage[0], .total.buffer = stage.storage[1]});
}
THEN("graph_primitive, its graph + two buffers", alone) {
    graph = pawl_graph_create(gpu, "sum");
    pawl_graph_primitive(graph, MADE(primitive),
                         &(pawl_run_desc){.count = PATCH,
                                          .input.resource = pawl_graph_import_buffer(graph, stage.storage[0]),
                                          .total.resource = pawl_graph_buffer(graph, &small_buffer)});
    pawl_graph_destroy(graph);
}
THEN("primitive_destroy", in_frame) { pawl_primitive_destroy(MADE(primitive)); }

CALL("pick_texture_desc", alone, MILLION) { pawl_pick_texture_desc(SIDE, SIDE); }
THEN("pick_target", alone) { pawl_pick_target(stage.ids); }
THEN("pick_node_target", alone) { pawl_pick_node_target((pawl_resource){0}); }
THEN("pick_decode", alone) { pawl_pick_decode(zeros, sizeof(pawl_pick), NULL); }
CALL("pick_copy", in_copy, MILLION) {
    pawl_pick_copy(pass, stage.storage[0], piece_offset(i), stage.ids, (int32_t)(i % SIDE), 0);
}
CALL("pick_point", in_frame, THOUSAND) {
    pawl_ticket ticket = take_ticket();
    pawl_pick_point(ticket, frame, stage.ids, (int32_t)(i % SIDE), 0);
    pawl_ticket_cancel(ticket);
}
CALL("picker_create", alone, MILLION) { made[i] = pawl_picker_create(gpu, NULL).id; }
THEN("picker_size", alone) { pawl_picker_size(MADE(picker)); }
THEN("picker_destroy", in_frame) { pawl_picker_destroy(MADE(picker)); }
CALL("pick_rect", in_frame, THOUSAND) {
    if (!picker.id) picker = pawl_picker_create(gpu, &(pawl_picker_desc){.capacity = 16});
    made[i] = take_ticket().id;
    pawl_pick_rect(MADE(ticket), frame, picker, stage.ids, (pawl_rect){0, 0, SIDE, SIDE});
}
THEN("ticket_read + pick_decode_rect", alone) {
    static uint32_t words[1024];
    pawl_ticket_read(MADE(ticket), words, sizeof words, PAWL_FOREVER);
    pawl_pick_decode_rect(words, pawl_picker_size(picker));
}

CALL("trace_create + trace_destroy", alone, MILLION) { pawl_trace_destroy(pawl_trace_create(gpu, NULL)); }
CALL("trace_begin + trace_submit", in_frame, THOUSAND) {
    if (i == 0) trace = pawl_trace_create(gpu, NULL);
    pawl_trace_submit(trace, pawl_trace_begin(trace, "frame"), NULL);
}
THEN("trace_json, for each frame", alone) {
    if (i == 0) pawl_trace_json(trace, PAWL_FOREVER, &(const char *){NULL});
}
THEN("trace_save, for each frame", alone) {
    if (i > 0) return;
    struct path path;
    renew_cache_folder();
    snprintf(path.text, sizeof path.text, "%s/trace.json", given_cache_folder());
    pawl_trace_save(trace, path.text, PAWL_FOREVER);
    pawl_trace_destroy(trace);
    remove_cache_folder();
}

CALL("glsl_compile", alone, TWICE) { pawl_glsl_compile(&glsl, &compiled[i]); }
THEN("glsl_changed", alone) { pawl_glsl_changed(&compiled[i]); }
THEN("glsl_free", alone) { pawl_glsl_free(&compiled[i]); }
THEN("glsl_shader_create", alone) { pawl_shader_destroy(pawl_glsl_shader_create(gpu, &glsl)); }
