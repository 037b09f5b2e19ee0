/* A model in flat arrays, which the GPU takes as they are. */
#ifndef VIEWER_MODEL_H
#define VIEWER_MODEL_H

#include "mesh.frag.h"
#include "mesh.vert.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <pawl/pawl.h>

/* See shaders/scene.glsl. */
typedef mesh_vert_part part;
typedef mesh_frag_material material;
enum map { MAP_COLOR, MAP_METAL_ROUGH, MAP_NORMAL, MAP_OCCLUSION, MAP_EMISSION, MAPS };

/* Each has its own pipelines. Only a solid part can leave its back faces and its depth to the hardware. */
enum queue { QUEUE_SOLID, QUEUE_DISCARDING, QUEUE_BLENDED, QUEUES };

struct vertex {
    struct aiVector3D position, normal;
    float uvs[2][2];
    struct aiColor4D color;
    uint16_t joints[4]; /* counted from the part's first */
    float weights[4];
};

struct image {
    enum map map; /* its use. The first MAPS images have no source, and change nothing in a material */
    pawl_sampler_desc sampler;
    char *path;        /* of a PNG or JPEG file; or NULL, and then */
    const void *bytes; /* the contents of one, or NULL */
    size_t size;
};

struct node {
    uint32_t parent; /* comes before it. Node 0 is the world, and node 1 fits the model into MODEL_RADIUS */
    struct aiMatrix4x4 local, world;
    const struct aiNodeAnim *keys; /* or NULL */
};

struct joint {
    uint32_t node;
    struct aiMatrix4x4 inverse_bind;
};

#define LIST(type)                \
    struct {                      \
        type *at;                 \
        uint32_t count, capacity; \
    }
/* Appends an element, and gives its index. Without memory, it ends the program. */
#define APPEND(list, ...)                                                                  \
    ((list).at = model_grow((list).at, (list).count, &(list).capacity, sizeof *(list).at), \
     (list).at[(list).count] = (__VA_ARGS__), (list).count++)
void *model_grow(void *elements, uint32_t count, uint32_t *capacity, size_t size);

#define MODEL_RADIUS 4.0f
#define IDENTITY ((struct aiMatrix4x4){.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1})
enum { NODE_WORLD, NODE_FIT };

struct model {
    LIST(struct vertex) vertices;
    LIST(uint32_t) indices;
    LIST(part) parts;
    LIST(material) materials;
    LIST(struct image) images;
    LIST(struct node) nodes;
    LIST(struct joint) joints;
    LIST(struct aiMatrix4x4) pose; /* of each joint, by column */
    double ticks, ticks_a_second;  /* of the animation; 0 if there is none */
    const struct aiScene *file;    /* owns keys and embedded images */
};

/* Loads a file, or with NULL makes a scene, and puts it on a floor. Says why, if it fails. Free it either way. */
bool model_load(struct model *model, const char *path);
void model_free(struct model *model);
/* Works out `pose`. */
void model_pose(struct model *model, double seconds);
/* Where a vertex of a part is, in that pose. */
struct aiVector3D model_skin(const struct model *model, const part *of, const struct vertex *vertex);

/* Two sources fill a model, below NODE_FIT. */
bool model_import(struct model *model, const char *path);
void model_invent(struct model *model);

/* What they fill it with. */
material model_plain_material(void);
uint32_t model_add_node(struct model *model, uint32_t parent, struct aiMatrix4x4 local);
/* A mesh is a part that has only its ranges. Unless `skinned`, this adds the part's joint, at `node`. */
void model_add_part(struct model *model, part mesh, uint32_t node, bool skinned);
/* A ball of radius 1, as a mesh. */
part model_add_ball(struct model *model);

#endif
