#include "faults/tour.h"

#include "api/common.h"

#include "cover.vert.h"
#include "mesh.frag.h"
#include "mesh.vert.h"
#include "paint.frag.h"
#include "sample.frag.h"
#include "step.comp.h"
#include "table.comp.h"
#include "table_buffers.h"

#include <stdio.h>

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__})
#define SOLID(color) ((const uint32_t[]){color, color, color, color})

static void keep_first(const pawl_error *error, void *user) {
    struct tally *tally = user;
    if (tally->status != PAWL_OK) return;
    tally->status = error->status;
    snprintf(tally->message, sizeof tally->message, "%s", error->message);
}

void tally_errors(struct tally *tally) { pawl_set_error_handler((pawl_error_handler){keep_first, tally}); }

static void judge(struct tally *tally, bool came, bool right) {
    tally->missing += !came;
    tally->wrong += came && !right;
}

static void expect(struct tally *tally, pawl_ticket ticket, const void *bytes, size_t size) {
    uint64_t got[32];
    const bool came = pawl_ticket_read(ticket, got, sizeof got, PAWL_FOREVER) == PAWL_OK;
    judge(tally, came, came && memcmp(got, bytes, size) == 0);
}

/* In a frame of its own, so that one resource that is missing does not hide what became of the others. */
static void expect_buffer(struct tally *tally, pawl_device gpu, pawl_buffer buffer, const void *bytes, size_t size) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket ticket = pawl_read_buffer(frame, buffer, 0, size);
    pawl_frame_submit(frame, NULL);
    expect(tally, ticket, bytes, size);
}

static void expect_texel(struct tally *tally, pawl_device gpu, pawl_region texel, uint32_t word) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    texel.width = texel.height = 1;
    const pawl_ticket ticket = pawl_read_texture(frame, texel);
    pawl_frame_submit(frame, NULL);
    expect(tally, ticket, &word, sizeof word);
}

static pawl_texture solid(pawl_device gpu, uint32_t color, uint32_t levels) {
    return new_texture(.label = "solid", .width = 2, .height = 2, .levels = levels, .data = SOLID(color),
                       .data_size = 16);
}

static pawl_pipeline drawer(pawl_device gpu, const pawl_shader_desc *vertex, const pawl_shader_desc *fragment) {
    return new_pipeline(.vertex = pawl_shader_create(gpu, vertex), .fragment = pawl_shader_create(gpu, fragment),
                        .colors[0] = {RGBA8, PAWL_BLEND_ADD});
}

static void first_contents(pawl_device gpu, struct tally *tally) {
    static const uint32_t large[20000] = {7, 8};
    pawl_buffer buffers[10];
    pawl_texture textures[LENGTH(buffers)];
    for (uint32_t i = 0; i < LENGTH(buffers); i++) {
        buffers[i] = new_buffer(.label = "word", .size = 4, .data = &i);
        textures[i] = solid(gpu, RGBA(i, 0, 0, 255), 1 + i % 2);
    }
    expect_buffer(tally, gpu, new_buffer(.size = sizeof large, .data = large), WORDS(7, 8, 0));
    for (uint32_t i = 0; i < LENGTH(buffers); i++) {
        expect_buffer(tally, gpu, buffers[i], WORDS(i));
        expect_texel(tally, gpu, (pawl_region){.texture = textures[i], .level = i % 2}, RGBA(i, 0, 0, 255));
    }
}

static void zeroing(pawl_device gpu, struct tally *tally) {
    const pawl_texture target = new_texture(.width = 2, .height = 2, .usage = PAWL_TEXTURE_TARGET);
    const pawl_texture layers = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 2, .height = 2, .depth = 70);
    const pawl_texture depth = new_texture(.format = PAWL_FORMAT_D16_UNORM, .width = 2, .height = 1);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(begin_render(frame, .colors[0] = {target, .store = PAWL_STORE_DISCARD, .clear = {1, 1, 1, 1}}));
    const pawl_ticket tickets[] = {
        pawl_read_buffer(frame, new_buffer(.size = 64), 4, 4), pawl_read_texture(frame, box(target, 1, 1, 1, 1)),
        pawl_read_texture(frame, (pawl_region){.texture = layers, .z = 60, .width = 1, .height = 1, .depth = 10}),
        pawl_read_texture(frame, box(depth, 0, 0, 2, 1))};
    pawl_frame_submit(frame, NULL);
    for (size_t i = 0; i < LENGTH(tickets); i++) expect(tally, tickets[i], WORDS(0));
}

