#include "core/pipeline/render_state.h"

#include "core/resource/texture.h"

#include <math.h>

/* ---- Vertices ---- */

static pawl_status pack_attributes(const char *call, struct pipeline *p, const struct spirv_location *inputs) {
    static const pawl_vertex_format first[] = {
        [SPIRV_FLOAT] = PAWL_VERTEX_FLOAT, [SPIRV_SINT] = PAWL_VERTEX_SINT, [SPIRV_UINT] = PAWL_VERTEX_UINT};
    uint32_t offset = 0;
    for (uint32_t i = 0; i < PAWL_MAX_ATTRIBUTES; i++) {
        if (!inputs[i].components) continue;
        CHECK(call, NULL, inputs[i].scalar < COUNT(first) && inputs[i].components <= 4, PIPELINE_INPUT,
              "no attribute can feed input %" PRIu32 " (\"%s\") of pipeline \"%s\".", i, inputs[i].name, label_of(p));
        const pawl_vertex_format format = (pawl_vertex_format)(first[inputs[i].scalar] + inputs[i].components - 1);
        p->info.desc.attributes[i] = (pawl_attribute){format, 0, offset};
        offset += vertex_formats[format].size;
    }
    return PAWL_OK;
}

static pawl_status check_attribute(const char *call, const struct pipeline *p, uint32_t location) {
    const struct device *d = p->object.device;
    const pawl_attribute *attribute = &p->info.desc.attributes[location];
    const struct vertex_format *format = &vertex_formats[attribute->format];
    CHECK(call, NULL, d->caps.vertex_formats & bit(attribute->format), DRIVER_UNSUPPORTED,
          "attribute %" PRIu32 " of pipeline \"%s\" is %s, which the device cannot fetch.", location, label_of(p),
          format->name);
    CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_VERTEX_BUFFERS, attribute->buffer + UINT64_C(1),
                "the vertex buffers of pipeline \"%s\" number", label_of(p));
    CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_VERTEX_STRIDE, attribute->offset + (uint64_t)format->size,
                "an attribute of pipeline \"%s\" ends at byte", label_of(p));
    CHECK(call, NULL, attribute->offset % MIN(format->size, 4u) == 0, PIPELINE_VERTEX_LAYOUT,
          "attribute %" PRIu32 " of pipeline \"%s\" is %s at offset %" PRIu32 ", which is not a multiple of %u.",
          location, label_of(p), format->name, attribute->offset, MIN(format->size, 4u));
    return PAWL_OK;
}

static pawl_status match_inputs(const char *call, struct pipeline *p, const struct spirv_location *inputs) {
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) {
        if (!inputs[i].components) {
            if (i < PAWL_MAX_ATTRIBUTES) p->info.desc.attributes[i] = (pawl_attribute){0};
            continue;
        }
        CHECK_LIMIT(call, NULL, p->object.device, PAWL_LIMIT_MAX_ATTRIBUTES, i + 1,
                    "the input locations of pipeline \"%s\" number", label_of(p));
        const pawl_attribute *attribute = &p->info.desc.attributes[i];
        CHECK(call, NULL, attribute->format, PIPELINE_INPUT,
              "pipeline \"%s\" has no attribute for input %" PRIu32 " (\"%s\").", label_of(p), i, inputs[i].name);
        const struct vertex_format *format = &vertex_formats[attribute->format];
        CHECK(call, NULL, format->scalar == inputs[i].scalar, PIPELINE_INPUT,
              "input %" PRIu32 " (\"%s\") of pipeline \"%s\" is %s, but its attribute is %s.", i, inputs[i].name,
              label_of(p), scalar_names[inputs[i].scalar], format->name);
        p->info.vertex_buffers |= 1u << attribute->buffer;
    }
    return PAWL_OK;
}

