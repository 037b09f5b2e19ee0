#include "core/pipeline/pipeline.h"

#include "core/base/lookup.h"
#include "core/pipeline/compile.h"
#include "core/pipeline/constants.h"
#include "core/pipeline/instrumented.h"
#include "core/pipeline/layout.h"
#include "core/pipeline/render_state.h"
#include "core/timeline/loss.h"
#include "portable/portable.h"
#include "spirv/load/load.h"

#include <string.h>

static void finish_pipeline(struct object *object) {
    struct pipeline *p = (struct pipeline *)object;
    struct device *d = object->device;
    drop_compiled(p);
    free_instrumented(p);
    mem_free(&d->heap, p->elements);
    mem_free(&d->heap, (void *)p->info.bindings);
    mem_free(&d->heap, (void *)p->info.desc.constants);
    for (size_t i = 0; i < COUNT(p->shaders); i++) object_release(p->shaders[i]);
}

const struct object_class pipeline_class = {
    .size = sizeof(struct pipeline), .cancel = cancel_compiles, .finish = finish_pipeline};

static pawl_status find_stages(const char *call, struct device *d, const pawl_pipeline_desc *desc,
                               struct shader **shaders) {
    const pawl_shader handles[] = {
        [SPIRV_VERTEX] = desc->vertex, [SPIRV_FRAGMENT] = desc->fragment, [SPIRV_COMPUTE] = desc->compute};
    const char *label = label_or_none(desc->label);
    const struct error *cause = failed_creation_of(d, TYPE_SHADER);
    CHECK(call, NULL, desc->compute.id || desc->vertex.id, PIPELINE_STAGES,
          "pipeline \"%s\" has neither a compute nor a vertex shader%s%s", label,
          cause ? ", after this failure: " : ".", cause ? cause->is.message : "");
    if (desc->vertex.id && !desc->fragment.id) TRY(check_none_is_meant(call, NULL, d, TYPE_SHADER, "fragment shader"));
    CHECK(call, NULL, !desc->compute.id || (!desc->vertex.id && !desc->fragment.id), PIPELINE_STAGES,
          "pipeline \"%s\" has both a compute shader and a render stage.", label);
    for (enum spirv_stage stage = 0; stage < COUNT(handles); stage++) {
        if (!handles[stage].id) continue;
        const struct shader *s = shaders[stage] = pool_find(&d->pools[TYPE_SHADER], handles[stage].id);
        if (!s) return BAD_HANDLE(call, NULL, d, SHADER, handles[stage]);
        CHECK(call, NULL, s->interface.stage == stage, PIPELINE_STAGES,
              "`%s` of pipeline \"%s\" is \"%s\", a %s shader.", stage_names[stage], label, label_of(s),
              stage_names[s->interface.stage]);
    }
    return PAWL_OK;
}

static pawl_status check_workgroup(const char *call, const struct shader *s) {
    const struct device *d = s->object.device;
    const uint32_t *sides = s->interface.workgroup;
    CHECK(call, NULL, sides[0] && sides[1] && sides[2], SHADER_INVALID,
          "shader \"%s\" has a workgroup with a side of 0.", label_of(s));
    for (uint32_t i = 0; i < 3; i++)
        CHECK_LIMIT(call, NULL, d, (pawl_limit)(PAWL_LIMIT_MAX_WORKGROUP_X + i), sides[i],
                    "shader \"%s\" has a workgroup with a side of", label_of(s));
    CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_WORKGROUP_INVOCATIONS,
                multiply_saturating((uint64_t)sides[0] * sides[1], sides[2]),
                "the invocations in a workgroup of shader \"%s\" number", label_of(s));
    CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_WORKGROUP_BYTES, s->interface.workgroup_bytes,
                "the shared bytes of shader \"%s\" number", label_of(s));
    return PAWL_OK;
}

