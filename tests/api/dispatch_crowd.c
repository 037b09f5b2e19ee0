/* More descriptor sets than a process has memory mappings, of which lavapipe takes one for each. */
#include "common.h"

#include "add.comp.h"

enum { CROWD = 70000 };

/* No two dispatches bind the same range, so that no descriptor set serves twice. */
TEST(a_crowd_of_dispatches_runs_in_many_passes_of_two_frames) {
    enum { FRAMES = 2, PASSES = 50, DISPATCHES = CROWD / FRAMES / PASSES };
    const pawl_pipeline adder = make_compute(gpu, &add_comp);
    const pawl_buffer sum = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof(uint32_t[CROWD]));
    for (uint32_t term = 1; term <= CROWD;) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        for (int passes = 0; passes < PASSES; passes++) {
            const pawl_pass pass = pawl_compute_begin(frame, NULL);
            pawl_bind_pipeline(pass, adder);
            for (int i = 0; i < DISPATCHES; i++, term++) {
                pawl_set_uniforms(pass, 0, &term, sizeof term);
                pawl_bind_buffer(pass, 1, sum, 0, term * sizeof term);
                pawl_dispatch(pass, 1, 1, 1);
            }
            pawl_pass_end(pass);
        }
        assert_submits(frame);
    }
    assert_int_equal(read_word(sum, 0), (uint64_t)CROWD * (CROWD + 1) / 2);
}
