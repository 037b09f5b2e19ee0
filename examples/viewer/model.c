/* Builds a model, and fits it to the stage. */
#include "model.h"

#include "common/matrix.h"

#include <SDL3/SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void *model_grow(void *elements, uint32_t count, uint32_t *capacity, size_t size) {
    if (count < *capacity) return elements;
    *capacity = count ? count * 2 : 16;
    void *grown = *capacity > count ? realloc(elements, *capacity * size) : NULL;
    if (grown) return grown;
    fputs("The model does not fit in memory.\n", stderr);
    exit(1);
}

material model_plain_material(void) {
    material plain = {.color = {1, 1, 1, 1}, .roughness = 1, .occlusion_strength = 1};
    for (uint32_t i = 0; i < MAPS; i++) plain.maps[i] = (mesh_frag_map){.u = {1, 0, 0}, .v = {0, 1, 0}, .image = i};
    return plain;
}

uint32_t model_add_node(struct model *model, uint32_t parent, struct aiMatrix4x4 local) {
    struct node node = {.parent = parent, .local = local, .world = model->nodes.at[parent].world};
    aiMultiplyMatrix4(&node.world, &local);
    return APPEND(model->nodes, node);
}

void model_add_part(struct model *model, part mesh, uint32_t node, bool skinned) {
    const material *look = &model->materials.at[mesh.material];
    const bool mirrored = aiMatrix4Determinant(&model->nodes.at[node].world) < 0;
    mesh.queue = look->blended                                     ? QUEUE_BLENDED
                 : look->two_sided || look->cutoff > 0 || mirrored ? QUEUE_DISCARDING
                                                                   : QUEUE_SOLID;
    if (!skinned) mesh.first_joint = APPEND(model->joints, (struct joint){node, IDENTITY});
    mesh.sphere[3] = skinned ? -1 : 0;
    APPEND(model->parts, mesh);
}

part model_add_ball(struct model *model) {
    enum { AROUND = 48, DOWN = 32 };
    const part ball = {.first_index = model->indices.count,
                       .indices = AROUND * DOWN * 6,
                       .first_vertex = model->vertices.count,
                       .vertices = (AROUND + 1) * (DOWN + 1)};
    for (uint32_t i = 0; i < ball.vertices; i++) {
        const uint32_t column = i % (AROUND + 1), row = i / (AROUND + 1), below = i + AROUND + 1;
        const float u = (float)column / (float)AROUND, v = (float)row / (float)DOWN, ring = sinf(v * TAU / 2);
        const struct aiVector3D at = {ring * sinf(u * TAU), cosf(v * TAU / 2), ring * cosf(u * TAU)};
        APPEND(model->vertices, (struct vertex){at, at, {{u, v}}, {1, 1, 1, 1}, {0}, {1}});
        const uint32_t quad[6] = {i, below, below + 1, i, below + 1, i + 1};
        for (int k = 0; k < 6 && column < AROUND && row < DOWN; k++) APPEND(model->indices, quad[k]);
    }
    return ball;
}

struct box {
    float low[3], high[3];
};
#define NO_BOX ((struct box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static void enclose(struct box *box, struct aiVector3D point) {
    const float at[3] = {point.x, point.y, point.z};
    for (int i = 0; i < 3; i++) {
        box->low[i] = fminf(box->low[i], at[i]);
        box->high[i] = fmaxf(box->high[i], at[i]);
    }
}

static void sphere_around(struct box box, float sphere[4]) {
    sphere[3] = 0;
    for (int i = 0; i < 3; i++) {
        sphere[i] = (box.low[i] + box.high[i]) / 2;
        sphere[3] = hypotf(sphere[3], box.high[i] - sphere[i]);
    }
}

/* Gives each part from `first` on its sphere, and returns the box around them all as they are posed. */
static struct box measure(struct model *model, uint32_t first) {
    struct box all = NO_BOX;
    model_pose(model, 0);
    for (uint32_t i = first; i < model->parts.count; i++) {
        part *one = &model->parts.at[i];
        struct box own = NO_BOX;
        for (uint32_t k = 0; k < one->vertices; k++) {
            const struct vertex *vertex = &model->vertices.at[one->first_vertex + k];
            enclose(&own, vertex->position);
            enclose(&all, model_skin(model, one, vertex));
        }
        const bool skinned = one->sphere[3] < 0;
        sphere_around(own, one->sphere);
        if (skinned) one->sphere[3] = -1;
    }
    return all;
}

/* A ball that is pressed flat, to catch the shadows. */
static void add_floor(struct model *model, float height) {
    material grey = model_plain_material();
    grey.color[0] = grey.color[1] = grey.color[2] = 0.12f;
    part disc = model_add_ball(model);
    disc.material = APPEND(model->materials, grey);
    const float wide = 1.5f * MODEL_RADIUS, thin = 0.02f;
    const struct aiMatrix4x4 place = {.a1 = wide, .b2 = thin, .c3 = wide, .b4 = height - 1.1f * thin, .d4 = 1};
    model_add_part(model, disc, model_add_node(model, NODE_WORLD, place), false);
    measure(model, model->parts.count - 1);
}

bool model_load(struct model *model, const char *path) {
    for (uint32_t i = 0; i < MAPS; i++) APPEND(model->images, (struct image){.map = (enum map)i});
    APPEND(model->nodes, (struct node){.local = IDENTITY, .world = IDENTITY});
    model_add_node(model, NODE_WORLD, IDENTITY);
    if (!path) model_invent(model);
    else if (!model_import(model, path)) return false;

    float sphere[4];
    const struct box box = measure(model, 0);
    sphere_around(box, sphere);
    const float scale = MODEL_RADIUS / sphere[3];
    if (!isnormal(scale)) {
        fprintf(stderr, "Cannot show %s: %s.\n", path,
                model->parts.count ? "its size is 0 or infinite" : "it has no triangles");
        return false;
    }
    aiMatrix4FromScalingQuaternionPosition(
        &model->nodes.at[NODE_FIT].local, &(struct aiVector3D){scale, scale, scale}, &(struct aiQuaternion){.w = 1},
        &(struct aiVector3D){-sphere[0] * scale, -sphere[1] * scale, -sphere[2] * scale});
    add_floor(model, (box.low[1] - sphere[1]) * scale);
    return true;
}

void model_free(struct model *model) {
    for (uint32_t i = 0; i < model->images.count; i++) SDL_free(model->images.at[i].path);
    void *lists[] = {model->vertices.at, model->indices.at, model->parts.at,  model->materials.at,
                     model->images.at,   model->nodes.at,   model->joints.at, model->pose.at};
    for (size_t i = 0; i < SDL_arraysize(lists); i++) free(lists[i]);
    aiReleaseImport(model->file);
    *model = (struct model){0};
}
