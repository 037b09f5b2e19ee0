#include "core/pipeline/constants.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* For a finite value below 65520, which is where halves end. */
static uint64_t half_bits(double value) {
    int exponent = 0;
    (void)frexp(value, &exponent);
    exponent = value == 0 ? -13 : MAX(exponent, -13);
    /* The mantissa's leading 1 carries into the exponent, as does rounding up. */
    const uint64_t magnitude =
        ((uint64_t)(exponent + 13) << 10) + (uint64_t)nearbyint(ldexp(fabs(value), 11 - exponent));
    return magnitude | (signbit(value) ? 0x8000u : 0);
}

static bool constant_bits(const struct spirv_constant *constant, double value, uint64_t *bits) {
    if (!isfinite(value)) return false;
    if (constant->scalar != SPIRV_FLOAT) {
        const int width = constant->scalar == SPIRV_BOOL ? 1 : (int)constant->bits;
        const double low = constant->scalar == SPIRV_SINT ? -ldexp(1, width - 1) : 0;
        if (value != trunc(value) || value < low || value >= low + ldexp(1, width)) return false;
        *bits = (value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value) & UINT64_MAX >> (64 - width);
    } else if (constant->bits == 16) {
        if (fabs(value) >= 65520) return false;
        *bits = half_bits(value);
    } else if (constant->bits == 32) {
        if (fabs(value) > FLT_MAX) return false;
        const union {
            float value;
            uint32_t bits;
        } single = {(float)value};
        *bits = single.bits;
    } else {
        memcpy(bits, &value, sizeof value);
    }
    return true;
}

static const struct spirv_constant *find_constant(const struct shader *s, uint32_t id) {
    for (uint32_t i = 0; s && i < s->interface.constant_count; i++)
        if (s->interface.constants[i].id == id) return &s->interface.constants[i];
    return NULL;
}

static pawl_status check_constant_ids(const char *call, const struct pipeline *p, const pawl_pipeline_desc *desc) {
    for (uint32_t i = 0; i < desc->constant_count; i++) {
        const uint32_t id = desc->constants[i].id;
        bool known = false;
        for (size_t stage = 0; stage < COUNT(p->shaders); stage++)
            known |= find_constant(p->shaders[stage], id) != NULL;
        CHECK(call, NULL, known, PIPELINE_CONSTANT, "no shader of pipeline \"%s\" has the constant_id %" PRIu32 ".",
              label_of(p), id);
        for (uint32_t j = 0; j < i; j++)
            CHECK(call, NULL, desc->constants[j].id != id, PIPELINE_CONSTANT,
                  "pipeline \"%s\" lists the constant_id %" PRIu32 " twice.", label_of(p), id);
    }
    return PAWL_OK;
}

/* `values` has room for all the constants. */
static pawl_status specialize_stage(const char *call, const pawl_pipeline_desc *desc, struct shader **stage,
                                    struct spirv_value *values) {
    struct shader *original = *stage;
    size_t count = 0;
    for (uint32_t i = 0; i < desc->constant_count; i++) {
        const pawl_constant given = desc->constants[i];
        const struct spirv_constant *constant = find_constant(original, given.id);
        if (!constant) continue;
        values[count].id = given.id;
        CHECK(call, NULL, constant_bits(constant, given.value, &values[count++].bits), PIPELINE_CONSTANT,
              "constant %" PRIu32 " (\"%s\") of shader \"%s\" is %s and %" PRIu32 " bits wide, and cannot hold %.15g.",
              given.id, constant->name, label_of(original), scalar_names[constant->scalar], constant->bits,
              given.value);
    }
    if (count == 0) return PAWL_OK;
    *stage = NULL;
    const pawl_shader_desc same = {original->object.label, original->code.words,
                                   original->code.count * sizeof(uint32_t), original->interface.entry, original->wgsl};
    const pawl_status status = shader_create(call, original->object.device, &same, values, count, stage);
    object_release(original);
    return status;
}

pawl_status apply_constants(const char *call, struct pipeline *p, const pawl_pipeline_desc *desc) {
    const pawl_allocator *heap = &p->object.device->heap;
    if (desc->constant_count == 0) return PAWL_OK;
    CHECK(call, NULL, desc->constants, ARGUMENT_NULL,
          "`constants` of pipeline \"%s\" is NULL, but `constant_count` is %" PRIu32 ".", label_of(p),
          desc->constant_count);
    TRY(check_constant_ids(call, p, desc));
    p->info.desc.constants = mem_copy(heap, desc->constants, desc->constant_count * sizeof *desc->constants);
    struct spirv_value *values = p->info.desc.constants ? mem_alloc(heap, desc->constant_count, sizeof *values) : NULL;
    CHECK_MEMORY(call, NULL, values);
    pawl_status status = PAWL_OK;
    for (size_t stage = 0; stage < COUNT(p->shaders) && status == PAWL_OK; stage++)
        if (p->shaders[stage]) status = specialize_stage(call, desc, &p->shaders[stage], values);
    mem_free(heap, values);
    return status;
}