static void copies(pawl_device gpu, struct tally *tally) {
    const pawl_buffer words = new_buffer(.size = 256);
    const pawl_texture layer = new_texture(.width = 2, .height = 2), twin = new_texture(.width = 2, .height = 2);
    const pawl_texture volume = new_texture(.kind = PAWL_TEXTURE_3D, .width = 4, .height = 4, .depth = 2);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, "copies") {
        for (uint32_t i = 16; i--;) pawl_write_buffer(pass, words, (uint64_t)16 * i, &i, 4);
        pawl_fill_buffer(pass, words, 0, 4, 9);
        pawl_copy_buffer(pass, words, 4, words, 80, 4);
        pawl_write_damage(pass, layer, packed(SOLID(RED), 16), (pawl_rect[]){{0, 0, 2, 1}, {0, 0, 1, 2}}, 2);
        pawl_copy_texture(pass, box(twin, 1, 1, 1, 1), box(layer, 0, 1, 1, 1));
        pawl_blit(pass, &(pawl_blit_desc){box(volume, 0, 0, 4, 4), box(twin, 1, 1, 1, 1), PAWL_FILTER_NEAREST});
        pawl_copy_to_buffer(pass, (pawl_buffer_pixels){words, 8}, box(volume, 3, 3, 1, 1));
    }
    const pawl_ticket ticket = pawl_read_buffer(frame, words, 0, 20);
    pawl_frame_submit(frame, NULL);
    expect(tally, ticket, WORDS(9, 5, RED, 0, 1));
}

static void dispatches(pawl_device gpu, struct tally *tally) {
    const pawl_buffer number = new_buffer(.size = 4, .usage = PAWL_BUFFER_STORAGE);
    const pawl_buffer counts = new_buffer(.size = 12, .usage = PAWL_BUFFER_INDIRECT, .data = (uint32_t[]){1, 1, 1});
    const pawl_shader shader = pawl_shader_create(gpu, &step_comp);
    const pawl_pipeline steppers[] = {new_pipeline(.compute = shader, .background = true),
                                      new_pipeline(.compute = shader)};
    pawl_pipeline_destroy(new_pipeline(.compute = shader, .background = true));
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_GROUP(frame, "group")
        PAWL_COMPUTE(pass, frame, "steps") {
            for (size_t i = 0; i < LENGTH(steppers); i++) run_on(pass, steppers[i], number, 1);
            pawl_dispatch_indirect(pass, counts, 0);
        }
    const pawl_ticket ticket = pawl_read_buffer(frame, number, 0, 4);
    const bool timed = has_features(gpu, PAWL_FEATURE_TIMINGS);
    const pawl_ticket timings = timed ? pawl_read_timings(frame) : (pawl_ticket){0};
    pawl_frame_submit(frame, NULL);
    expect(tally, ticket, WORDS(13));
    if (timed) expect(tally, timings, "steps", 6);
    pawl_device_save_cache(gpu);
}

static void textured_draws(pawl_device gpu, struct tally *tally) {
    const pawl_texture target = new_texture(.width = 2, .height = 2, .usage = PAWL_TEXTURE_TARGET);
    const pawl_texture textures[] = {solid(gpu, RGBA(1, 0, 0, 0), 1),
                                     new_view(solid(gpu, RGBA(0, 1, 0, 0), 2), .level = 1)};
    const pawl_sampler samplers[] = {new_sampler(.wrap_u = PAWL_WRAP_MIRROR), NO_SAMPLER};
    const pawl_pipeline shower = drawer(gpu, &cover_vert, &sample_frag);
    const bool counted = has_features(gpu, PAWL_FEATURE_OCCLUSION);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors[0].texture = target}) {
        if (counted) pawl_occlusion_begin(pass, NULL);
        pawl_bind_pipeline(pass, shower);
        for (uint32_t i = 0; i < 10; i++) {
            pawl_bind_texture(pass, 2, textures[i % 2], samplers[i % 2]);
            pawl_draw(pass, 3, 1, 0, 0);
        }
        if (counted) pawl_occlusion_end(pass);
    }
    const pawl_ticket ticket = pawl_read_texture(frame, box(target, 0, 0, 1, 1));
    const pawl_ticket passed = counted ? pawl_read_occlusion(frame) : (pawl_ticket){0};
    pawl_frame_submit(frame, NULL);
    expect(tally, ticket, WORDS(RGBA(5, 5, 0, 0)));
    if (counted) expect(tally, passed, WORDS(1));
}

