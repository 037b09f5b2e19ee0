#include "source.h"

#include <string.h>

enum { EXPRESSION_DEPTH = 2, STATEMENT_DEPTH = 2 };

static const char preamble[] = "#version 460\n"
                               "#extension GL_EXT_scalar_block_layout : enable\n"
                               "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
                               "#extension GL_EXT_integer_dot_product : enable\n"
                               "uvec4 scramble(uvec4 u) {\n"
                               "    u = (u ^ u >> 15u) * 0x2c1b3c6du;\n"
                               "    return u + (u.yzwx >> 13u) + (u.zwxy >> 7u) + (u.wxyz >> 17u);\n"
                               "}\n"
                               "vec4 to_float(uvec4 u) { return vec4(u & 255u) / 128.0 - 1.0; }\n"
                               "vec4 zigzag(vec4 f) { return abs(fract(f * 0.25) * 4.0 - 2.0) - 1.0; }\n"
                               "vec4 either(vec4 a, vec4 b, inout uvec4 u) {\n"
                               "    u = u.wxyz + 1u;\n"
                               "    if ((u.x & 4u) == 0u) return a;\n"
                               "    return b;\n"
                               "}\n";

/* The text before and after one operand. */
static const char *const functions[][2] = {
    {"-(", ")"},
    {"sin(", ")"},
    {"cos(", " + 1.0)"},
    {"(pow(vec4(1.3), ", ") - 0.5)"},
    {"(pow(", " + 2.0, vec4(0.7)) - 1.5)"},
    {"(exp2(", ") - 1.0)"},
    {"(exp(", ") * 0.35)"},
    {"(log2(", " + 2.0) - 0.7)"},
    {"(sqrt(", " + 2.0) - 1.0)"},
    {"inversesqrt(", " + 2.1)"},
    {"(1.0 / (", " + 2.3))"},
    {"atan(", ")"},
    {"tanh(", ")"},
    {"asin(", " * 0.7)"},
    {"normalize(", " + vec4(0, 0, 0, 2))"},
    {"(", " * 0.77 + 0.21)"},
};

static const char *const float_expressions[] = {
    "(($f + $f) * 0.5)",
    "(($f - $f) * 0.5)",
    "($f * $f)",
    "($f / ($f + 2.5))",
    "(fma($f, $f, $f) * 0.5)",
    "($f * $k * 0.6 + $f * 0.4)",
    "mix($f, $f, abs($f))",
    "min($f, $f)",
    "max($f, $f)",
    "clamp($f * 1.5, -1.0, 1.0)",
    "smoothstep(-1.0, 1.0, $f)",
    "$f.$w",
    "vec4(dot($f, $f) * 0.25)",
    "vec4(cross($f.xyz, $f.xyz) * 0.5, length($f) * 0.5)",
    "(mat4($f, $F, $k, $F) * $f * 0.25)",
    "($f * outerProduct($F, $f) * 0.25)",
    "($c ? $f : $f)",
    "mix($f, $f, lessThan($u, $u))",
    "to_float($u)",
    "unpackSnorm4x8($u.x)",
    "(mod(to_float($u) * 8.0, 2.0) - 1.0)",
    "floats[$u.x % 5u]",
    "vec4($F[$u.x & 3u])",
};

static const char *const integer_expressions[] = {
    "($u + $u)",
    "($u - $u)",
    "($u * ($u | 1u))",
    "($u ^ $u)",
    "(~$u & $u | $n)",
    "($u << ($u & 7u))",
    "($u >> ($u & 31u))",
    "($u / ($u >> 20u | 1u))",
    "($u % ($u | 1u))",
    "min($u, $u)",
    "$u.$w",
    "uvec4(ivec4($u) >> 5)",
    "uvec4(ivec4($u) / (ivec4($u & 255u) + 1))",
    "uvec4(ivec4($u >> 1u) % (ivec4($u & 255u) + 1))",
    "uvec4(max(ivec4($u), ivec4($u)))",
    "uvec4(abs(ivec4($u) >> 1) * sign(ivec4($u)))",
    "uvec4(bitCount($u) + findMSB($u) + findLSB($u))",
    "bitfieldReverse($u)",
    "uvec4(bitfieldExtract(ivec4($u), 3, 11))",
    "bitfieldInsert($u, $u, 9, 14)",
    "uvec4(ivec4(floor(to_float($u) * 8.0) + roundEven(to_float($u) * 32.0) * trunc(to_float($u) * 4.0)))",
    "uvec4(packHalf2x16(to_float($u).xy))",
    "($c ? $u : $u)",
    "integers[$u.x % 3u]",
};

