/* The viewer's own scene: a ring of balls from smooth to rough, lamps that circle, and a skinned stalk that sways. */
#include "common/matrix.h"
#include "model.h"

#include <math.h>
#include <string.h>

enum { BALLS = 12, LAMPS = 3, BONES = 6, KEYS = 17, SECONDS = 6 };

static void add_ball(struct model *model, part ball, uint32_t parent, float turns, float away, float y, float radius,
                     material look) {
    struct aiMatrix4x4 place = {.a1 = radius, .b2 = radius, .c3 = radius, .d4 = 1};
    place.a4 = away * sinf(turns * TAU), place.b4 = y, place.c4 = away * cosf(turns * TAU);
    ball.material = APPEND(model->materials, look);
    model_add_part(model, ball, model_add_node(model, parent, place), false);
}

static material painted(float hue, float metal, float roughness) {
    material look = model_plain_material();
    for (int i = 0; i < 3; i++) look.color[i] = 0.5f + 0.45f * cosf(TAU * (hue - (float)i / 3));
    look.metal = metal;
    look.roughness = roughness;
    return look;
}

/* A ball that is drawn out to the height of the bones. Each vertex follows the two that are nearest. */
static void add_stalk(struct model *model) {
    static struct aiQuatKey keys[KEYS];
    static const struct aiNodeAnim sway = {.mNumRotationKeys = KEYS, .mRotationKeys = keys};
    for (int i = 0; i < KEYS; i++) {
        const float share = (float)i / (KEYS - 1), half = 0.13f * sinf(share * TAU + 1);
        keys[i] =
            (struct aiQuatKey){share * (float)SECONDS, {cosf(half), 0, 0, sinf(half)}, aiAnimInterpolation_Linear};
    }

    const float step = 0.7f, height = step * (float)BONES;
    part stalk = model_add_ball(model);
    stalk.material = APPEND(model->materials, painted(0.36f, 0, 0.3f));
    stalk.first_joint = model->joints.count;
    for (uint32_t i = 0, node = NODE_FIT; i < BONES; i++) {
        struct aiMatrix4x4 local = IDENTITY, inverse_bind = IDENTITY;
        local.b4 = i ? step : 0;
        inverse_bind.b4 = -step * (float)i;
        node = model_add_node(model, node, local);
        model->nodes.at[node].keys = i ? &sway : NULL;
        APPEND(model->joints, (struct joint){node, inverse_bind});
    }
    for (uint32_t i = 0; i < stalk.vertices; i++) {
        struct vertex *vertex = &model->vertices.at[stalk.first_vertex + i];
        const struct aiVector3D at = vertex->position;
        const float bone = (at.y + 1) / 2 * (BONES - 1), lower = fminf(floorf(bone), BONES - 2);
        vertex->position = (struct aiVector3D){at.x / 2, (at.y + 1) / 2 * height, at.z / 2};
        vertex->normal.y /= height;
        memcpy(vertex->joints, (uint16_t[4]){(uint16_t)lower, (uint16_t)(lower + 1)}, sizeof vertex->joints);
        memcpy(vertex->weights, (float[4]){1 - (bone - lower), bone - lower}, sizeof vertex->weights);
    }
    model_add_part(model, stalk, NODE_FIT, true);
}

static void add_lamps(struct model *model, part ball) {
    static struct aiQuatKey keys[KEYS];
    static const struct aiNodeAnim spin = {.mNumRotationKeys = KEYS, .mRotationKeys = keys};
    for (int i = 0; i < KEYS; i++) {
        const float share = (float)i / (KEYS - 1), half = share * TAU / 2;
        keys[i] =
            (struct aiQuatKey){share * (float)SECONDS, {cosf(half), 0, sinf(half), 0}, aiAnimInterpolation_Linear};
    }
    const uint32_t hub = model_add_node(model, NODE_FIT, IDENTITY);
    model->nodes.at[hub].keys = &spin;
    for (int i = 0; i < LAMPS; i++) {
        material lamp = painted((float)i / (float)LAMPS + 0.05f, 0, 1);
        for (int c = 0; c < 3; c++) lamp.emission[c] = 24 * powf(lamp.color[c], 6);
        add_ball(model, ball, hub, (float)i / (float)LAMPS + 0.3f, 2, 2.2f, 0.18f, lamp);
    }
}

void model_invent(struct model *model) {
    const part ball = model_add_ball(model);
    for (int i = 0; i < BALLS; i++) {
        const float share = (float)i / (float)BALLS;
        add_ball(model, ball, NODE_FIT, share, 3, 0.62f, 0.62f, painted(share, (float)(i % 2), 0.1f + 0.7f * share));
    }
    add_lamps(model, ball);
    add_stalk(model);
    model->ticks = SECONDS;
    model->ticks_a_second = 1;
}
