/* Cases of a few dispatches of one kernel, each of which reads what the last one wrote. */
#include "inputs.h"

/* Past those of any input. */
enum { SLOT_WORDS = 2 * MAX_INPUTS, SLOT_NUMBERS, SLOT_ITEMS, SLOT_COUNTERS, SLOT_IMAGE };

static void add_counted_loops(struct source *s, const char *count) {
    for (uint32_t left = between(2, 3); left; left--)
        add_code(s, text("for (uint i = 0u; i < %s; i++) {\n%s\n}", count,
                         one_in(2) ? "hash = hash * 31u + $U + i;" : "total += $F * 0.25;"));
}

static void add_exchange(struct source *s, uint32_t invocations) {
    declare(s, text("shared uvec4 exchanged[%u];", invocations));
    add_code(s, "exchanged[gl_LocalInvocationIndex] = hash;\nbarrier();");
    add_input(s, SCALAR_UINT, 4, text("exchanged[$U.x %% %uu]", invocations));
}

/* Each counter has one operation, whose order does not matter. */
static void add_atomics(struct source *s) {
    declare(s, text("layout(binding = %d) buffer Counters { uint sum, bits, most; int least; };", SLOT_COUNTERS));
    add_code(s, "atomicAdd(sum, hash.x);\natomicXor(bits, hash.y);\natomicMax(most, hash.z);\n"
                "atomicMin(least, int(hash.w));");
}

static pawl_buffer new_output(size_t size) { return new_buffer(PAWL_BUFFER_STORAGE, NULL, size); }

void kernel_case(void) {
    const uint32_t width = 1u << below(6), height = between(1, 2), groups = between(1, 3);
    const uint32_t invocations = width * height * groups;
    struct inputs inputs = {0};
    struct source s = begin_source(PAWL_GLSL_COMPUTE);
    declare(&s, text("layout(local_size_x = %u, local_size_y = %u) in;", width, height));
    declare(&s, text("layout(binding = %d) buffer Words { uvec4 words[]; };", SLOT_WORDS));
    declare(&s, text("layout(binding = %d) writeonly buffer Numbers { vec4 numbers[]; };", SLOT_NUMBERS));
    declare(&s, text("layout(binding = %d, rgba8) writeonly uniform image2D picture;", SLOT_IMAGE));
    add_code(&s, text("uint id = gl_WorkGroupID.x * %uu + gl_LocalInvocationIndex;", width * height));
    add_input(&s, SCALAR_UINT, 3, "gl_GlobalInvocationID");
    add_input(&s, SCALAR_UINT, 4, "words[id]");
    const char *count = add_block(&s, &inputs, STORAGE_BLOCK);
    if (one_in(2)) add_block(&s, &inputs, UNIFORM_BLOCK);
    if (one_in(3)) add_block(&s, &inputs, PUSH_BLOCK);
    if (one_in(2)) add_texture(&s, &inputs);
    if (one_in(3)) add_exchange(&s, width * height);
    if (one_in(8)) {
        need(PAWL_FEATURE_INTEGER_DOT);
        add_input(&s, SCALAR_UINT, 1, "dotPacked4x8EXT($U.x, $U.y)");
    }
    if (one_in(2)) add_counted_loops(&s, count);
    add_computation(&s);
    add_atomics(&s);
    const uint32_t item_size = add_output_block(&s, SLOT_ITEMS);
    add_code(&s, "words[id] = hash;\nnumbers[id] = total;\n"
                 "imageStore(picture, ivec2(gl_GlobalInvocationID.xy), total * 0.5 + 0.5);");

    const pawl_pipeline pipeline = new_pipeline(&(pawl_pipeline_desc){.compute = finish_source(&s)});
    const pawl_buffer words = new_output(16 * invocations), numbers = new_output(16 * invocations);
    const pawl_buffer items = new_output(item_size * invocations), counters = new_output(16);
    const pawl_texture picture = new_texture((pawl_texture_desc){
        .format = PAWL_FORMAT_RGBA8_UNORM, .width = width * groups, .height = height, .usage = PAWL_TEXTURE_STORAGE});
    for (uint32_t i = 0; i < inputs.count; i++) inputs.items[i].period = below(2);

    const pawl_frame frame = pawl_frame_begin(trial->gpu);
    const pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, pipeline);
    pawl_bind_buffer(pass, SLOT_WORDS, words, 0, PAWL_WHOLE);
    pawl_bind_buffer(pass, SLOT_NUMBERS, numbers, 0, PAWL_WHOLE);
    pawl_bind_buffer(pass, SLOT_ITEMS, items, 0, PAWL_WHOLE);
    pawl_bind_buffer(pass, SLOT_COUNTERS, counters, 0, PAWL_WHOLE);
    pawl_bind_texture(pass, SLOT_IMAGE, picture, (pawl_sampler){0});
    for (uint32_t i = 0, dispatches = between(1, 4); i < dispatches; i++) {
        bind_inputs(pass, &inputs, i);
        pawl_dispatch(pass, groups, 1, 1);
    }
    pawl_pass_end(pass);
    pawl_frame_submit(frame, NULL);

    keep_buffer(words, PAWL_FORMAT_RGBA32_UINT, (struct result){.name = "words", .agreement = EXACT});
    keep_buffer(items, PAWL_FORMAT_R32_UINT, (struct result){.name = "items", .agreement = EXACT});
    keep_buffer(counters, PAWL_FORMAT_R32_UINT, (struct result){.name = "counters", .agreement = EXACT});
    keep_buffer(numbers, PAWL_FORMAT_RGBA32_FLOAT, (struct result){.name = "numbers", .agreement = CLOSE});
    keep_texels(pawl_whole(picture, 0), (struct result){.name = "picture", .agreement = CLOSE});
}
