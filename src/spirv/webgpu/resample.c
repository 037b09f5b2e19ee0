#include "spirv/webgpu/resample.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <string.h>

static uint32_t number(struct module *m, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return edit_constant(m, edit_float_type(m), bits);
}

/* The result has the type of `a`. */
static uint32_t unary(struct module *m, SpvOp op, uint32_t a) { return emit(m, op, module_def(m, a)->type, WORDS(a)); }

static uint32_t times(struct module *m, uint32_t a, uint32_t scalar) {
    return emit_binary(m, module_type_of(m, a)->op == SpvOpTypeVector ? SpvOpVectorTimesScalar : SpvOpFMul, a, scalar);
}

static uint32_t pair(struct module *m, uint32_t x, uint32_t y) {
    return emit(m, SpvOpCompositeConstruct, edit_vector_type(m, edit_float_type(m), 2), WORDS(x, y));
}

static uint32_t dot(struct module *m, uint32_t a, uint32_t b) {
    return emit(m, SpvOpDot, edit_float_type(m), WORDS(a, b));
}

static uint32_t magnitude(struct module *m, uint32_t a) {
    return emit_glsl(m, GLSLstd450FAbs, edit_float_type(m), WORDS(a));
}

static uint32_t determinant(struct module *m, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t ad = times(m, a, d);
    return emit_binary(m, SpvOpFSub, ad, times(m, b, c));
}

/* Any values serve that do not lie on one line, so a vertex near the eye's plane can be kept finite. */
uint32_t emit_probe(struct module *m, uint32_t position) {
    const uint32_t x = emit_extract(m, position, 0), y = emit_extract(m, position, 1), w = emit_extract(m, position, 3);
    const uint32_t across = magnitude(m, x), reach = emit_binary(m, SpvOpFAdd, across, magnitude(m, y));
    const uint32_t least = emit_binary(m, SpvOpFAdd, times(m, reach, number(m, 1e-3f)), number(m, 1e-30f));
    const uint32_t is_near = emit(m, SpvOpFOrdLessThan, edit_bool_type(m), WORDS(magnitude(m, w), least));
    const uint32_t divisor = emit(m, SpvOpSelect, edit_float_type(m), WORDS(is_near, least, w));
    const uint32_t scale = emit_binary(m, SpvOpFDiv, number(m, 1), divisor);
    return times(m, pair(m, x, y), scale);
}

/* By damped least squares, since a probe changes in only one direction on a line, and not at all on a point. */
static uint32_t measure_offset(struct module *m, uint32_t from, uint32_t to) {
    const uint32_t x = unary(m, SpvOpDPdxFine, from), y = unary(m, SpvOpDPdyFine, from);
    const uint32_t step = emit_binary(m, SpvOpFSub, to, from), xs = dot(m, x, step), ys = dot(m, y, step);
    const uint32_t x2 = dot(m, x, x), y2 = dot(m, y, y), xy = dot(m, x, y);
    const uint32_t least = times(m, emit_binary(m, SpvOpFAdd, x2, y2), number(m, 1e-6f));
    const uint32_t damping = emit_binary(m, SpvOpFAdd, least, number(m, 1e-16f));
    const uint32_t xx = emit_binary(m, SpvOpFAdd, x2, damping), yy = emit_binary(m, SpvOpFAdd, y2, damping);
    const uint32_t right = determinant(m, xs, xy, ys, yy), down = determinant(m, xx, xs, xy, ys);
    const uint32_t scale = emit_binary(m, SpvOpFDiv, number(m, 1), determinant(m, xx, xy, xy, yy));
    return times(m, pair(m, right, down), scale);
}

/* In pixels from the centre, of one of four rows or columns of samples. */
static uint32_t sample_line(struct module *m, uint32_t index) {
    const uint32_t line = emit(m, SpvOpConvertUToF, edit_float_type(m), WORDS(index));
    const uint32_t distance = times(m, line, number(m, 0.25f));
    return emit_binary(m, SpvOpFSub, distance, number(m, 0.375f));
}

/* To the first sample that is covered, unless all or none are. WebGPU has four, each in the row of its number. */
static uint32_t covered_offset(struct module *m) {
    enum { ALL_SAMPLES = 0xf, COLUMNS = 1 | 3 << 2 | 0 << 4 | 2 << 6 };
    const uint32_t mask = emit_builtin(m, SpvBuiltInSampleMask), three = edit_uint(m, 3);
    const uint32_t first = emit_glsl(m, GLSLstd450FindILsb, edit_uint_type(m), WORDS(mask));
    const uint32_t row = emit_binary(m, SpvOpBitwiseAnd, first, three), shift = emit_binary(m, SpvOpIAdd, row, row);
    const uint32_t columns = emit_binary(m, SpvOpShiftRightLogical, edit_uint(m, COLUMNS), shift);
    const uint32_t right = sample_line(m, emit_binary(m, SpvOpBitwiseAnd, columns, three)), down = sample_line(m, row);
    const uint32_t rest = emit_binary(m, SpvOpUMod, mask, edit_uint(m, ALL_SAMPLES));
    const uint32_t stays = emit(m, SpvOpIEqual, edit_bool_type(m), WORDS(rest, edit_uint(m, 0)));
    const uint32_t zero = number(m, 0), one = number(m, 1);
    const uint32_t scale = emit(m, SpvOpSelect, edit_float_type(m), WORDS(stays, zero, one));
    return times(m, pair(m, right, down), scale);
}

/* Mesa's clipper makes the probes NaN where a vertex has a w of 0. */
uint32_t emit_probe_offset(struct module *m, uint32_t from, uint32_t to) {
    const uint32_t measured = measure_offset(m, from, to), covered = covered_offset(m),
                   square = dot(m, measured, measured);
    const uint32_t is_sound = emit(m, SpvOpFOrdLessThan, edit_bool_type(m), WORDS(square, number(m, 2)));
    const uint32_t both =
        emit(m, SpvOpCompositeConstruct, edit_vector_type(m, edit_bool_type(m), 2), WORDS(is_sound, is_sound));
    return emit(m, SpvOpSelect, module_def(m, measured)->type, WORDS(both, measured, covered));
}

/* How much a value that is linear on the screen changes over the offset. */
static uint32_t change(struct module *m, uint32_t value, uint32_t offset) {
    const uint32_t right = emit_extract(m, offset, 0), down = emit_extract(m, offset, 1);
    const uint32_t across = times(m, unary(m, SpvOpDPdxFine, value), right);
    return emit_binary(m, SpvOpFAdd, across, times(m, unary(m, SpvOpDPdyFine, value), down));
}

/* The value over w is linear on the screen, and so is FragCoord's 1 over w. No offset changes no bit. */
uint32_t emit_resampled(struct module *m, uint32_t value, uint32_t offset) {
    const uint32_t coordinate =
        emit_builtin_pointer(m, SpvStorageClassInput, SpvBuiltInFragCoord, edit_vector_type(m, edit_float_type(m), 4));
    const uint32_t weight = emit_extract(m, emit_load(m, coordinate), 3), more_weight = change(m, weight, offset);
    const uint32_t more = change(m, times(m, value, weight), offset);
    const uint32_t excess = emit_binary(m, SpvOpFSub, more, times(m, value, more_weight));
    const uint32_t scale = emit_binary(m, SpvOpFDiv, number(m, 1), emit_binary(m, SpvOpFAdd, weight, more_weight));
    return emit_binary(m, SpvOpFAdd, value, times(m, excess, scale));
}
