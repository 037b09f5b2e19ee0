/* A dispatch may read through one slot what it writes through another. */
#include "api/common.h"

#include "add.comp.h"
#include "add_restricted.h"

enum { WORDS = 1024, BYTES = 4 * WORDS };

static pawl_status add(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint64_t size, uint32_t amount) {
    pawl_bind_buffer(pass, 0, buffer, offset, size);
    pawl_bind_buffer(pass, 1, buffer, offset, size);
    pawl_set_uniforms(pass, 2, &amount, sizeof amount);
    return pawl_dispatch(pass, WORDS / 32, 1, 1);
}

TEST(dispatch_works_in_place) {
    const uint32_t *before = random_bytes(1, BYTES);
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, before, BYTES);
    const pawl_pipeline adder = make_compute(gpu, &add_comp);
    IN_COMPUTE(pawl_bind_pipeline(pass, adder), add(pass, buffer, 0, BYTES, 1), add(pass, buffer, 0, BYTES, 10),
               add(pass, buffer, BYTES / 2, BYTES / 2, 100));
    uint32_t after[WORDS];
    for (size_t i = 0; i < WORDS; i++) after[i] = i < WORDS / 2 ? before[i] + 11 : before[i ^ 1] + 111;
    assert_buffer(buffer, after, BYTES);
}

TEST(restrict_rules_out_working_in_place) {
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, BYTES);
    const pawl_pipeline adder = make_compute(gpu, &add_restricted);
    REFUSED_IN_COMPUTE("pass.conflict", pawl_bind_pipeline(pass, adder), add(pass, buffer, 0, BYTES, 1));
}

TEST(written_range_is_not_uniforms_too) {
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE | PAWL_BUFFER_UNIFORM, NULL, BYTES);
    const pawl_pipeline adder = make_compute(gpu, &add_comp);
    REFUSED_IN_COMPUTE("pass.conflict", pawl_bind_pipeline(pass, adder), add(pass, buffer, 0, BYTES, 1),
                       pawl_bind_buffer(pass, 2, buffer, 0, 16), pawl_dispatch(pass, 1, 1, 1));
}
