#include "core/resource/sampler.h"

#include "core/base/lookup.h"
#include "core/base/spoil.h"
#include "core/timeline/loss.h"

enum { MAX_ANISOTROPY = 16, MAX_BIAS = 16 };
#define NO_LEVEL_BOUND 32.0f

/* Every choice but those of levels, in one number. */
static uint32_t sampler_key(const pawl_sampler_desc *desc) {
    const uint32_t choices[] = {desc->min,    desc->mag,    desc->mip,     desc->wrap_u,
                                desc->wrap_v, desc->wrap_w, desc->compare, desc->border};
    uint32_t key = desc->anisotropy;
    for (size_t i = 0; i < COUNT(choices); i++) key = key * (PAWL_COMPARE_ALWAYS + 1) + choices[i];
    return key;
}

static uint64_t sampler_hash(const pawl_sampler_desc *desc) {
    return hash_bytes(sampler_key(desc), (float[]){desc->min_level, desc->max_level, desc->level_bias},
                      3 * sizeof(float));
}

static struct sampler *find_equal(struct device *d, const pawl_sampler_desc *desc) {
    const uint64_t hash = sampler_hash(desc);
    MAP_MATCHES(entry, &d->distinct_samplers, hash) {
        struct sampler *s = entry->pointer;
        /* One that nothing holds is already on its way out. */
        if (s->object.holds && sampler_key(&s->desc) == sampler_key(desc) && s->desc.min_level == desc->min_level &&
            s->desc.max_level == desc->max_level && s->desc.level_bias == desc->level_bias)
            return s;
    }
    return NULL;
}

static void finish_sampler(struct object *object) {
    struct sampler *s = (struct sampler *)object;
    struct device *d = object->device;
    object_release(s->original);
    if (s->original || !s->native) return;
    map_remove(&d->distinct_samplers, sampler_hash(&s->desc), s);
    d->backend->sampler_destroy(d->native, s->native);
}

const struct object_class sampler_class = {.size = sizeof(struct sampler), .finish = finish_sampler};

static pawl_status create_sampler(const char *call, struct frame *f, struct device *d, const pawl_sampler_desc *desc,
                                  struct sampler **out) {
    TRY(object_create(call, f, d, TYPE_SAMPLER, desc->label, out));
    struct sampler *s = *out;
    CHECK(call, f, !desc->compare || !d->caps.lacks_comparison, DRIVER_UNSUPPORTED,
          "sampler \"%s\" compares, which this driver cannot do.", label_of(s));
    s->desc = *desc;
    s->desc.label = s->object.label;
    /* WebGPU has anisotropy only with linear filters, and Vulkan leaves the mixture to the driver. */
    const bool linear =
        desc->min == PAWL_FILTER_LINEAR && desc->mag == PAWL_FILTER_LINEAR && desc->mip == PAWL_FILTER_LINEAR;
    s->desc.anisotropy = linear ? MAX(desc->anisotropy, 1) : 1;
    s->desc.min_level = MIN(plain_zero(desc->min_level), NO_LEVEL_BOUND);
    s->desc.max_level = desc->max_level == 0 ? NO_LEVEL_BOUND : MIN(plain_zero(desc->max_level), NO_LEVEL_BOUND);
    if (!has_border(desc)) s->desc.border = PAWL_BORDER_TRANSPARENT;
    /* A border is of floats, so it is kept from integer textures as a filter is. */
    const bool nearest = !has_border(desc) && desc->min == PAWL_FILTER_NEAREST && desc->mag == PAWL_FILTER_NEAREST &&
                         desc->mip == PAWL_FILTER_NEAREST;
    s->traits = desc->compare ? SAMPLER_COMPARES | SAMPLER_NEEDS_NO_FILTERING
                              : SAMPLER_PLAIN | (nearest ? SAMPLER_NEEDS_NO_FILTERING : 0);

    if ((s->original = find_equal(d, &s->desc))) {
        object_hold(&s->original->object);
        s->native = s->original->native;
        return PAWL_OK;
    }
    CHECK_LIMIT(call, f, d, PAWL_LIMIT_MAX_DISTINCT_SAMPLERS, d->distinct_samplers.count + 1,
                "sampler \"%s\" would be number", label_of(s));
    CHECK_MEMORY(call, f, map_reserve(&d->heap, &d->distinct_samplers, 1));
    struct backend_sampler *native = NULL;
    TRY_BACKEND(call, f, d, s->object.label, sampler_create, &s->desc, &native);
    s->native = native;
    map_add(&d->distinct_samplers, (struct map_entry){.key = sampler_hash(&s->desc), .pointer = s});
    return PAWL_OK;
}

