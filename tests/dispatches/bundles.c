/* Bundles of dispatches. */
#include "api/common.h"

#include "add.comp.h"

enum { WORDS = 32, BYTES = 4 * WORDS };

static pawl_status bind_adder(pawl_pass pass, pawl_pipeline adder, pawl_buffer from, pawl_buffer to, uint32_t amount) {
    pawl_bind_pipeline(pass, adder);
    pawl_bind_buffer(pass, 0, from, 0, BYTES);
    pawl_bind_buffer(pass, 1, to, 0, BYTES);
    return pawl_set_uniforms(pass, 2, &amount, sizeof amount);
}

TEST(bundle_of_dispatches_runs_in_order_among_the_others) {
    const pawl_buffer a = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, BYTES);
    const pawl_buffer b = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, BYTES);
    const pawl_buffer between = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, BYTES);
    const pawl_buffer groups = make_buffer(gpu, PAWL_BUFFER_INDIRECT, (uint32_t[]){1, 1, 1}, 12);
    const pawl_pipeline adder = make_compute(gpu, &add_comp);
    const pawl_pass recording = begin_bundle(.compute = true);
    bind_adder(recording, adder, b, between, 10);
    pawl_dispatch(recording, 1, 1, 1);
    bind_adder(recording, adder, between, a, 100);
    pawl_dispatch_indirect(recording, groups, 0);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    pawl_buffer_destroy(between);
    pawl_buffer_destroy(groups);
    for (uint32_t round = 1; round <= 3; round++) {
        IN_COMPUTE(bind_adder(pass, adder, a, b, 1), pawl_dispatch(pass, 1, 1, 1), pawl_dispatch_bundle(pass, bundle),
                   pawl_bind_pipeline(pass, adder), pawl_dispatch(pass, 1, 1, 1), pawl_dispatch_bundle(pass, bundle));
        uint32_t sums[WORDS];
        for (size_t i = 0; i < WORDS; i++) sums[i] = 222 * round;
        assert_buffer(a, sums, BYTES);
    }
}

TEST(bundle_runs_only_in_its_kind_of_pass) {
    const pawl_bundle dispatches = pawl_bundle_end(begin_bundle(.compute = true));
    const pawl_bundle draws = pawl_bundle_end(begin_bundle(.layout.colors[0] = RGBA8));
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline adder = make_compute(gpu, &add_comp);
    REFUSED_IN_COMPUTE("pass.kind", pawl_dispatch_bundle(pass, draws));
    REFUSED_IN_RENDER(target, "pass.kind", pawl_draw_bundle(pass, dispatches));
    REFUSED_IN_RENDER(target, "pass.kind", pawl_dispatch_bundle(pass, dispatches));
    REFUSED_IN_COMPUTE("bind.no-pipeline", pawl_bind_pipeline(pass, adder), pawl_dispatch_bundle(pass, dispatches),
                       pawl_dispatch(pass, 1, 1, 1));
    pawl_pass recording = begin_bundle(.compute = true);
    assert_refused(pawl_dispatch_bundle(recording, dispatches), "pass.kind");
    assert_int_equal(pawl_bundle_end(recording).id, 0);
    recording = begin_bundle(.compute = true);
    assert_refused(pawl_draw(recording, 3, 1, 0, 0), "pass.kind");
    assert_int_equal(pawl_bundle_end(recording).id, 0);
}
