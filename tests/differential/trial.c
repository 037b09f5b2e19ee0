#include "trial.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OBJECTS = 256, MAX_SHADERS = 3, MAX_NOTES = 32 };

struct trial *trial;
static jmp_buf skip;

/* The running trial's. Shaders, which pipelines do not need, are destroyed with them. */
static struct objects {
    pawl_buffer buffers[MAX_OBJECTS];
    pawl_texture textures[MAX_OBJECTS];
    pawl_sampler samplers[MAX_OBJECTS];
    pawl_shader shaders[MAX_OBJECTS];
    pawl_pipeline pipelines[MAX_OBJECTS];
    pawl_table tables[MAX_OBJECTS];
    uint32_t count, shader_count, note_count;
} objects;

/* What the trials of a case share. */
static struct shared {
    struct allocation {
        struct allocation *next;
        max_align_t bytes[];
    } *allocations;
    const char *sources[MAX_SHADERS], *notes[MAX_NOTES];
    pawl_glsl_result compiled[MAX_SHADERS];
} shared;

static uint32_t next_index(uint32_t *count, uint32_t capacity) {
    if (*count == capacity) abort();
    return (*count)++;
}

void *scratch(size_t size) {
    struct allocation *a = calloc(1, sizeof *a + size);
    if (!a) abort();
    a->next = shared.allocations;
    shared.allocations = a;
    return a->bytes;
}

const char *text(const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *chars = scratch(size);
    vsnprintf(chars, size, format, again);
    va_end(again);
    va_end(arguments);
    return chars;
}

void note(const char *line) { shared.notes[next_index(&objects.note_count, MAX_NOTES)] = line; }

static void keep_error(const pawl_error *error, void *user) {
    struct trial *t = user;
    if (!t->error) t->error = text("[%s] %s", error->rule, error->message);
}

void run_trial(struct trial *t, void (*make_case)(void), uint64_t seed) {
    trial = t;
    random_seed(seed);
    const pawl_error_handler previous = pawl_set_error_handler((pawl_error_handler){keep_error, t});
    if (!setjmp(skip)) make_case();
    for (uint32_t i = 0; i < objects.count; i++) {
        pawl_buffer_destroy(objects.buffers[i]);
        pawl_texture_destroy(objects.textures[i]);
        pawl_sampler_destroy(objects.samplers[i]);
        pawl_shader_destroy(objects.shaders[i]);
        pawl_pipeline_destroy(objects.pipelines[i]);
        pawl_table_destroy(objects.tables[i]);
    }
    objects = (struct objects){0};
    pawl_set_error_handler(previous);
}

void print_case(void) {
    for (uint32_t i = 0; i < MAX_SHADERS && shared.sources[i]; i++) puts(shared.sources[i]);
    for (uint32_t i = 0; i < MAX_NOTES && shared.notes[i]; i++) puts(shared.notes[i]);
}

void end_case(void) {
    for (struct allocation *a; (a = shared.allocations); free(a)) shared.allocations = a->next;
    for (uint32_t i = 0; i < MAX_SHADERS; i++) pawl_glsl_free(&shared.compiled[i]);
    shared = (struct shared){0};
}

/* ---- What a device lacks ---- */

void skip_unless(bool supported) {
    trial->skipped = !supported;
    if (!supported) longjmp(skip, 1);
}

void need(pawl_features features) { skip_unless(pawl_has(pawl_device_features(trial->gpu), features)); }

pawl_format_caps need_format(pawl_format format, pawl_texture_usage usage) {
    const pawl_format_caps caps = pawl_device_format(trial->gpu, format);
    skip_unless(pawl_has(caps.usage, usage));
    return caps;
}

/* ---- Objects ---- */

#define OWN(list, handle) (objects.list[next_index(&objects.count, MAX_OBJECTS)] = (handle))

pawl_buffer new_buffer(pawl_buffer_usage usage, const void *data, size_t size) {
    return OWN(buffers,
               pawl_buffer_create(trial->gpu, &(pawl_buffer_desc){.size = size, .usage = usage, .data = data}));
}

