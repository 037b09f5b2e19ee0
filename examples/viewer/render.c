/* A frame: the joints go up, the sun sees the model, then the eye does, and effects finish the picture. */
#include "render.h"

#include "common/app.h"
#include "common/matrix.h"
#include "cover.vert.h"
#include "cull.h"
#include "effects.h"
#include "mesh_table.h"
#include "shadow.frag.h"
#include "shadow_table.h"
#include "sky.frag.h"
#include "textures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 4, SHADOW_SIDE = 2048 };
#define DEPTH_FORMAT PAWL_FORMAT_D32_FLOAT
#define FIELD_OF_VIEW 0.6f

static struct model model;
static pawl_buffer vertices, indices, parts, materials, joints;
static pawl_pipeline shadow_pipelines[QUEUES], pipelines[QUEUES], sky;
static pawl_framebuffer shadows, targets;
static struct environment environment;
static struct finish finish;
static pawl_table table; /* none on the plain path */
static struct cull cull;
static LIST(struct turn {
    uint32_t part;
    float depth;
}) queues[QUEUES];

#define UPLOAD(gpu, list, use)    \
    pawl_buffer_create(           \
        gpu, &(pawl_buffer_desc){ \
                 .label = #list, .size = (uint64_t)(list).count * sizeof *(list).at, .usage = use, .data = (list).at})

static pawl_pipeline_desc mesh_state(enum queue queue) {
    static const pawl_constant discards = {MESH_FRAG_CONSTANT_DISCARDS, 1};
    return (pawl_pipeline_desc){.attributes = {{PAWL_VERTEX_FLOAT3, 0, offsetof(struct vertex, position)},
                                               {PAWL_VERTEX_FLOAT3, 0, offsetof(struct vertex, normal)},
                                               {PAWL_VERTEX_FLOAT4, 0, offsetof(struct vertex, uvs)},
                                               {PAWL_VERTEX_FLOAT4, 0, offsetof(struct vertex, color)},
                                               {PAWL_VERTEX_UINT16X4, 0, offsetof(struct vertex, joints)},
                                               {PAWL_VERTEX_FLOAT4, 0, offsetof(struct vertex, weights)}},
                                .depth = {.format = DEPTH_FORMAT, .compare = PAWL_COMPARE_LESS_EQUAL, .write = true},
                                .cull = queue == QUEUE_SOLID ? PAWL_CULL_BACK : PAWL_CULL_NONE,
                                .constants = &discards,
                                .constant_count = queue != QUEUE_SOLID};
}

static void make_pipelines(pawl_device gpu) {
    for (enum queue queue = 0; queue < QUEUES; queue++) {
        pawl_pipeline_desc state = mesh_state(queue);
        state.depth.bias_slope = 2;
        shadow_pipelines[queue] = app_pipeline(gpu, &mesh_vert, table.id ? &shadow_table : &shadow_frag, state);

        state.depth.bias_slope = 0;
        state.depth.write = queue != QUEUE_BLENDED;
        state.colors[0].format = LIGHT_FORMAT;
        state.colors[0].blend = queue == QUEUE_BLENDED ? PAWL_BLEND_ALPHA : PAWL_BLEND_NONE;
        state.samples = SAMPLES;
        pipelines[queue] = app_pipeline(gpu, &mesh_vert, table.id ? &mesh_table : &mesh_frag, state);
    }
    sky = app_pipeline(gpu, &cover_vert, &sky_frag,
                       (pawl_pipeline_desc){.colors = {{.format = LIGHT_FORMAT}},
                                            .depth = {.format = DEPTH_FORMAT, .compare = PAWL_COMPARE_LESS_EQUAL},
                                            .samples = SAMPLES});
}

bool render_start(pawl_device gpu, pawl_format screen, const char *path, bool plain) {
    if (!model_load(&model, path)) return false;
    plain |= (pawl_device_features(gpu) & CULL_FEATURES) != CULL_FEATURES ||
             model.parts.count > pawl_device_limit(gpu, PAWL_LIMIT_MAX_INDIRECT_DRAWS);
    table = plain ? (pawl_table){0}
                  : pawl_table_create(gpu, &(pawl_table_desc){.label = "images", .count = model.images.count});
    if (!textures_start(gpu, &model, table)) return false;

    vertices = UPLOAD(gpu, model.vertices, PAWL_BUFFER_VERTEX);
    indices = UPLOAD(gpu, model.indices, PAWL_BUFFER_INDEX);
    parts = UPLOAD(gpu, model.parts, PAWL_BUFFER_STORAGE);
    materials = UPLOAD(gpu, model.materials, PAWL_BUFFER_STORAGE);
    joints = UPLOAD(gpu, model.pose, PAWL_BUFFER_STORAGE);
    if (table.id) cull = cull_create(gpu, parts, model.parts.count, joints);
    for (uint32_t i = 0; i < model.parts.count; i++) APPEND(queues[model.parts.at[i].queue], (struct turn){.part = i});

    const pawl_framebuffer_depth_desc depth = {.format = DEPTH_FORMAT, .clear = 1};
    shadows =
        pawl_framebuffer_create(gpu, &(pawl_framebuffer_desc){"shadows", SHADOW_SIDE, SHADOW_SIDE, .depth = depth});
    targets = pawl_framebuffer_create(
        gpu, &(pawl_framebuffer_desc){"model", 1, 1, SAMPLES, .colors = {{.format = LIGHT_FORMAT}}, .depth = depth});
    make_pipelines(gpu);
    finish = finish_create(gpu, screen);
    environment = environment_create(gpu);
    return true;
}

void render_wait(void) { textures_wait(); }

void render_stop(void) {
    textures_stop();
    model_free(&model);
    for (int i = 0; i < QUEUES; i++) free(queues[i].at);
    memset(queues, 0, sizeof queues);
}

/* The sun's rays are parallel, and it sees a cube around the floor. */
static void aim_sun(mesh_vert_view *view) {
    const float reach = 1.7f * MODEL_RADIUS;
    float turn[4][4];
    matrix_turn(turn, 0.75f, 0.85f);
    for (int i = 0; i < 3; i++) {
        view->sun[i] = turn[i][2];
        memcpy(view->shadow[i], (float[4]){turn[i][0] / reach, turn[i][1] / reach, -turn[i][2] / reach / 2}, 16);
    }
    memcpy(view->shadow[3], (float[4]){0, 0, 0.5f, 1}, 16);
}

static sky_frag_rays aim_eye(mesh_vert_view *view, struct orbit orbit, float aspect) {
    const float spread = tanf(FIELD_OF_VIEW / 2);
    float turn[4][4];
    matrix_turn(turn, -orbit.yaw, orbit.pitch);
    sky_frag_rays rays = {0};
    for (int i = 0; i < 3; i++) {
        view->eye[i] = turn[i][2] * orbit.distance;
        rays.right[i] = turn[i][0] * spread * aspect;
        rays.up[i] = turn[i][1] * spread;
        rays.ahead[i] = -turn[i][2];
    }
    matrix_camera(view->camera, view->eye, (float[3]){0}, FIELD_OF_VIEW, aspect);
    return rays;
}

static int farther_first(const void *a, const void *b) {
    const struct turn *x = a, *y = b;
    return x->depth > y->depth ? -1 : x->depth < y->depth ? 1 : (x->part > y->part) - (x->part < y->part);
}

static void sort_blended(const float eye[3]) {
    struct turn *turns = queues[QUEUE_BLENDED].at;
    for (uint32_t i = 0; i < queues[QUEUE_BLENDED].count; i++) {
        const part *one = &model.parts.at[turns[i].part];
        const struct vertex middle = {{one->sphere[0], one->sphere[1], one->sphere[2]}, .weights = {1}};
        const struct aiVector3D at = model_skin(&model, one, &middle);
        turns[i].depth = -(at.x * eye[0] + at.y * eye[1] + at.z * eye[2]);
    }
    if (turns) qsort(turns, queues[QUEUE_BLENDED].count, sizeof *turns, farther_first);
}

/* These last until the pass ends. */
static void bind_model(pawl_pass pass, const mesh_vert_view *view) {
    pawl_set_uniforms(pass, MESH_VERT_SLOT_VIEW, view, sizeof *view);
    pawl_bind_buffer(pass, MESH_VERT_SLOT_PARTS, parts, 0, PAWL_WHOLE);
    pawl_bind_buffer(pass, MESH_VERT_SLOT_JOINTS, joints, 0, PAWL_WHOLE);
    pawl_bind_buffer(pass, MESH_FRAG_SLOT_MATERIALS, materials, 0, PAWL_WHOLE);
    pawl_bind_indices(pass, indices, 0, PAWL_INDEX_32);
}

static void draw_queue(pawl_pass pass, enum queue queue) {
    pawl_bind_vertices(pass, 0, vertices, 0);
    if (table.id) pawl_bind_table(pass, MESH_TABLE_SLOT_IMAGES, table);
    if (table.id && queue != QUEUE_BLENDED) {
        cull_draw(&cull, pass, queue);
        return;
    }
    for (uint32_t i = 0; i < queues[queue].count; i++) {
        const uint32_t index = queues[queue].at[i].part;
        const part *one = &model.parts.at[index];
        if (!table.id) textures_bind(pass, &model.materials.at[one->material]);
        pawl_draw_indexed(pass, one->indices, 1, one->first_index, (int32_t)one->first_vertex, index);
    }
}

static void draw_shadows(pawl_frame frame, mesh_vert_view view) {
    memcpy(view.camera, view.shadow, sizeof view.camera);
    if (table.id) cull_run(&cull, frame, &view);
    const pawl_render_desc desc = pawl_framebuffer_pass(shadows, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP);
    PAWL_RENDER(pass, frame, &desc) {
        bind_model(pass, &view);
        for (enum queue queue = 0; queue < QUEUES; queue++) {
            pawl_bind_pipeline(pass, shadow_pipelines[queue]);
            draw_queue(pass, queue);
        }
    }
}

static void draw_lit(pawl_pass pass, enum queue queue) {
    pawl_bind_pipeline(pass, pipelines[queue]);
    pawl_bind_texture(pass, MESH_FRAG_SLOT_SHADOW_MAP, pawl_framebuffer_depth(shadows), (pawl_sampler){0});
    pawl_bind_texture(pass, MESH_FRAG_SLOT_ENVIRONMENT, environment.cube, (pawl_sampler){0});
    pawl_bind_texture(pass, MESH_FRAG_SLOT_REFLECTANCE, environment.reflectance, (pawl_sampler){0});
    draw_queue(pass, queue);
}

static void draw_sky(pawl_pass pass, const sky_frag_rays *rays) {
    pawl_bind_pipeline(pass, sky);
    pawl_bind_texture(pass, SKY_FRAG_SLOT_ENVIRONMENT, environment.cube, (pawl_sampler){0});
    pawl_set_uniforms(pass, SKY_FRAG_SLOT_RAYS, rays, sizeof *rays);
    pawl_draw(pass, 3, 1, 0, 0);
}

void render_frame(pawl_frame frame, pawl_texture screen, struct orbit orbit, double seconds) {
    if (model.ticks > 0) {
        model_pose(&model, seconds);
        PAWL_COPY(pass, frame, "joints") {
            pawl_write_buffer(pass, joints, 0, model.pose.at, model.pose.count * sizeof *model.pose.at);
        }
    }
    const pawl_texture_desc size = pawl_texture_describe(screen);
    mesh_vert_view view = {0};
    const sky_frag_rays rays = aim_eye(&view, orbit, (float)size.width / (float)size.height);
    aim_sun(&view);
    sort_blended(view.eye);
    draw_shadows(frame, view);

    if (table.id) cull_run(&cull, frame, &view);
    pawl_framebuffer_resize(targets, size.width, size.height);
    const pawl_render_desc desc = pawl_framebuffer_pass(targets, PAWL_LOAD_CLEAR, PAWL_STORE_DISCARD);
    PAWL_RENDER(pass, frame, &desc) {
        bind_model(pass, &view);
        draw_lit(pass, QUEUE_SOLID);
        draw_lit(pass, QUEUE_DISCARDING);
        draw_sky(pass, &rays);
        draw_lit(pass, QUEUE_BLENDED);
    }
    finish_draw(&finish, frame, pawl_framebuffer_color(targets, 0), screen);
}