static pawl_status resolve_stride(const char *call, struct pipeline *p, uint32_t i, uint32_t extent) {
    const struct device *d = p->object.device;
    pawl_vertex_buffer *buffer = &p->info.desc.buffers[i];
    if (buffer->stride == PAWL_ZERO_STRIDE) {
        CHECK(call, NULL, !d->caps.lacks_zero_stride, DRIVER_UNSUPPORTED,
              "pipeline \"%s\" has a stride of 0, which this driver lacks.", label_of(p));
        buffer->stride = 0;
        return PAWL_OK;
    }
    if (buffer->stride == 0) buffer->stride = (uint32_t)align_up(extent, 4);
    CHECK(call, NULL, buffer->stride % 4 == 0 && buffer->stride >= extent, PIPELINE_VERTEX_LAYOUT,
          "vertex buffer %" PRIu32 " of pipeline \"%s\" has a stride of %" PRIu32 ", and its attributes end at %" PRIu32
          ".",
          i, label_of(p), buffer->stride, extent);
    return PAWL_OK;
}

static pawl_status build_vertex_state(const char *call, struct pipeline *p) {
    pawl_pipeline_desc *desc = &p->info.desc;
    const struct spirv_location *inputs = p->shaders[SPIRV_VERTEX]->interface.inputs;
    bool listed = false;
    for (uint32_t i = 0; i < PAWL_MAX_ATTRIBUTES; i++) {
        CHECK(call, NULL, (uint32_t)desc->attributes[i].format < PAWL_VERTEX_FORMAT_COUNT, ARGUMENT_ENUM,
              "`attributes[%" PRIu32 "].format` of pipeline \"%s\" is %" PRIu32 ", past the last value, %d.", i,
              label_of(p), (uint32_t)desc->attributes[i].format, PAWL_VERTEX_FORMAT_COUNT - 1);
        listed |= desc->attributes[i].format != PAWL_VERTEX_NONE;
    }
    if (!listed) TRY(pack_attributes(call, p, inputs));

    /* Attributes that this shader does not read still take their room in a vertex. */
    uint32_t extents[PAWL_MAX_VERTEX_BUFFERS] = {0};
    for (uint32_t i = 0; i < PAWL_MAX_ATTRIBUTES; i++) {
        const pawl_attribute *attribute = &desc->attributes[i];
        if (attribute->format == PAWL_VERTEX_NONE) continue;
        TRY(check_attribute(call, p, i));
        extents[attribute->buffer] =
            MAX(extents[attribute->buffer], attribute->offset + vertex_formats[attribute->format].size);
    }
    TRY(match_inputs(call, p, inputs));

    for (uint32_t i = 0; i < PAWL_MAX_VERTEX_BUFFERS; i++) {
        pawl_vertex_buffer *buffer = &desc->buffers[i];
        TRY(resolve_stride(call, p, i, extents[i]));
        CHECK_LIMIT(call, NULL, p->object.device, PAWL_LIMIT_MAX_VERTEX_STRIDE, buffer->stride,
                    "pipeline \"%s\" has a stride of", label_of(p));
        const uint32_t alignment = p->object.device->caps.stride_alignment;
        CHECK(call, NULL, !alignment || buffer->stride % alignment == 0, DRIVER_UNSUPPORTED,
              "pipeline \"%s\" has a stride of %" PRIu32 ", and this driver needs a multiple of %" PRIu32 ".",
              label_of(p), buffer->stride, alignment);
        if (p->info.vertex_buffers >> i & 1)
            p->streams[p->stream_count++] = (struct vertex_stream){i, buffer->stride, extents[i], buffer->per_instance};
        else *buffer = (pawl_vertex_buffer){0};
    }
    return PAWL_OK;
}