pawl_status need_default_sampler(const char *call, struct frame *f, struct device *d, enum default_sampler which) {
    static const pawl_sampler_desc descs[DEFAULT_SAMPLER_COUNT] = {
        [DEFAULT_LINEAR] = {.label = "default linear"},
        [DEFAULT_NEAREST] = {.label = "default nearest",
                             .min = PAWL_FILTER_NEAREST,
                             .mag = PAWL_FILTER_NEAREST,
                             .mip = PAWL_FILTER_NEAREST},
        [DEFAULT_COMPARING] = {.label = "default comparing", .compare = PAWL_COMPARE_LESS_EQUAL},
    };
    if (d->default_samplers[which]) return PAWL_OK;
    struct sampler *made = NULL;
    const pawl_status status = create_sampler(call, f, d, &descs[which], &made);
    if (status == PAWL_OK) d->default_samplers[which] = made;
    else object_release(made);
    return status;
}

pawl_status make_default_sampler(const char *call, struct frame *f, enum default_sampler which) {
    LOCKED(pawl_status, device_of(f)->id, make_default_sampler(call, f, which));
    return need_default_sampler(call, f, device_of(f), which);
}

static pawl_status create_public_sampler(const char *call, pawl_device device, const pawl_sampler_desc *desc,
                                         struct sampler **s) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    CHECK_DESC(call, NULL, desc);
    CHECK_ENUM(call, NULL, desc->min, PAWL_FILTER_NEAREST);
    CHECK_ENUM(call, NULL, desc->mag, PAWL_FILTER_NEAREST);
    CHECK_ENUM(call, NULL, desc->mip, PAWL_FILTER_NEAREST);
    CHECK_ENUM(call, NULL, desc->wrap_u, PAWL_WRAP_BORDER);
    CHECK_ENUM(call, NULL, desc->wrap_v, PAWL_WRAP_BORDER);
    CHECK_ENUM(call, NULL, desc->wrap_w, PAWL_WRAP_BORDER);
    CHECK_ENUM(call, NULL, desc->border, PAWL_BORDER_WHITE);
    CHECK_ENUM(call, NULL, desc->compare, PAWL_COMPARE_ALWAYS);
    const char *label = label_or_none(desc->label);
    CHECK(call, NULL, desc->anisotropy <= MAX_ANISOTROPY, ARGUMENT_RANGE,
          "`anisotropy` of sampler \"%s\" is %" PRIu32 ", and may be 0 to %d.", label, desc->anisotropy,
          MAX_ANISOTROPY);
    CHECK(call, NULL, desc->min_level >= 0 && (desc->max_level == 0 || desc->max_level >= desc->min_level),
          ARGUMENT_RANGE, "sampler \"%s\" has the levels %g to %g, which must rise from 0 or more.", label,
          (double)desc->min_level, (double)desc->max_level);
    CHECK(call, NULL, desc->level_bias >= -(float)MAX_BIAS && desc->level_bias <= (float)MAX_BIAS, ARGUMENT_RANGE,
          "`level_bias` of sampler \"%s\" is %g, and may be -%d to %d.", label, (double)desc->level_bias, MAX_BIAS,
          MAX_BIAS);
    const pawl_features needed =
        (desc->level_bias != 0 ? PAWL_FEATURE_SAMPLER_BIAS : 0) | (has_border(desc) ? PAWL_FEATURE_BORDER_COLOR : 0);
    TRY(check_features(call, NULL, d, needed, "sampler", label));
    return create_sampler(call, NULL, d, desc, s);
}

pawl_sampler pawl_sampler_create(pawl_device device, const pawl_sampler_desc *desc) {
    LOCKED(pawl_sampler, device.id, pawl_sampler_create(device, desc));
    struct sampler *s = NULL;
    const pawl_status status = create_public_sampler(__func__, device, desc ? desc : &(pawl_sampler_desc){0}, &s);
    return (pawl_sampler){finish_creation(device, TYPE_SAMPLER, desc ? desc->label : NULL, true, s, status)};
}

pawl_status pawl_sampler_destroy(pawl_sampler sampler) { return object_destroy(__func__, TYPE_SAMPLER, sampler.id); }
