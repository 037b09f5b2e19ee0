#include "core/pipeline.h"

#include <float.h>
#include <math.h>
#include <string.h>

static void finish_pipeline(struct object *object) {
    struct pipeline *p = (struct pipeline *)object;
    struct device *d = object->device;
    if (p->job.run) job_cancel(d->jobs, &p->job);
    if (p->native) d->backend->pipeline_destroy(d->native, p->native);
    mem_free(&d->heap, p->elements);
    mem_free(&d->heap, (void *)p->info.bindings);
    mem_free(&d->heap, (void *)p->info.desc.constants);
    for (size_t i = 0; i < COUNT(p->shaders); i++) object_release(p->shaders[i]);
}

const struct object_class pipeline_class = {.size = sizeof(struct pipeline), .finish = finish_pipeline};

/* ---- Specialisation constants ---- */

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
              "constant %" PRIu32 " (\"%s\") of shader \"%s\" is %s and %" PRIu32 " bits wide, and cannot hold %g.",
              given.id, constant->name, label_of(original), scalar_names[constant->scalar], constant->bits,
              given.value);
    }
    if (count == 0) return PAWL_OK;
    *stage = NULL;
    const pawl_status status = shader_specialize(call, original, values, count, stage);
    object_release(original);
    return status;
}

static pawl_status specialize(const char *call, struct pipeline *p, const pawl_pipeline_desc *desc) {
    const pawl_allocator *heap = &p->object.device->heap;
    if (desc->constant_count == 0) return PAWL_OK;
    CHECK_POINTER(call, NULL, desc->constants);
    TRY(check_constant_ids(call, p, desc));
    p->info.desc.constants = mem_copy(heap, desc->constants, desc->constant_count * sizeof *desc->constants);
    struct spirv_value *values = p->info.desc.constants ? mem_alloc(heap, desc->constant_count, sizeof *values) : NULL;
    CHECK_MEMORY(call, NULL, values);
    pawl_status status = PAWL_OK;
    for (size_t stage = 0; stage < COUNT(p->shaders) && status == PAWL_OK; stage++)
        status = specialize_stage(call, desc, &p->shaders[stage], values);
    mem_free(heap, values);
    return status;
}

/* ---- Making ---- */

static pawl_status find_stages(const char *call, const struct device *d, const pawl_pipeline_desc *desc,
                               struct shader **shaders) {
    const pawl_shader handles[] = {
        [SPIRV_VERTEX] = desc->vertex, [SPIRV_FRAGMENT] = desc->fragment, [SPIRV_COMPUTE] = desc->compute};
    const char *label = label_or_none(desc->label);
    CHECK(call, NULL, desc->compute.id || desc->vertex.id, PIPELINE_STAGES,
          "pipeline \"%s\" has neither a compute nor a vertex shader; if one failed, there is an earlier error.",
          label);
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

static void compile(struct pipeline *p) {
    const struct device *d = p->object.device;
    struct backend_pipeline *native = NULL;
    p->compiled = d->backend->pipeline_create(d->native, &p->info, &native, &p->failure);
    if (p->compiled == PAWL_OK) p->native = native;
}

static void compile_job(struct job *job) { compile((struct pipeline *)((char *)job - offsetof(struct pipeline, job))); }

pawl_status await_pipeline(const char *call, struct frame *f, struct pipeline *p, uint64_t timeout) {
    struct device *d = p->object.device;
    if (p->job.run && !job_wait(d->jobs, &p->job, deadline_after(timeout))) return PAWL_PENDING;
    if (p->compiled != PAWL_OK) return failed(report_failure(call, f, d, p->object.label, p->compiled, &p->failure));
    p->ready = true;
    return PAWL_OK;
}

static pawl_status build_pipeline(const char *call, struct pipeline *p, const pawl_pipeline_desc *desc) {
    pawl_pipeline_desc *own = &p->info.desc;
    *own = *desc;
    own->label = p->object.label;
    own->compute = own->vertex = own->fragment = (pawl_shader){0};
    own->constants = NULL;
    TRY(specialize(call, p, desc));
    for (size_t i = 0; i < COUNT(p->shaders); i++) {
        const struct shader *s = p->shaders[i];
        if (s) p->info.stages[i] = (struct stage){s->object.label, s->code, &s->interface, s->wgsl};
    }
    p->is_compute = p->shaders[SPIRV_COMPUTE] != NULL;
    TRY(p->is_compute ? check_workgroup(call, p->shaders[SPIRV_COMPUTE]) : build_render_state(call, p));
    TRY(build_bindings(call, p));

    struct device *d = p->object.device;
    if (desc->background && d->caps.compiles_on_threads) {
        p->job.run = compile_job;
        job_start(d->jobs, &p->job);
        return PAWL_OK;
    }
    compile(p);
    return await_pipeline(call, NULL, p, PAWL_NOW);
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

static pawl_status create_pipeline(const char *call, pawl_device device, const pawl_pipeline_desc *desc,
                                   struct pipeline **p) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    CHECK_POINTER(call, NULL, desc);
    struct shader *shaders[3] = {0};
    TRY(find_stages(call, d, desc, shaders));
    return pipeline_create(call, d, desc, shaders, p);
}

pawl_pipeline pawl_pipeline_create(pawl_device device, const pawl_pipeline_desc *desc) {
    struct pipeline *p = NULL;
    const pawl_status status = create_pipeline(__func__, device, desc, &p);
    return (pawl_pipeline){object_publish(p, status)};
}

pawl_status pawl_pipeline_wait(pawl_pipeline pipeline, uint64_t timeout) {
    struct pipeline *p = find_object(TYPE_PIPELINE, pipeline.id);
    if (!p) return BAD_HANDLE(__func__, NULL, NULL, PIPELINE, pipeline);
    CHECK_ALIVE(__func__, NULL, p->object.device);
    return await_pipeline(__func__, NULL, p, timeout);
}

pawl_status pawl_pipeline_destroy(pawl_pipeline pipeline) {
    return object_destroy(__func__, TYPE_PIPELINE, pipeline.id);
}

static pawl_status find_named_slot(const char *call, pawl_pipeline pipeline, const char *name, uint32_t *slot) {
    const struct pipeline *p = find_object(TYPE_PIPELINE, pipeline.id);
    if (!p) return BAD_HANDLE(call, NULL, NULL, PIPELINE, pipeline);
    CHECK_POINTER(call, NULL, name);
    for (size_t stage = 0; stage < COUNT(p->shaders) && *name; stage++) {
        for (uint32_t i = 0; p->shaders[stage] && i < p->shaders[stage]->interface.binding_count; i++) {
            const struct spirv_binding *binding = &p->shaders[stage]->interface.bindings[i];
            /* Several variables may have one block type, so a variable's own name wins. */
            if (strcmp(binding->name, name) == 0) {
                *slot = binding->slot;
                return PAWL_OK;
            }
            if (*slot == PAWL_SLOT_NONE && strcmp(binding->block_name, name) == 0) *slot = binding->slot;
        }
    }
    return PAWL_OK;
}

uint32_t pawl_pipeline_slot(pawl_pipeline pipeline, const char *name) {
    uint32_t slot = PAWL_SLOT_NONE;
    (void)find_named_slot(__func__, pipeline, name, &slot);
    return slot;
}