static pawl_status check_varyings(const char *call, const struct pipeline *p) {
    const struct shader *vertex = p->shaders[SPIRV_VERTEX], *fragment = p->shaders[SPIRV_FRAGMENT];
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) {
        const struct spirv_location *out = &vertex->interface.outputs[i],
                                    *in = fragment ? &fragment->interface.inputs[i] : NULL;
        if (out->components)
            CHECK_LIMIT(call, NULL, p->object.device, PAWL_LIMIT_MAX_VARYINGS, i + 1,
                        "the output locations of shader \"%s\" number", label_of(vertex));
        if (!in || !in->components) continue;
        CHECK(call, NULL, out->components, PIPELINE_VARYING,
              "shader \"%s\" reads location %" PRIu32 " (\"%s\"), which shader \"%s\" does not write.",
              label_of(fragment), i, in->name, label_of(vertex));
        CHECK(call, NULL, in->scalar == out->scalar && in->components <= out->components, PIPELINE_VARYING,
              "shader \"%s\" reads %" PRIu32 " %s components at location %" PRIu32
              " (\"%s\"), but shader \"%s\" writes %" PRIu32 " %s ones.",
              label_of(fragment), in->components, scalar_names[in->scalar], i, in->name, label_of(vertex),
              out->components, scalar_names[out->scalar]);
        CHECK(call, NULL, has_all(out->mask, in->mask), PIPELINE_VARYING,
              "shader \"%s\" reads component %" PRIu32 " of location %" PRIu32
              " (\"%s\"), which shader \"%s\" does not write.",
              label_of(fragment), lowest_bit(in->mask & ~out->mask), i, in->name, label_of(vertex));
    }
    return PAWL_OK;
}

/* ---- Colour ---- */

static pawl_status check_equation(const char *call, pawl_blend_equation *equation) {
    CHECK_ENUM(call, NULL, equation->source, PAWL_FACTOR_ONE_MINUS_SECOND_ALPHA);
    CHECK_ENUM(call, NULL, equation->target, PAWL_FACTOR_ONE_MINUS_SECOND_ALPHA);
    CHECK_ENUM(call, NULL, equation->op, PAWL_BLEND_OP_MAX);
    if (equation->op == PAWL_BLEND_OP_MIN || equation->op == PAWL_BLEND_OP_MAX)
        equation->source = equation->target = PAWL_FACTOR_ONE;
    return PAWL_OK;
}

static bool is_set(pawl_blend_equation equation) { return equation.source || equation.target || equation.op; }

static pawl_status resolve_blend(const char *call, const struct pipeline *p, uint32_t index, pawl_color_state *state) {
    static const pawl_blend_equation over = {PAWL_FACTOR_ONE, PAWL_FACTOR_ONE_MINUS_SOURCE_ALPHA, PAWL_BLEND_OP_ADD},
                                     add = {PAWL_FACTOR_ONE, PAWL_FACTOR_ONE, PAWL_BLEND_OP_ADD};
    CHECK_ENUM(call, NULL, state->blend, PAWL_BLEND_CUSTOM);
    CHECK(call, NULL, state->blend == PAWL_BLEND_CUSTOM || (!is_set(state->color) && !is_set(state->alpha)),
          PIPELINE_BLEND, "target %" PRIu32 " of pipeline \"%s\" has blend factors that its `blend` would ignore.",
          index, label_of(p));
    if (state->blend == PAWL_BLEND_NONE) return PAWL_OK;
    CHECK(call, NULL, p->object.device->caps.formats[state->format].blends, TEXTURE_FORMAT,
          "target %" PRIu32 " of pipeline \"%s\" blends into %s, which the device cannot do.", index, label_of(p),
          formats[state->format].name);
    if (state->blend != PAWL_BLEND_CUSTOM) state->color = state->alpha = state->blend == PAWL_BLEND_ADD ? add : over;
    if (state->blend == PAWL_BLEND_ALPHA) state->color.source = PAWL_FACTOR_SOURCE_ALPHA;
    state->blend = PAWL_BLEND_CUSTOM;
    TRY(check_equation(call, &state->color));
    return check_equation(call, &state->alpha);
}

static bool reads_source_alpha(pawl_factor factor) {
    return factor == PAWL_FACTOR_SOURCE_ALPHA || factor == PAWL_FACTOR_ONE_MINUS_SOURCE_ALPHA ||
           factor == PAWL_FACTOR_SOURCE_ALPHA_SATURATED;
}