/* Cooperative matrices need full subgroups, so their pipeline always has a subgroup size. */
static pawl_status check_matrices(const char *call, struct pipeline *p) {
    const struct device *d = p->object.device;
    const struct shader *s = p->shaders[SPIRV_COMPUTE];
    for (uint32_t i = 0; s && i < s->interface.matrix_count; i++) {
        const struct spirv_matrix_use *use = &s->interface.matrices[i];
        if (!p->info.desc.subgroup_size)
            p->info.desc.subgroup_size = (uint32_t)limit_of(d, PAWL_LIMIT_MAX_SUBGROUP_SIZE);
        uint32_t shape = 0;
        while (shape < d->adapter.shape_count && !spirv_matrix_fits(use, &d->adapter.shapes[shape])) shape++;
        if (shape < d->adapter.shape_count) continue;
        char text[200];
        spirv_matrix_describe(use, text, sizeof text);
        return FAIL(call, NULL, DEVICE_FEATURE, "shader \"%s\" has %s, which fits no pawl_device_matrix_shape.",
                    label_of(s), text);
    }
    return PAWL_OK;
}

static pawl_status check_subgroups(const char *call, const struct pipeline *p) {
    const struct device *d = p->object.device;
    const uint32_t size = p->info.desc.subgroup_size;
    if (!size) return PAWL_OK;
    const struct shader *s = p->shaders[SPIRV_COMPUTE];
    CHECK(call, NULL, s, PIPELINE_SUBGROUP, "render pipeline \"%s\" has a `subgroup_size`.", label_of(p));
    const uint32_t *sides = s->interface.workgroup;
    CHECK(call, NULL, (size & (size - 1)) == 0 && sides[0] % size == 0, PIPELINE_SUBGROUP,
          "pipeline \"%s\" has subgroups of %" PRIu32 ", and a workgroup whose first side is %" PRIu32 ".", label_of(p),
          size, sides[0]);
    TRY(check_features(call, NULL, d, PAWL_FEATURE_SUBGROUP_SIZE, "pipeline", p->object.label));
    CHECK(call, NULL, size >= limit_of(d, PAWL_LIMIT_MIN_SUBGROUP_SIZE), DEVICE_LIMIT,
          "pipeline \"%s\" has subgroups of %" PRIu32 ", but the device's min_subgroup_size is %" PRIu64 ".",
          label_of(p), size, limit_of(d, PAWL_LIMIT_MIN_SUBGROUP_SIZE));
    CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_SUBGROUP_SIZE, size, "pipeline \"%s\" has subgroups of", label_of(p));
    CHECK_LIMIT(call, NULL, d, PAWL_LIMIT_MAX_WORKGROUP_SUBGROUPS, sides[0] / size * sides[1] * sides[2],
                "the subgroups in a workgroup of pipeline \"%s\" number", label_of(p));
    return PAWL_OK;
}

static pawl_status build_pipeline(const char *call, struct pipeline *p, const pawl_pipeline_desc *desc) {
    pawl_pipeline_desc *own = &p->info.desc;
    *own = *desc;
    own->label = p->object.label;
    own->compute = own->vertex = own->fragment = (pawl_shader){0};
    own->constants = NULL;
    TRY(apply_constants(call, p, desc));
    for (size_t i = 0; i < COUNT(p->shaders); i++) {
        const struct shader *s = p->shaders[i];
        CHECK(call, NULL, !s || !s->interface.is_partial, PIPELINE_CONSTANT,
              "shader \"%s\" has an array whose length is not a positive number until constants set it.", label_of(s));
        if (s) p->info.stages[i] = (struct stage){s->object.label, s->code, &s->interface, s->wgsl};
    }
    p->is_compute = p->shaders[SPIRV_COMPUTE] != NULL;
    TRY(p->is_compute ? check_workgroup(call, p->shaders[SPIRV_COMPUTE]) : build_render_state(call, p));
    TRY(check_matrices(call, p));
    TRY(check_subgroups(call, p));
    return build_bindings(call, p);
}

