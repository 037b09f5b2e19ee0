/* Random inputs of a shader. Each is declared, read by the shader, and given several versions of its contents. */
#ifndef PAWL_TESTS_DIFFERENTIAL_INPUTS_H
#define PAWL_TESTS_DIFFERENTIAL_INPUTS_H

#include "source.h"

enum { VERSIONS = 7, VERTICES = 192, MAX_INPUTS = 8 };

enum input_kind { UNIFORM_BLOCK, PUSH_BLOCK, STORAGE_BLOCK, TEXTURE, VERTEX_BUFFER };

struct input {
    enum input_kind kind;
    uint32_t slot;
    uint32_t period; /* it changes after this many draws or dispatches; 0: never */
    bool merges;     /* draws are likely to merge though it changes between them */
    bool copied;     /* given by pawl_set_uniforms or pawl_set_vertices */
    bool separate;   /* its sampler has the next slot */
    size_t size;
    struct version {
        const void *bytes;
        pawl_buffer buffer;
        uint64_t offset;
        pawl_texture texture;
        pawl_sampler sampler;
    } versions[VERSIONS];
};

struct inputs {
    struct input items[MAX_INPUTS];
    uint32_t count;
};

/* A new input at a slot that no other stage has, and the qualifiers that name that slot. */
struct input *new_input(struct inputs *inputs, enum input_kind kind, pawl_glsl_stage stage);
const char *slot_qualifiers(uint32_t slot);
/* Puts the versions' bytes where the input will take them from: one buffer, a buffer each, or nowhere. */
void place_versions(struct input *input, pawl_buffer_usage usage);
/* Binds those that change at this draw or dispatch, which at 0 is all. */
void bind_inputs(pawl_pass pass, const struct inputs *inputs, uint32_t step);

/* Gives the pattern of the block's first member, a count from 1 to 4. */
const char *add_block(struct source *s, struct inputs *inputs, enum input_kind kind);
void add_texture(struct source *s, struct inputs *inputs);
/* The first attribute is `a0`, a vector of floats whose x and y differ for each vertex. */
void add_attributes(struct source *s, struct inputs *inputs, pawl_pipeline_desc *desc);

/* Has invocation `id` write exact values to its own struct in a storage block. Gives a bound on the struct's size. */
uint32_t add_output_block(struct source *s, uint32_t slot);

#endif