static struct spirv_location fragment_output(const struct pipeline *p, uint32_t index) {
    const struct shader *fragment = p->shaders[SPIRV_FRAGMENT];
    return fragment ? fragment->interface.outputs[index] : (struct spirv_location){0};
}

static pawl_status build_color_state(const char *call, struct pipeline *p, uint32_t index) {
    pawl_color_state *state = &p->info.desc.colors[index];
    if (state->format == PAWL_FORMAT_NONE) {
        CHECK(call, NULL, !state->blend, PIPELINE_BLEND,
              "target %" PRIu32 " of pipeline \"%s\" blends, but has no format; set its `format` to the pass's.", index,
              label_of(p));
        *state = (pawl_color_state){0};
        return PAWL_OK;
    }
    CHECK_MASK(call, NULL, state->masked, PAWL_CHANNEL_ALL);
    TRY(resolve_blend(call, p, index, state));
    const struct format *format = &formats[state->format];
    const struct spirv_location output = fragment_output(p, index);
    if (!output.components) {
        CHECK(call, NULL, state->masked == PAWL_CHANNEL_ALL, PIPELINE_OUTPUT,
              "pipeline \"%s\" has %s at target %" PRIu32 ", but no fragment output there.", label_of(p), format->name,
              index);
        return PAWL_OK;
    }
    const uint32_t needed =
        reads_source_alpha(state->color.source) || reads_source_alpha(state->color.target) ? 4 : format->components;
    CHECK(call, NULL, output.scalar == format->scalar && output.components >= needed, PIPELINE_OUTPUT,
          "target %" PRIu32 " of pipeline \"%s\" is %s and needs %" PRIu32 " %s components, but \"%s\" has %" PRIu32
          " %s ones.",
          index, label_of(p), format->name, needed, scalar_names[format->scalar], output.name, output.components,
          scalar_names[output.scalar]);
    return PAWL_OK;
}

static bool reads_second(pawl_blend_equation e) { return MAX(e.source, e.target) >= PAWL_FACTOR_SECOND; }

static pawl_status check_second_source(const char *call, const struct pipeline *p, uint32_t index) {
    const pawl_color_state *state = &p->info.desc.colors[index];
    const struct shader *fragment = p->shaders[SPIRV_FRAGMENT];
    const bool has_second = fragment && fragment->interface.needs & PAWL_FEATURE_DUAL_SOURCE_BLEND;
    CHECK(call, NULL, has_second || !(reads_second(state->color) || reads_second(state->alpha)), PIPELINE_BLEND,
          "pipeline \"%s\" blends with a second source, but has no fragment output with `index = 1`.", label_of(p));
    CHECK(call, NULL, !has_second || index == 0 || !(state->format || fragment_output(p, index).components),
          PIPELINE_BLEND, "pipeline \"%s\" has a second source, and a target or output at location %" PRIu32 ".",
          label_of(p), index);
    return PAWL_OK;
}

/* ---- Depth and stencil ---- */

static pawl_status check_face(const char *call, const pawl_stencil_face *face) {
    CHECK_ENUM(call, NULL, face->compare, PAWL_COMPARE_ALWAYS);
    CHECK_ENUM(call, NULL, face->pass, PAWL_STENCIL_DECREMENT_WRAP);
    CHECK_ENUM(call, NULL, face->fail, PAWL_STENCIL_DECREMENT_WRAP);
    CHECK_ENUM(call, NULL, face->depth_fail, PAWL_STENCIL_DECREMENT_WRAP);
    return PAWL_OK;
}