static void meshes_and_bundles(pawl_device gpu, struct tally *tally) {
    const struct vec4 blue = to_vec4(RGBA(0, 0, 1, 0));
    const struct vertex cover[] = {{-1, -1, 0, blue}, {3, -1, 0, blue}, {-1, 3, 0, blue}};
    const pawl_texture target = new_texture(.width = 2, .height = 2, .usage = PAWL_TEXTURE_TARGET);
    const pawl_buffer arguments =
        new_buffer(.size = 20, .usage = PAWL_BUFFER_INDIRECT, .data = &(pawl_draw_indexed_args){3, 1});
    const pawl_pipeline painter = drawer(gpu, &cover_vert, &paint_frag), mesher = drawer(gpu, &mesh_vert, &mesh_frag);
    const pawl_pass recording = begin_bundle("red", .layout.colors[0] = RGBA8);
    paint(recording, painter, RED);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.colors[0].texture = target}) {
        pawl_draw_bundle(pass, bundle);
        for (int i = 0; i < 3; i++) draw_mesh(pass, mesher, cover, 3);
        pawl_set_indices(pass, WORDS(0, 1, 2), PAWL_INDEX_32);
        pawl_draw_indexed(pass, 3, 1, 0, 0, 0);
        pawl_draw_indexed_indirect(pass, arguments, 0, 1);
    }
    pawl_bundle_destroy(bundle);
    const pawl_ticket ticket = pawl_read_texture(frame, box(target, 0, 0, 1, 1));
    pawl_frame_submit(frame, NULL);
    expect(tally, ticket, WORDS(RGBA(255, 0, 5, 255)));
}

static void take_word(pawl_status status, const void *bytes, size_t size, void *user) {
    struct tally *tally = user;
    tally->answered++;
    judge(tally, status == PAWL_OK, size == 4 && memcmp(bytes, WORDS(21)) == 0);
}

static void take_slot(pawl_status status, pawl_ticket ticket, void *user) {
    struct tally *tally = user;
    tally->answered++;
    judge(tally, status == PAWL_OK, pawl_ticket_cancel(ticket) == PAWL_OK);
}

static void rings_and_maps(pawl_device gpu, struct tally *tally) {
    tally->host_words[0][1] = 21;
    const pawl_buffer up = new_buffer(.size = 16, .usage = PAWL_BUFFER_MAP_WRITE, .host = tally->host_words[0]);
    const pawl_buffer downs[] = {new_buffer(.size = 16, .usage = PAWL_BUFFER_MAP_READ, .host = tally->host_words[1]),
                                 new_buffer(.size = 16, .usage = PAWL_BUFFER_MAP_READ)};
    const pawl_ring ring = new_ring(.label = "ring", .size = 4, .slots = 2);
    pawl_ticket tickets[2] = {0};
    for (size_t i = 0; i < LENGTH(tickets); i++) pawl_ring_acquire(ring, PAWL_NOW, &tickets[i]);
    tally->promised += pawl_ring_enqueue(ring, take_slot, tally).id != 0;
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        for (size_t i = 0; i < LENGTH(downs); i++) pawl_copy_buffer(pass, downs[i], 0, up, 4, 4);
    }
    for (size_t i = 0; i < LENGTH(tickets); i++) pawl_ticket_copy_buffer(tickets[i], frame, up, 4, 4);
    tally->promised += pawl_ticket_then(tickets[0], take_word, tally) == PAWL_OK;
    const bool submitted = pawl_frame_submit(frame, NULL) == PAWL_OK;
    expect(tally, tickets[1], WORDS(21));
    for (size_t i = 0; i < LENGTH(downs); i++) {
        void *view = NULL;
        const bool came = submitted && pawl_buffer_map(downs[i], 0, 4, PAWL_FOREVER, &view) == PAWL_OK;
        judge(tally, came, came && memcmp(view, WORDS(21)) == 0);
        pawl_buffer_destroy(downs[i]);
    }
    pawl_buffer_destroy(up);
    pawl_device_poll(gpu);
}