static const char *const conditions[] = {
    "(($u.x & 16u) == 0u)",
    "($u.y < $u.z)",
    "(int($u.w) >= int($U.x))",
    "any(greaterThan($u.xy, $U.zw))",
    "(($U.x & 2u) != 0u && $u.y > $U.x)",
    "(($U.z & 8u) != 0u || all(lessThan($u.xy, $U.yx)))",
};

static const char *const assignments[] = {
    "$F = $f;",  "$F.zx = $f.xy;",          "$F[$u.x & 3u] = $f.y;",      "$U += $u;",
    "$U ^= $u;", "floats[$u.x % 5u] = $f;", "integers[$u.y % 3u] += $u;", "$F = either($F, $k, $U);",
};

/* These have a second result. */
static const char *const paired_operations[] = {
    "{ uvec4 carry; $U = uaddCarry($u, $u, carry); $U += carry; }",
    "{ uvec4 borrow; $U = usubBorrow($u, $u, borrow); $U += borrow; }",
    "umulExtended($u, $u, u0, integers[1]);",
    "{ ivec4 high, low; imulExtended(ivec4($u), ivec4($u), high, low); $U += uvec4(high ^ low); }",
    "{ ivec4 exponent; $F = frexp(to_float($u), exponent); $U += uvec4(exponent); }",
    "{ vec4 whole; $F = modf(to_float($u) * 4.0, whole); $U += uvec4(ivec4(whole)); }",
};

static const char *const compound_statements[] = {
    "if ($c) {$S\n}",
    "if ($c) {$S\n} else {$S\n}",
    "for (uint $i = 0u; $i < $b; $i++) {$S\n$U += $i;\n}",
    "for (uint $i = 0u; $i < $b; $i++) {\nif ($c) continue;$S\nif ($c) break;\nintegers[$i % 3u] ^= $u;\n}",
    "{\nuint $i = 0u;\ndo {$S\n} while (++$i < $b);\n}",
    "switch ($u.x & 3u) {\ncase 0u:$S\nbreak;\ncase 2u:$S\ndefault:$S\n}",
};

enum scalar scalar_of(enum encoding encoding) {
    return encoding == UINT ? SCALAR_UINT : encoding == SINT ? SCALAR_INT : SCALAR_FLOAT;
}

const char *type_name(enum scalar scalar, uint32_t components) {
    static const char *const scalars[] = {"float", "uint", "int"}, *const vectors[] = {"vec", "uvec", "ivec"};
    return components == 1 ? scalars[scalar] : text("%s%u", vectors[scalar], components);
}

const char *first_components(uint32_t count) { return text("%.*s", (int)count, "xyzw"); }

/* ---- Patterns ---- */

struct depth {
    uint32_t expression, statement;
};

static const char *expand(const struct source *s, const char *pattern, struct depth depth);

static const char *any_of(const struct patterns *patterns) { return patterns->items[below(patterns->count)]; }

static const char *apply_function(const char *operand) {
    const char *const *function = PICK(functions);
    return text("%s%s%s", function[0], operand, function[1]);
}

static const char *constant(bool is_float) {
    const char *list = "";
    for (int i = 0; i < 4; i++) {
        const char *number = is_float ? text("%.3f", 2.0 * fraction() - 1) : text("%uu", random_word());
        list = text("%s, %s", list, number);
    }
    return text("%s(%s)", is_float ? "vec4" : "uvec4", list + 2);
}

static const char *expression(const struct source *s, bool is_float, struct depth depth) {
    const char *pattern;
    if (depth.expression++ >= EXPRESSION_DEPTH || one_in(4)) pattern = any_of(is_float ? &s->floats : &s->integers);
    else if (!is_float) pattern = PICK(integer_expressions);
    else pattern = one_in(3) ? text("(%s)", apply_function("$f")) : PICK(float_expressions);
    return expand(s, pattern, depth);
}

