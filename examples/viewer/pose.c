/* Animation: from keys to the matrix of each joint. */
#include "model.h"

#include <math.h>

/* Keys of either kind. In a cubic spline, each value lies between two tangents. */
struct track {
    const char *keys;
    size_t stride;
    uint32_t count, components;
    enum aiAnimInterpolation kind;
};
#define TRACK(keys, count, components) \
    ((struct track){(const char *)(keys), sizeof *(keys), count, components, (count) ? (keys)->mInterpolation : 0})

static double time_at(struct track track, uint32_t key) { return *(const double *)(track.keys + key * track.stride); }

static const float *value_at(struct track track, uint32_t key) {
    return (const float *)(track.keys + key * track.stride + sizeof(double));
}

/* Leaves `out` as it is if there are no keys. */
static void sample(void *out, struct track track, double time, double ticks_a_second) {
    const uint32_t cubic = track.kind == aiAnimInterpolation_Cubic_Spline, width = cubic ? 3 : 1;
    if (track.count < width) return;
    uint32_t from = 0, to = track.count / width - 1;
    while (to - from > 1) {
        const uint32_t middle = from + (to - from) / 2;
        if (time_at(track, middle * width) <= time) from = middle;
        else to = middle;
    }
    from = from * width + cubic;
    to = to * width + cubic;
    const double start = time_at(track, from), end = time_at(track, to);
    float t = time >= end ? 1 : time <= start ? 0 : (float)((time - start) / (end - start));
    if (track.kind == aiAnimInterpolation_Step) t = floorf(t);

    const float *a = value_at(track, from), *b = value_at(track, to), seconds = (float)((end - start) / ticks_a_second);
    if (track.components == 4 && !cubic) {
        aiQuaternionInterpolate(out, (const void *)a, (const void *)b, t);
        return;
    }
    for (uint32_t i = 0; i < track.components; i++) {
        const float slopes = cubic ? (1 - t) * value_at(track, from + 1)[i] - t * value_at(track, to - 1)[i] : 0;
        ((float *)out)[i] = a[i] + (b[i] - a[i]) * (cubic ? t * t * (3 - 2 * t) : t) + slopes * t * (1 - t) * seconds;
    }
}

static struct aiMatrix4x4 animate(struct aiMatrix4x4 local, const struct aiNodeAnim *keys, double time, double rate) {
    struct aiVector3D scale, position;
    struct aiQuaternion turn;
    aiDecomposeMatrix(&local, &scale, &turn, &position);
    sample(&scale, TRACK(keys->mScalingKeys, keys->mNumScalingKeys, 3), time, rate);
    sample(&turn, TRACK(keys->mRotationKeys, keys->mNumRotationKeys, 4), time, rate);
    sample(&position, TRACK(keys->mPositionKeys, keys->mNumPositionKeys, 3), time, rate);
    aiQuaternionNormalize(&turn);

    /* assimp's own function for this scales after it turns, and glTF before. */
    struct aiMatrix4x4 scaling;
    aiMatrix4Scaling(&scaling, &scale);
    aiMatrix4FromScalingQuaternionPosition(&local, &(struct aiVector3D){1, 1, 1}, &turn, &position);
    aiMultiplyMatrix4(&local, &scaling);
    return local;
}

void model_pose(struct model *model, double seconds) {
    const double time = model->ticks > 0 ? fmod(seconds * model->ticks_a_second, model->ticks) : 0;
    for (uint32_t i = NODE_FIT; i < model->nodes.count; i++) {
        struct node *node = &model->nodes.at[i];
        const struct aiMatrix4x4 local =
            node->keys ? animate(node->local, node->keys, time, model->ticks_a_second) : node->local;
        node->world = model->nodes.at[node->parent].world;
        aiMultiplyMatrix4(&node->world, &local);
    }
    model->pose.count = 0;
    for (uint32_t i = 0; i < model->joints.count; i++) {
        struct aiMatrix4x4 matrix = model->nodes.at[model->joints.at[i].node].world;
        aiMultiplyMatrix4(&matrix, &model->joints.at[i].inverse_bind);
        aiTransposeMatrix4(&matrix);
        APPEND(model->pose, matrix);
    }
}

struct aiVector3D model_skin(const struct model *model, const part *of, const struct vertex *vertex) {
    const struct aiVector3D p = vertex->position;
    struct aiVector3D sum = {0};
    for (int i = 0; i < 4; i++) {
        const struct aiMatrix4x4 *m = &model->pose.at[of->first_joint + vertex->joints[i]];
        sum.x += vertex->weights[i] * (m->a1 * p.x + m->b1 * p.y + m->c1 * p.z + m->d1);
        sum.y += vertex->weights[i] * (m->a2 * p.x + m->b2 * p.y + m->c2 * p.z + m->d2);
        sum.z += vertex->weights[i] * (m->a3 * p.x + m->b3 * p.y + m->c3 * p.z + m->d3);
    }
    return sum;
}