static void record_step(const pawl_node_context *node, void *user) {
    run_on(node->pass, *(const pawl_pipeline *)user, node->writes[0].buffer, 1);
}

static void record_copy(const pawl_node_context *node, void *user) {
    (void)user;
    pawl_copy_buffer(node->pass, node->writes[0].buffer, 0, node->reads[0].buffer, 0, 4);
}

static void traced_graph(pawl_device gpu, struct tally *tally) {
    pawl_pipeline stepper = new_pipeline(.compute = pawl_shader_create(gpu, &step_comp));
    const pawl_buffer out = new_buffer(.size = 4);
    const pawl_graph graph = pawl_graph_create(gpu, "graph");
    const pawl_resource work = pawl_graph_buffer(graph, &(pawl_buffer_desc){"work", 4, PAWL_BUFFER_STORAGE});
    for (int i = 0; i < 2; i++)
        pawl_graph_compute(graph, &(pawl_node_desc){"step", .writes = {work}, .record = record_step, .user = &stepper});
    pawl_graph_copy(graph,
                    &(pawl_node_desc){"out", {work}, {pawl_graph_import_buffer(graph, out)}, .record = record_copy});
    const pawl_resource unseen = pawl_graph_texture(graph, &(pawl_texture_desc){.width = 2, .height = 2});
    pawl_graph_render(graph, &(pawl_node_desc){.colors[0].texture = unseen, .keep = true});
    pawl_graph_compile(graph);
    const char *dot = pawl_graph_dot(graph), *json = NULL;
    judge(tally, dot, dot && strstr(dot, "digraph"));

    const pawl_trace trace = pawl_trace_create(gpu, NULL);
    const pawl_frame frame = pawl_trace_begin(trace, "traced");
    pawl_graph_encode(graph, frame, NULL);
    const pawl_ticket ticket = pawl_read_buffer(frame, out, 0, 4);
    const bool submitted = pawl_trace_submit(trace, frame, NULL) == PAWL_OK;
    expect(tally, ticket, WORDS(4));
    pawl_trace_json(trace, PAWL_FOREVER, &json);
    judge(tally, submitted && json, json && strstr(json, "traceEvents"));
}

static void picking(pawl_device gpu, struct tally *tally) {
    const pawl_texture_desc desc = pawl_pick_texture_desc(4, 4);
    const pawl_texture picks = pawl_texture_create(gpu, &desc);
    const pawl_picker picker = pawl_picker_create(gpu, &(pawl_picker_desc){.capacity = 4});
    const pawl_ring ring = new_ring(.size = pawl_picker_size(picker));
    pawl_ticket point = {0}, area = {0};
    pawl_ring_acquire(ring, PAWL_NOW, &point);
    pawl_ring_acquire(ring, PAWL_NOW, &area);
    const pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass_end(begin_render(frame, .colors[0] = {picks, .clear = {6, 2}}));
    pawl_pick_point(point, frame, picks, 1, 1);
    pawl_pick_rect(area, frame, picker, picks, (pawl_rect){0, 0, 3, 3});
    pawl_frame_submit(frame, NULL);
    expect(tally, point, WORDS(6, 2));
    uint32_t bytes[64];
    const bool came = pawl_ticket_read(area, bytes, sizeof bytes, PAWL_FOREVER) == PAWL_OK;
    const pawl_selection selection = pawl_pick_decode_rect(bytes, came ? pawl_picker_size(picker) : 0);
    judge(tally, came, selection.count == 1 && selection.picks[0].object == 6);
}