static pawl_status check_depth_state(const char *call, struct pipeline *p) {
    const pawl_depth_state *depth = &p->info.desc.depth;
    const struct format *format = &formats[depth->format];
    const struct shader *fragment = p->shaders[SPIRV_FRAGMENT];
    CHECK_ENUM(call, NULL, depth->compare, PAWL_COMPARE_ALWAYS);
    TRY(check_face(call, &depth->front));
    TRY(check_face(call, &depth->back));
    CHECK(call, NULL, depth->compare || !depth->write, PIPELINE_DEPTH,
          "pipeline \"%s\" writes depth with the test off; PAWL_COMPARE_ALWAYS does that.", label_of(p));
    const bool biased = depth->bias || depth->bias_slope != 0 || depth->bias_clamp != 0;
    CHECK(call, NULL,
          format->aspects & ASPECT_DEPTH ||
              !(depth->compare || biased || (fragment && fragment->interface.writes_depth)),
          PIPELINE_DEPTH, "pipeline \"%s\" tests, biases or sets depth, but its depth format is %s.", label_of(p),
          format->name);
    const bool changes = changes_stencil(&depth->front) || changes_stencil(&depth->back);
    CHECK(call, NULL, format->aspects & ASPECT_STENCIL || !(changes || depth->front.compare || depth->back.compare),
          PIPELINE_DEPTH, "pipeline \"%s\" uses stencil, but its depth format is %s.", label_of(p), format->name);
    CHECK(call, NULL, isfinite(depth->bias_slope) && isfinite(depth->bias_clamp), ARGUMENT_RANGE,
          "the depth bias of pipeline \"%s\" must be finite.", label_of(p));
    CHECK(call, NULL, !biased || p->info.desc.topology <= PAWL_TRIANGLE_STRIP, PIPELINE_DEPTH,
          "pipeline \"%s\" has a depth bias, which only triangles take; leave it at 0 for lines and points.",
          label_of(p));
    if (depth->write) p->written_aspects |= ASPECT_DEPTH;
    if (changes && depth->masked_write != UINT8_MAX) p->written_aspects |= ASPECT_STENCIL;
    return check_features(call, NULL, p->object.device, depth->clamp ? PAWL_FEATURE_DEPTH_CLAMP : 0, "pipeline",
                          p->object.label);
}

/* ---- The whole ---- */

/* What WebGPU takes one sample of the format to cost, after `bytes` that the targets before it take. */
static uint64_t add_color_bytes(uint64_t bytes, pawl_format id) {
    const struct format *format = &formats[id];
    const bool packed =
        id == PAWL_FORMAT_RGB10A2_UNORM || id == PAWL_FORMAT_RGB10A2_UINT || id == PAWL_FORMAT_RG11B10_UFLOAT;
    const bool widened = format->block_size == 4 && format->components == 4 && format->scalar == SPIRV_FLOAT;
    return align_up(bytes, packed ? 4u : (uint32_t)format->block_size / format->components) +
           (packed || widened ? 8 : format->block_size);
}

pawl_status check_views(const char *call, struct frame *f, const struct device *d, uint32_t views, const char *user,
                        const char *label) {
    CHECK(call, f, views <= PAWL_MAX_VIEWS, PASS_VIEWS, "%s \"%s\" has %" PRIu32 " views.", user, label_or_none(label),
          views);
    return check_features(call, f, d, views ? PAWL_FEATURE_MULTIVIEW : 0, user, label);
}

pawl_status check_layout(const char *call, struct frame *f, const struct device *d, const pawl_pass_layout *layout,
                         const char *user, const char *label) {
    label = label_or_none(label);
    TRY(check_views(call, f, d, layout->views, user, label));
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        const pawl_format format = layout->colors[i];
        if (format == PAWL_FORMAT_NONE) continue;
        CHECK_ENUM(call, f, format, PAWL_FORMAT_COUNT - 1);
        CHECK(call, f, is_color(format), PASS_TARGET_FORMAT, "colour target %" PRIu32 " of %s \"%s\" is %s.", i, user,
              label, formats[format].name);
        TRY(check_format(call, f, d, format, PAWL_TEXTURE_TARGET, layout->samples, user, label));
        CHECK_LIMIT(call, f, d, PAWL_LIMIT_MAX_COLOR_TARGETS, i + 1, "the colour targets of \"%s\" number", label);
        bytes = add_color_bytes(bytes, format);
    }
    CHECK_LIMIT(call, f, d, PAWL_LIMIT_MAX_COLOR_BYTES, bytes,
                "the bytes of one sample in the colour targets of \"%s\" number", label);
    CHECK_ENUM(call, f, layout->depth, PAWL_FORMAT_COUNT - 1);
    CHECK(call, f, bytes || layout->depth, PASS_NO_TARGET, "%s \"%s\" has no target.", user, label);
    if (layout->depth == PAWL_FORMAT_NONE) return PAWL_OK;
    CHECK(call, f, !is_color(layout->depth), PASS_TARGET_FORMAT, "the depth target of %s \"%s\" is %s.", user, label,
          formats[layout->depth].name);
    return check_format(call, f, d, layout->depth, PAWL_TEXTURE_TARGET, layout->samples, user, label);
}

