#include "common.h"

#include "cover.vert.h"
#include "mesh.frag.h"
#include "mesh.vert.h"
#include "paint.frag.h"
#include "sample.frag.h"
#include "step.comp.h"

#include <pawl/extend.h>

#include <stdio.h>

struct attempt begin_attempt(pawl_device gpu) {
    const struct attempt attempt = {pawl_frame_begin(gpu), make_word(gpu, 41)};
    PAWL_COPY(pass, attempt.frame, "witness") {
        pawl_fill_buffer(pass, attempt.witness, 0, 4, 7);
    }
    return attempt;
}

void end_attempt(struct attempt attempt, const char *rule) {
    assert_int_equal(pawl_frame_submit(attempt.frame, NULL), rule_named(rule).status);
    assert_int_equal(read_word(attempt.witness, 0), 41);
    pawl_buffer_destroy(attempt.witness);
}

pawl_buffer make_word(pawl_device gpu, uint32_t word) { return make_buffer(gpu, PAWL_BUFFER_STORAGE, &word, 4); }

static uint32_t *repeat(uint32_t word, size_t count) {
    uint32_t *words = scratch(count * sizeof word);
    for (size_t i = 0; i < count; i++) words[i] = word;
    return words;
}

pawl_texture make_solid(pawl_device gpu, uint32_t width, uint32_t height, uint32_t color) {
    return make_texture(gpu, RGBA8, width, height, repeat(color, (size_t)width * height));
}

pawl_region box(pawl_texture texture, uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    return (pawl_region){.texture = texture, .x = x, .y = y, .width = width, .height = height};
}

pawl_region layer_of(pawl_texture texture, uint32_t level, uint32_t layer) {
    pawl_region region = pawl_whole(texture, level);
    region.z = layer;
    region.depth = 1;
    return region;
}

pawl_pixels packed(const void *data, size_t size) { return (pawl_pixels){.data = data, .size = size}; }

pawl_status write_solid(pawl_pass pass, pawl_region region, uint32_t word) {
    const size_t size = region_size(region);
    return pawl_write_texture(pass, region, packed(repeat(word, size / sizeof word), size));
}

struct vec4 to_vec4(uint32_t color) {
    struct vec4 value;
    for (int i = 0; i < 4; i++) value.v[i] = (float)(color >> i * 8 & 0xff) / 255;
    return value;
}

uint32_t to_color(struct vec4 value) {
    uint32_t color = 0;
    for (int i = 0; i < 4; i++) color |= (uint32_t)lroundf(fminf(fmaxf(value.v[i], 0), 1) * 255) << i * 8;
    return color;
}

bool compares(pawl_compare compare, int value, int stored) {
    const bool less = value < stored, same = value == stored;
    const bool results[] = {true, false, less, less || same, same, !less, !less && !same, !same, true};
    return results[compare];
}

pawl_pipeline make_painter(pawl_device gpu, const pawl_pipeline_desc *state) {
    return make_pipeline(gpu, &cover_vert, &paint_frag, state);
}

pawl_status bind_paint(pawl_pass pass, pawl_pipeline painter, uint32_t color) {
    const struct vec4 value = to_vec4(color);
    pawl_bind_pipeline(pass, painter);
    return pawl_set_uniforms(pass, 0, &value, sizeof value);
}

pawl_status paint(pawl_pass pass, pawl_pipeline painter, uint32_t color) {
    bind_paint(pass, painter, color);
    return pawl_draw(pass, 3, 1, 0, 0);
}

pawl_status paint_at(pawl_pass pass, pawl_pipeline painter, uint32_t color, float depth) {
    const pawl_pass_info info = pawl_pass_describe(pass);
    pawl_set_viewport(pass, (pawl_viewport){0, 0, (float)info.width, (float)info.height, depth, depth});
    return paint(pass, painter, color);
}

pawl_pipeline make_shower(pawl_device gpu, const pawl_pipeline_desc *state) {
    return make_pipeline(gpu, &cover_vert, &sample_frag, state);
}

pawl_status show(pawl_pass pass, pawl_pipeline shower, pawl_texture texture) {
    pawl_bind_pipeline(pass, shower);
    pawl_bind_texture(pass, 2, texture, NO_SAMPLER);
    return pawl_draw(pass, 3, 1, 0, 0);
}

pawl_pipeline make_mesh_pipeline(pawl_device gpu, const pawl_pipeline_desc *state) {
    return make_pipeline(gpu, &mesh_vert, &mesh_frag, state);
}

pawl_status draw_mesh(pawl_pass pass, pawl_pipeline pipeline, const struct vertex *vertices, uint32_t count) {
    pawl_bind_pipeline(pass, pipeline);
    pawl_set_vertices(pass, 0, vertices, count * sizeof *vertices);
    return pawl_draw(pass, count, 1, 0, 0);
}

pawl_pipeline make_stepper(pawl_device gpu) { return make_compute(gpu, &step_comp); }

pawl_status run_on(pawl_pass pass, pawl_pipeline pipeline, pawl_buffer buffer, uint32_t count) {
    pawl_bind_pipeline(pass, pipeline);
    pawl_bind_buffer(pass, 0, buffer, 0, PAWL_WHOLE);
    return pawl_dispatch(pass, count, 1, 1);
}

pawl_status bind_probe(pawl_pass pass, pawl_pipeline prober, pawl_buffer result, struct vec4 at) {
    pawl_bind_pipeline(pass, prober);
    pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE);
    return pawl_set_uniforms(pass, 1, &at, sizeof at);
}

struct vec4 probe(pawl_pipeline prober, pawl_texture texture, pawl_sampler sampler, struct vec4 at) {
    const pawl_device gpu = pawl_handle_device(prober.id);
    struct vec4 value;
    const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof value);
    IN_COMPUTE(bind_probe(pass, prober, result, at), pawl_bind_texture(pass, 2, texture, sampler),
               pawl_dispatch(pass, 1, 1, 1));
    read_buffer(result, 0, &value, sizeof value);
    pawl_buffer_destroy(result);
    return value;
}

struct heard *new_listener(void) { return scratch(sizeof(struct heard)); }

static struct heard *hear(void *user, pawl_status status) {
    static unsigned order;
    struct heard *heard = user;
    heard->calls++;
    heard->order = ++order;
    heard->status = status;
    return heard;
}

void hear_result(pawl_status status, const void *bytes, size_t size, void *user) {
    struct heard *heard = hear(user, status);
    heard->size = size;
    if (size >= sizeof heard->word) memcpy(&heard->word, bytes, sizeof heard->word);
}

void hear_ticket(pawl_status status, pawl_ticket ticket, void *user) { hear(user, status)->ticket = ticket; }

void hear_loss(pawl_lost_reason reason, const char *message, void *user) {
    struct heard *heard = hear(user, PAWL_ERROR_LOST);
    heard->reason = reason;
    snprintf(heard->message, sizeof heard->message, "%s", message);
}

pawl_ticket ready_ticket(pawl_buffer buffer) {
    const pawl_frame frame = pawl_frame_begin(pawl_handle_device(buffer.id));
    const pawl_ticket ticket = pawl_read_buffer(frame, buffer, 0, PAWL_WHOLE);
    finish(frame);
    return ticket;
}

uint32_t ticket_word(pawl_ticket ticket) {
    uint32_t word = 0;
    assert_ok(pawl_ticket_read(ticket, &word, sizeof word, PAWL_FOREVER));
    return word;
}

void settle(pawl_device gpu) {
    finish(pawl_frame_begin(gpu));
    assert_ok(pawl_device_poll(gpu));
}
