/* What two stages share must be declared alike in both. */
#include "api/common.h"

#include "apart_frag.h"
#include "gap.frag.h"
#include "gap.vert.h"
#include "inner_frag.h"
#include "integers_frag.h"
#include "push_frag.h"
#include "rows_frag.h"
#include "shifted_frag.h"
#include "start_frag.h"
#include "storage_frag.h"
#include "stride_frag.h"
#include "stripped_frag.h"
#include "vector_frag.h"
#include "whole_frag.h"
#include "whole_vert.h"
#include "wrapped_frag.h"

static pawl_pipeline join(pawl_device gpu, const pawl_shader_desc *vertex, const pawl_shader_desc *fragment) {
    return new_pipeline(.vertex = make_shader(gpu, vertex), .fragment = make_shader(gpu, fragment),
                        .colors[0].format = RGBA8);
}

TEST(blocks_that_agree_where_they_overlap_are_one) {
    const pawl_shader_desc *fragments[] = {&whole_frag, &stripped_frag, &start_frag, &wrapped_frag, &apart_frag};
    for (size_t i = 0; i < LENGTH(fragments); i++) assert_made(join(gpu, &whole_vert, fragments[i]));
}

TEST(blocks_that_differ_are_refused_by_member) {
    static const struct {
        const pawl_shader_desc *fragment;
        const char *in_vertex, *in_fragment;
    } cases[] = {
        {&integers_frag, " vec4 \"tint\" at offset 64", "ivec4 \"tint\" at offset 64"},
        {&vector_frag, "mat4x4 \"model\"", "vec4 \"tint\" at offset 0"},
        {&rows_frag, "has mat4x4 \"model\"", "row_major mat4x4 \"model\""},
        {&shifted_frag, "vec4 \"tint\" at offset 64", "vec2 \"tint\" at offset 72"},
        {&inner_frag, "float \"range\" at offset 96", "uint \"range\" at offset 96"},
        {&push_frag, "float \"bias\"", "int \"bias\""},
        {&stride_frag, "\"weights\" at offset 0 with a stride of 4", "stride of 16"},
        {&storage_frag, "float[] \"weights\"", "uint \"count\" at offset 16"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_none(join(gpu, &whole_vert, cases[i].fragment), "pipeline.slot-clash");
        assert_mentions(cases[i].in_vertex, cases[i].in_fragment);
    }
}

TEST(component_that_no_output_has_is_refused) {
    assert_none(join(gpu, &gap_vert, &gap_frag), "pipeline.varying");
    assert_mentions("component 0", "\"low\"");
}