static pawl_status check_raster_state(const char *call, const struct pipeline *p) {
    const pawl_pipeline_desc *desc = &p->info.desc;
    const pawl_features needed =
        (desc->wireframe ? PAWL_FEATURE_WIREFRAME : 0) | (desc->conservative ? PAWL_FEATURE_CONSERVATIVE_RASTER : 0);
    CHECK(call, NULL, !needed || desc->topology <= PAWL_TRIANGLE_STRIP, PIPELINE_RASTER,
          "pipeline \"%s\" draws lines or points.", label_of(p));
    CHECK(call, NULL, !desc->wireframe || !desc->conservative, PIPELINE_RASTER,
          "pipeline \"%s\" is both `wireframe` and `conservative`.", label_of(p));
    CHECK(call, NULL, !desc->views || !(p->shaders[SPIRV_VERTEX]->interface.needs & PAWL_FEATURE_LAYERED_TARGETS),
          PASS_VIEWS, "pipeline \"%s\" has views, and writes gl_Layer.", label_of(p));
    return check_features(call, NULL, p->object.device, needed, "pipeline", p->object.label);
}

pawl_status build_render_state(const char *call, struct pipeline *p) {
    pawl_pipeline_desc *desc = &p->info.desc;
    CHECK_ENUM(call, NULL, desc->topology, PAWL_POINTS);
    CHECK_ENUM(call, NULL, desc->cull, PAWL_CULL_FRONT);
    desc->samples = MAX(desc->samples, 1);
    p->layout = (pawl_pass_layout){.depth = desc->depth.format, .samples = desc->samples, .views = desc->views};
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) p->layout.colors[i] = desc->colors[i].format;
    TRY(check_layout(call, NULL, p->object.device, &p->layout, "pipeline", p->object.label));
    if (is_strip(desc->topology) && !(p->object.device->adapter.is.features & PAWL_FEATURE_INDEXED_STRIPS))
        p->after_bind |= PENDING_STRIP;
    if (desc->topology == PAWL_POINTS && p->info.stages[SPIRV_VERTEX].interface->sizes_points)
        TRY(check_features(call, NULL, p->object.device, PAWL_FEATURE_POINT_SIZE, "the gl_PointSize of pipeline",
                           p->object.label));
    TRY(check_raster_state(call, p));
    TRY(build_vertex_state(call, p));
    TRY(check_varyings(call, p));
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) {
        if (i < PAWL_MAX_COLOR_TARGETS) TRY(build_color_state(call, p, i));
        if (i < PAWL_MAX_COLOR_TARGETS) TRY(check_second_source(call, p, i));
        if (fragment_output(p, i).components)
            CHECK_LIMIT(call, NULL, p->object.device, PAWL_LIMIT_MAX_COLOR_TARGETS, i + 1,
                        "the output locations of pipeline \"%s\" number", label_of(p));
    }
    const struct format *first = &formats[desc->colors[0].format];
    CHECK(call, NULL,
          !desc->alpha_to_coverage || (desc->samples > 1 && first->components == 4 && first->scalar == SPIRV_FLOAT &&
                                       fragment_output(p, 0).components == 4),
          PIPELINE_COVERAGE, "pipeline \"%s\" has %" PRIu32 " samples, and %s at target 0.", label_of(p), desc->samples,
          first->name);
    return check_depth_state(call, p);
}
