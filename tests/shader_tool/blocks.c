/* The GPU finds each member of a generated struct where C put it. */
#include "layouts.comp.h"
#include "support/support.h"

TEST(shader_reads_and_writes_generated_structs) {
    const layouts_comp_wide wide = {.scalar = 1,
                                    .three = {2, 3, 4},
                                    .packed_in = -5,
                                    .two = {6, 7},
                                    .scalars[2][0] = 8,
                                    .normal[2][1] = 9,
                                    .rows[1][0] = 10,
                                    .pairs[1][1][0] = 11,
                                    .grid[1][2] = {12, 13, 14},
                                    .sun.power = 15,
                                    .lamps[1].range = {16, 17},
                                    .lit = 1};
    static const layouts_comp_tight expected = {.scalar = 1,
                                                .three = {2, 3, 4},
                                                .packed_in = -5,
                                                .two = {6, 7},
                                                .scalars[2] = 8,
                                                .normal[2][1] = 9,
                                                .rows[2][1] = 10,
                                                .pairs[1][1][0] = 11,
                                                .grid[1][2] = {12, 13, 14},
                                                .sun.power = 15,
                                                .lamps[1].range = {16, 17},
                                                .lit = 1};
    static const struct {
        layouts_comp_light_list head;
        layouts_comp_light_list_lights lights[3];
    } expected_list = {.head.count = 3, .lights[1].range = {16, 17}};

    pawl_pipeline pipeline = make_compute(gpu, &layouts_comp);
    pawl_buffer tight = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected);
    pawl_buffer list = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, sizeof expected_list);
    pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, "move") {
        pawl_bind_pipeline(pass, pipeline);
        pawl_set_uniforms(pass, LAYOUTS_COMP_SLOT_WIDE, &wide, sizeof wide);
        pawl_bind_buffer(pass, LAYOUTS_COMP_SLOT_TIGHT, tight, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, LAYOUTS_COMP_SLOT_LIGHT_LIST, list, 0, PAWL_WHOLE);
        pawl_dispatch(pass, 1, 1, 1);
    }
    assert_submits(frame);
    assert_buffer(tight, &expected, sizeof expected);
    assert_buffer(list, &expected_list, sizeof expected_list);
}