static void presenting(pawl_device gpu, struct tally *tally) {
    const pawl_surface surface = pawl_surface_create(gpu, &(pawl_surface_desc){"screen", .width = 2, .height = 2});
    const pawl_framebuffer framebuffer = pawl_framebuffer_create(
        gpu, &(pawl_framebuffer_desc){"scene", 2, 2, 4, {{RGBA8, {0, 1, 0, 1}}}, {PAWL_FORMAT_D24_PLUS_S8, 1}});
    for (uint32_t side = 3; side <= 4; side++) {
        pawl_surface_resize(surface, side, side);
        pawl_framebuffer_resize(framebuffer, side, side);
        const pawl_render_desc scene = pawl_framebuffer_pass(framebuffer, PAWL_LOAD_CLEAR, PAWL_STORE_DISCARD);
        const pawl_frame frame = pawl_frame_begin(gpu);
        pawl_texture screen = {0};
        pawl_surface_acquire(surface, frame, PAWL_FOREVER, &screen);
        pawl_pass_end(pawl_render_begin(frame, &scene));
        PAWL_COPY(pass, frame, NULL) {
            pawl_blit(pass,
                      &(pawl_blit_desc){pawl_whole(screen, 0), pawl_whole(pawl_framebuffer_color(framebuffer, 0), 0)});
        }
        const pawl_ticket ticket = pawl_read_texture(frame, box(screen, 1, 1, 1, 1));
        pawl_frame_submit(frame, NULL);
        expect(tally, ticket, WORDS(GREEN));
    }
}

/* Reads the first four entries. */
static pawl_ticket look_up(pawl_device gpu, pawl_pipeline reader, pawl_table table) {
    const pawl_buffer words = new_buffer(.size = 16, .usage = PAWL_BUFFER_STORAGE, .data = (uint32_t[]){0, 1, 2, 3});
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, NULL) {
        look_up_entries(pass, reader, table, words);
    }
    const pawl_ticket ticket = pawl_read_buffer(frame, words, 0, PAWL_WHOLE);
    pawl_frame_submit(frame, NULL);
    return ticket;
}

/* The table is left as the member's only holder. A member of zeros has no first contents. */
static pawl_status set_word(pawl_device gpu, pawl_table table, pawl_table_type type, uint32_t index, uint32_t word) {
    if (type == PAWL_TABLE_BUFFERS) {
        const pawl_buffer buffer = new_buffer(.size = 4, .usage = PAWL_BUFFER_STORAGE, .data = word ? &word : NULL);
        const pawl_status status = pawl_table_set_buffer(table, index, buffer, 0, 4);
        pawl_buffer_destroy(buffer);
        return status;
    }
    const pawl_texture texture = word ? solid(gpu, word, 1) : new_texture(.width = 2, .height = 2);
    const pawl_status status = pawl_table_set_texture(table, index, texture, NO_SAMPLER);
    pawl_texture_destroy(texture);
    return status;
}

/* An entry that could not be set must stay as it was. */
static void change_table(pawl_device gpu, struct tally *tally, pawl_table_type type, const pawl_shader_desc *shader) {
    static const uint32_t words[][2] = {{RED, GREEN}, {BLUE, 0}};
    const pawl_pipeline reader = new_pipeline(.compute = pawl_shader_create(gpu, shader));
    const pawl_table table = pawl_table_create(gpu, &(pawl_table_desc){.label = "table", .type = type, .count = 3});
    uint32_t entries[4] = {0}, seen[LENGTH(words)][4];
    pawl_ticket tickets[LENGTH(words)];
    for (size_t i = 0; i < LENGTH(words); i++) {
        for (uint32_t j = 0; j < 2; j++)
            if (set_word(gpu, table, type, j, words[i][j]) == PAWL_OK) entries[j] = words[i][j];
        memcpy(seen[i], entries, sizeof entries);
        tickets[i] = look_up(gpu, reader, table);
    }
    pawl_table_clear(table, 0);
    pawl_table_destroy(table);
    for (size_t i = 0; i < LENGTH(words); i++) expect(tally, tickets[i], seen[i], sizeof entries);
}

void changing_tables(pawl_device gpu, struct tally *tally) {
    if (!has_features(gpu, PAWL_FEATURE_TABLES)) return;
    change_table(gpu, tally, PAWL_TABLE_TEXTURES, &table_comp);
    change_table(gpu, tally, PAWL_TABLE_BUFFERS, &table_buffers);
}

#define STOP(run) {#run, run}
const struct stop tour[STOP_COUNT] = {
    STOP(first_contents),     STOP(zeroing),        STOP(copies),       STOP(dispatches), STOP(textured_draws),
    STOP(meshes_and_bundles), STOP(rings_and_maps), STOP(traced_graph), STOP(picking),    STOP(presenting),
    STOP(changing_tables),
};