pawl_status pipeline_create(const char *call, struct device *d, const pawl_pipeline_desc *desc,
                            struct shader *shaders[3], struct pipeline **p) {
    const char *label = desc->label;
    for (size_t i = 0; i < COUNT((*p)->shaders) && !desc->label; i++)
        if (shaders[i]) label = shaders[i]->object.label;
    TRY(object_create(call, NULL, d, TYPE_PIPELINE, label, p));
    for (size_t i = 0; i < COUNT((*p)->shaders); i++)
        if (((*p)->shaders[i] = shaders[i])) object_hold(&shaders[i]->object);
    return build_pipeline(call, *p, desc);
}

static pawl_status check_portable(const char *call, const struct pipeline *p) {
    struct device *d = p->object.device;
    struct failure failure;
    const bool stepped_out = step_out(d);
    const pawl_status status = portable_check_pipeline(&d->heap, &p->info, d->adapter.limits, &failure);
    step_in(d, stepped_out);
    return status == PAWL_OK ? status : failed(report_failure(call, NULL, d, p->object.label, status, &failure));
}

static pawl_status create_pipeline(const char *call, pawl_device device, const pawl_pipeline_desc *desc,
                                   struct pipeline **p) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    CHECK_DESC(call, NULL, desc);
    struct shader *shaders[3] = {0};
    TRY(find_stages(call, d, desc, shaders));
    TRY(pipeline_create(call, d, desc, shaders, p));
    if (d->portable) TRY(check_portable(call, *p));
    if (SPIRV_HAS_VALIDATOR && d->debugs_shaders) /* a browser runs the WGSL that came with the shader */
        TRY(instrument_pipeline(call, *p));
    return compile_pipeline(call, *p);
}

pawl_pipeline pawl_pipeline_create(pawl_device device, const pawl_pipeline_desc *desc) {
    LOCKED(pawl_pipeline, device.id, pawl_pipeline_create(device, desc));
    struct pipeline *p = NULL;
    const pawl_status status = create_pipeline(__func__, device, desc, &p);
    return (pawl_pipeline){finish_creation(device, TYPE_PIPELINE, desc ? desc->label : NULL, false, p, status)};
}

pawl_status pawl_pipeline_wait(pawl_pipeline pipeline, uint64_t timeout) {
    LOCKED(pawl_status, pipeline.id, pawl_pipeline_wait(pipeline, timeout));
    struct pipeline *p = find_object(TYPE_PIPELINE, pipeline.id);
    if (!p) return BAD_HANDLE(__func__, NULL, NULL, PIPELINE, pipeline);
    CHECK_ALIVE(__func__, NULL, p->object.device);
    object_hold(&p->object);
    const pawl_status status = await_pipeline(__func__, NULL, p, timeout);
    object_release(p);
    return status;
}

pawl_status pawl_pipeline_destroy(pawl_pipeline pipeline) {
    return object_destroy(__func__, TYPE_PIPELINE, pipeline.id);
}

uint32_t pawl_pipeline_slot(pawl_pipeline pipeline, const char *name) {
    LOCKED(uint32_t, pipeline.id, pawl_pipeline_slot(pipeline, name));
    const struct pipeline *p = asked_object(__func__, TYPE_PIPELINE, pipeline.id);
    if (p && !name) (void)FAIL(__func__, NULL, ARGUMENT_NULL, "`name` is NULL.");
    if (!p || !name) return PAWL_SLOT_NONE;
    uint32_t slot = PAWL_SLOT_NONE;
    for (size_t stage = 0; stage < COUNT(p->shaders) && *name; stage++) {
        for (uint32_t i = 0; p->shaders[stage] && i < p->shaders[stage]->interface.binding_count; i++) {
            const struct spirv_binding *binding = &p->shaders[stage]->interface.bindings[i];
            /* Several variables may have one block type, so a variable's own name wins. */
            if (strcmp(binding->name, name) == 0) return binding->slot;
            if (slot == PAWL_SLOT_NONE && strcmp(binding->block_name, name) == 0) slot = binding->slot;
        }
    }
    return slot;
}
