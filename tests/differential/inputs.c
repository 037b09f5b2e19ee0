#include "inputs.h"

#include <string.h>

enum { ALIGNMENT = 256 }; /* enough for any device */

struct input *new_input(struct inputs *inputs, enum input_kind kind, pawl_glsl_stage stage) {
    const uint32_t binding = 2 * (inputs->count + (stage == PAWL_GLSL_FRAGMENT ? MAX_INPUTS : 0));
    struct input *input = &inputs->items[inputs->count++];
    *input = (struct input){.kind = kind, .slot = kind == PUSH_BLOCK ? PAWL_SLOT_PUSH : PAWL_SLOT(below(3), binding)};
    return input;
}

const char *slot_qualifiers(uint32_t slot) {
    return slot == PAWL_SLOT_PUSH ? "push_constant" : text("set = %u, binding = %u", slot >> 8, slot & 255);
}

void place_versions(struct input *input, pawl_buffer_usage usage) {
    input->copied = input->kind == PUSH_BLOCK || (input->kind != STORAGE_BLOCK && one_in(3));
    if (input->copied) return;
    if (one_in(2)) {
        for (struct version *v = input->versions; v != input->versions + VERSIONS; v++)
            v->buffer = new_buffer(usage, v->bytes, input->size);
        return;
    }
    const size_t stride = (input->size / ALIGNMENT + 1) * ALIGNMENT;
    uint8_t *all = scratch(stride * VERSIONS);
    for (uint32_t i = 0; i < VERSIONS; i++) memcpy(all + i * stride, input->versions[i].bytes, input->size);
    const pawl_buffer buffer = new_buffer(usage, all, stride * VERSIONS);
    for (uint32_t i = 0; i < VERSIONS; i++) {
        input->versions[i].buffer = buffer;
        input->versions[i].offset = i * stride;
    }
}

static void bind_version(pawl_pass pass, const struct input *input, const struct version *v) {
    if (input->kind == TEXTURE) {
        pawl_bind_texture(pass, input->slot, v->texture, input->separate ? (pawl_sampler){0} : v->sampler);
        if (input->separate) pawl_bind_sampler(pass, input->slot + 1, v->sampler);
    } else if (input->kind == VERTEX_BUFFER) {
        if (input->copied) pawl_set_vertices(pass, input->slot, v->bytes, input->size);
        else pawl_bind_vertices(pass, input->slot, v->buffer, v->offset);
    } else {
        if (input->copied) pawl_set_uniforms(pass, input->slot, v->bytes, input->size);
        else pawl_bind_buffer(pass, input->slot, v->buffer, v->offset, input->size);
    }
}

void bind_inputs(pawl_pass pass, const struct inputs *inputs, uint32_t step) {
    for (uint32_t i = 0; i < inputs->count; i++) {
        const struct input *input = &inputs->items[i];
        /* Each input goes through its versions in another order. */
        if (step == 0 || (input->period && step % input->period == 0))
            bind_version(pass, input, &input->versions[step * (1 + i % (VERSIONS - 1)) % VERSIONS]);
    }
}
