/* What generated headers declare. The offsets are worked out from the rules of layout in the GLSL specification. */
#include "2d tint.frag.h"
#include "layouts.comp.h"
#include "names.vert.h"
#include "other_tint.h"
#include "sizes.comp.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MEMBER(type, name) (((type *)0)->name)
#define assert_member(type, name, offset, size) \
    (assert_int_equal(offsetof(type, name), offset), assert_int_equal(sizeof MEMBER(type, name), size))

size_t spirv_size_seen_from_cxx(void);

static void std140_pads_arrays_and_structs_to_16(void **state) {
    (void)state;
    assert_member(layouts_comp_wide, three, 16, 12);
    assert_member(layouts_comp_wide, packed_in, 28, 4);
    assert_member(layouts_comp_wide, scalars[2][0], 48 + 2 * 16, 4);
    assert_member(layouts_comp_wide, normal[2][1], 96 + 2 * 16 + 4, 4);
    assert_member(layouts_comp_wide, rows, 144, 3 * 16);
    assert_member(layouts_comp_wide, pairs[1][1][0], 192 + 32 + 16, 4);
    assert_member(layouts_comp_wide, grid[1][2][2], 256 + 48 + 32 + 8, 4);
    assert_member(layouts_comp_wide, sun.range, 352 + 16, 8);
    assert_member(layouts_comp_wide, lamps[1].power, 384 + 32 + 12, 4);
    assert_member(layouts_comp_wide, lit, 448, 4);
    assert_int_equal(sizeof(layouts_comp_wide), 452);
}

static void std430_packs_them(void **state) {
    (void)state;
    assert_member(layouts_comp_tight, scalars[2], 40 + 2 * 4, 4);
    assert_member(layouts_comp_tight, normal, 64, 3 * 16);
    assert_member(layouts_comp_tight, rows[2][1], 112 + 2 * 8 + 4, 4);
    assert_member(layouts_comp_tight, pairs[1][1][0], 136 + 16 + 8, 4);
    assert_member(layouts_comp_tight, grid, 176, 6 * 16);
    assert_member(layouts_comp_tight, lamps, 304, 2 * 32);
    assert_member(layouts_comp_tight, lit, 368, 4);
}

static void equal_structs_are_one_type(void **state) {
    (void)state;
    assert_true(_Generic(MEMBER(layouts_comp_wide, sun), layouts_comp_light: true, default: false));
    assert_true(_Generic(MEMBER(layouts_comp_tight, lamps[0]), layouts_comp_light: true, default: false));
}

static void runtime_array_gives_an_element_and_an_offset(void **state) {
    (void)state;
    assert_int_equal(LAYOUTS_COMP_LIGHT_LIST_LIGHTS_OFFSET, 16);
    assert_int_equal(sizeof(layouts_comp_light_list), 16);
    assert_int_equal(sizeof(layouts_comp_light_list_lights), 32);
    assert_int_equal(SIZES_COMP_POINTS_AT_OFFSET, 0);
    assert_int_equal(sizeof(sizes_comp_points_at), 16);
}

static void members_have_their_widths(void **state) {
    (void)state;
    assert_member(sizes_comp_mixed, half_float, 0, 2);
    assert_member(sizes_comp_mixed, shorts, 8, 6);
    assert_member(sizes_comp_mixed, doubles, 32, 24);
    assert_member(sizes_comp_mixed, big, 56, 8);
    assert_member(sizes_comp_mixed, placed, 256, 4);
    assert_member(sizes_comp_mixed, taps, 260, 5 * 4);
    assert_true(_Generic(MEMBER(sizes_comp_mixed, small_int), int16_t: true, default: false));
    assert_true(_Generic(MEMBER(sizes_comp_mixed, precise_float), double: true, default: false));
}

static void uniform_struct_has_a_size_that_set_uniforms_takes(void **state) {
    (void)state;
    assert_int_equal(sizeof(sizes_comp_uneven), 32); /* the block has 20 bytes, which C alone would make 24 */
    assert_int_equal(sizeof(sizes_comp_unread), 4);
    assert_member(sizes_comp_cut_short, last, 64, 36); /* as bytes: the C struct has the array's stride, 64 */
    assert_int_equal(sizeof(sizes_comp_cut_short), 112);
}

static void constants_give_slots_inputs_and_sizes(void **state) {
    (void)state;
    assert_int_equal(LAYOUTS_COMP_SLOT_TIGHT, 1);
    assert_int_equal(LAYOUTS_COMP_SLOT_LIGHT_LIST, PAWL_SLOT(2, 3));
    assert_int_equal(SIZES_COMP_SLOT_UNREAD, PAWL_SLOT_PUSH);
    assert_int_equal(SIZES_COMP_CONSTANT_TAP_COUNT, 7);
    assert_int_equal(SIZES_COMP_WORKGROUP_X * 100 + SIZES_COMP_WORKGROUP_Y * 10 + SIZES_COMP_WORKGROUP_Z, 841);
    assert_int_equal(NAMES_VERT_SLOT_UNUSED_RGB_IMAGE, 2);
    assert_int_equal(NAMES_VERT_INPUT_UNREAD, 1);
    assert_int_equal(NAMES_VERT_INPUT_MODEL, 2);
}

static void taken_names_move_aside(void **state) {
    (void)state;
    assert_int_equal(NAMES_VERT_INPUT_WORLD_POSITION, 0);
    assert_int_equal(NAMES_VERT_INPUT_WORLD_POSITION_2, 6);
    assert_int_equal(NAMES_VERT_SLOT_HEIGHT_MAP_2, 1);
    assert_member(names_vert_spirv_2, register_2, 0, 4);
    assert_member(names_vert_spirv_2, register_, 4, 4);
    assert_member(names_vert_spirv_2, new_, 8, 4);
    assert_member(names_vert_spirv_2, UINT32_MAX_, 64, 4);
    assert_member(names_vert_spirv_2, PAWL_WHOLE_, 68, 4);
    assert_member(names_vert_spirv_2, NULL_, 16, 4);
    assert_member(names_vert_spirv_2, Bool, 28, 4);
    assert_member(names_vert_spirv_2, _pad36, 32, 4);
}

static void variants_have_their_own_names_and_macros(void **state) {
    (void)state;
    assert_string_equal(shader_2d_tint_frag.label, "2d tint.frag");
    assert_int_equal(SHADER_2D_TINT_FRAG_SLOT_TINT, 4);
    assert_int_equal(OTHER_TINT_SLOT_TINT, 9);
    assert_true(other_tint.spirv_size < shader_2d_tint_frag.spirv_size); /* it is stripped */
}

static void header_serves_two_languages_in_one_program(void **state) {
    (void)state;
    assert_int_equal(spirv_size_seen_from_cxx(), layouts_comp.spirv_size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(std140_pads_arrays_and_structs_to_16),
        cmocka_unit_test(std430_packs_them),
        cmocka_unit_test(equal_structs_are_one_type),
        cmocka_unit_test(runtime_array_gives_an_element_and_an_offset),
        cmocka_unit_test(members_have_their_widths),
        cmocka_unit_test(uniform_struct_has_a_size_that_set_uniforms_takes),
        cmocka_unit_test(constants_give_slots_inputs_and_sizes),
        cmocka_unit_test(taken_names_move_aside),
        cmocka_unit_test(variants_have_their_own_names_and_macros),
        cmocka_unit_test(header_serves_two_languages_in_one_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