pawl_texture new_texture(pawl_texture_desc desc) {
    need_format(desc.format, desc.usage & ~(pawl_texture_usage)PAWL_TEXTURE_MEMORYLESS); /* any target may be */
    if (desc.kind == PAWL_TEXTURE_CUBE_ARRAY) need(PAWL_FEATURE_CUBE_ARRAYS);
    if (desc.kind == PAWL_TEXTURE_3D && desc.levels > 1) need(PAWL_FEATURE_VOLUME_MIPMAPS);
    return OWN(textures, pawl_texture_create(trial->gpu, &desc));
}

pawl_texture new_random_texture(pawl_texture_desc desc) {
    for (uint32_t level = 0; level < desc.levels; level++)
        desc.data_size += (size_t)pawl_format_describe(desc.format).block_size * level_size(desc.width, level) *
                          level_size(desc.height, level) *
                          level_size(desc.depth, desc.kind == PAWL_TEXTURE_3D ? level : 0);
    void *data = scratch(desc.data_size);
    fill_randomly(data, desc.data_size, encoding_of(desc.format));
    desc.data = data;
    return new_texture(desc);
}

pawl_sampler new_sampler(pawl_sampler_desc desc) { return OWN(samplers, pawl_sampler_create(trial->gpu, &desc)); }

pawl_table new_table(pawl_table_desc desc) { return OWN(tables, pawl_table_create(trial->gpu, &desc)); }

pawl_shader new_shader(pawl_glsl_stage stage, const char *source, bool optimized) {
    const uint32_t i = next_index(&objects.shader_count, MAX_SHADERS);
    if (!shared.sources[i]) {
        shared.sources[i] = source;
        if (trial->prints_shaders) puts(source);
        pawl_glsl_compile(&(pawl_glsl_desc){.source = source, .stage = stage, .unoptimized = !optimized},
                          &shared.compiled[i]);
    }
    if (strcmp(source, shared.sources[i]) != 0) trial->error = "The case depends on its device.";
    return OWN(shaders, pawl_shader_create(trial->gpu, &shared.compiled[i].shader));
}

pawl_pipeline new_pipeline(const pawl_pipeline_desc *desc) {
    return OWN(pipelines, pawl_pipeline_create(trial->gpu, desc));
}

/* ---- Results ---- */

static const void *keep(pawl_frame frame, pawl_ticket ticket, struct result result) {
    uint8_t *bytes = scratch(result.size);
    pawl_frame_submit(frame, NULL);
    pawl_ticket_read(ticket, bytes, result.size, PAWL_FOREVER);
    result.bytes = bytes;
    trial->results[next_index(&trial->result_count, MAX_RESULTS)] = result;
    return bytes;
}

const void *keep_texels(pawl_region region, struct result result) {
    result.format = region.stencil ? PAWL_FORMAT_S8 : pawl_texture_describe(region.texture).format;
    result.width = region.width;
    result.height = region.height;
    result.texel_size = pawl_format_describe(result.format).block_size;
    result.size = result.texel_size * region.width * region.height * region.depth;
    const pawl_frame frame = pawl_frame_begin(trial->gpu);
    return keep(frame, pawl_read_texture(frame, region), result);
}

void expect_texels(pawl_region region, const char *name, const void *model) {
    const uint8_t *bytes = keep_texels(region, (struct result){.name = name}), *wanted = model;
    for (size_t i = 0; i < trial->results[trial->result_count - 1].size && !trial->error; i++)
        if (bytes[i] != wanted[i])
            trial->error = text("In %s, byte %zu is %d, and %d in the model.", name, i, bytes[i], wanted[i]);
}

void keep_buffer(pawl_buffer buffer, pawl_format format, struct result result) {
    result.format = format;
    result.texel_size = pawl_format_describe(format).block_size;
    result.size = pawl_buffer_describe(buffer).size;
    result.width = (uint32_t)(result.size / result.texel_size);
    result.height = 1;
    const pawl_frame frame = pawl_frame_begin(trial->gpu);
    keep(frame, pawl_read_buffer(frame, buffer, 0, PAWL_WHOLE), result);
}