static const char *statement(const struct source *s, struct depth depth) {
    const bool is_simple = depth.statement++ >= STATEMENT_DEPTH || one_in(2);
    const char *pattern = !is_simple   ? PICK(compound_statements)
                          : one_in(10) ? PICK(paired_operations)
                                       : PICK(assignments);
    return text("\n%s", expand(s, pattern, depth));
}

static const char *replacement(const struct source *s, char letter, struct depth depth) {
    static const char *const swizzles[] = {"yzwx", "wzyx", "xxzz", "wwww", "zwxy"};
    switch (letter) {
    case 'f': return expression(s, true, depth);
    case 'u': return expression(s, false, depth);
    case 'F': return text("f%u", below(3));
    case 'U': return text("u%u", below(3));
    case 'k': return constant(true);
    case 'n': return constant(false);
    case 'w': return PICK(swizzles);
    case 'b': return expand(s, any_of(&s->bounds), depth);
    case 'i': return text("i%u", depth.statement);
    case 'c': return expand(s, PICK(conditions), (struct depth){depth.expression + 1, depth.statement});
    default: return statement(s, depth);
    }
}

static const char *expand(const struct source *s, const char *pattern, struct depth depth) {
    const char *done = "";
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2)
        done = text("%s%.*s%s", done, (int)(mark - pattern), pattern, replacement(s, mark[1], depth));
    return text("%s%s", done, pattern);
}

/* ---- Shaders ---- */

const char *new_name(struct source *s, const char *stem) { return text("%s%u", stem, s->names++); }

void add_pattern(struct patterns *patterns, const char *pattern) {
    if (patterns->count < COUNT(patterns->items)) patterns->items[patterns->count++] = pattern;
}

void declare(struct source *s, const char *line) { s->declarations = text("%s%s\n", s->declarations, line); }

void add_code(struct source *s, const char *pattern) {
    s->body = text("%s%s\n", s->body, expand(s, pattern, (struct depth){0}));
}

struct source begin_source(pawl_glsl_stage stage) {
    struct source s = {.stage = stage,
                       .declarations = preamble,
                       .body = "",
                       .floats = {{"$F", "$F", "$F", "$k"}, 4},
                       .integers = {{"$U", "$U", "$U", "$n"}, 4},
                       .bounds = {{"3u", "($U.x & 3u)"}, 2}};
    add_code(&s, "vec4 total = vec4(0), f0 = $k, f1 = $k, f2 = $k;\n"
                 "uvec4 hash = uvec4(0), u0 = $n, u1 = $n, u2 = $n;");
    return s;
}

void add_input(struct source *s, enum scalar scalar, uint32_t components, const char *pattern) {
    static const char *const widened[] = {"xxxx", "xyyx", "xyzy", "xyzw"};
    if (scalar == SCALAR_FLOAT) {
        pattern = text("%s.%s", pattern, widened[components - 1]);
        add_pattern(&s->floats, pattern);
        add_code(s, text("total += $F = %s;", one_in(3) ? pattern : apply_function(pattern)));
    } else {
        pattern = text("uvec4(%s.%s)", pattern, widened[components - 1]);
        add_pattern(&s->integers, pattern);
        add_code(s, text("hash = scramble(hash + %s);\n$U = hash;", pattern));
    }
}

void add_computation(struct source *s) {
    add_code(s, "vec4 floats[5] = vec4[](f0, f1, f2, -f0, f1.wzyx);\n"
                "uvec4 integers[3] = uvec4[](u0, u1, u2);");
    for (uint32_t left = between(1, 3); left; left--) add_code(s, "$S");
    add_code(s, "hash = scramble(hash + u0 + 3u * u1 + 5u * u2 + integers[hash.x % 3u]);\n"
                "total = zigzag(total + (f0 + f1.yzwx + f2.zwxy + floats[hash.y % 5u]) * 0.5 + to_float(hash));");
}

pawl_shader finish_source(struct source *s) {
    const bool optimized = one_in(2);
    const char *source =
        text("%s// %s\nvoid main() {\n%s}\n", s->declarations, optimized ? "Optimised." : "Not optimised.", s->body);
    return new_shader(s->stage, source, optimized);
}
