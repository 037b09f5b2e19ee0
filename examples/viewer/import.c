/* Copies what assimp reads from a file into a model. */
#include "file.h"
#include "model.h"

#include <SDL3/SDL.h>
#include <assimp/GltfMaterial.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct import {
    struct model *model;
    const char *path;
    SDL_PropertiesID images, nodes; /* the index of each, by its name */
    LIST(part) meshes;
    LIST(const struct aiNode *) sources; /* of the nodes after NODE_FIT */
};

static float number(const struct aiMaterial *from, const char *key, unsigned type, unsigned index, float otherwise) {
    aiGetMaterialFloat(from, key, type, index, &otherwise);
    return otherwise;
}

static int integer(const struct aiMaterial *from, const char *key, unsigned type, unsigned index, int otherwise) {
    aiGetMaterialInteger(from, key, type, index, &otherwise);
    return otherwise;
}

static pawl_wrap wrap(int mode) {
    return mode == aiTextureMapMode_Clamp    ? PAWL_WRAP_CLAMP
           : mode == aiTextureMapMode_Mirror ? PAWL_WRAP_MIRROR
                                             : PAWL_WRAP_REPEAT;
}

/* Materials that use a picture in the same way share an image. */
static uint32_t add_image(struct import *import, struct image image, const char *name) {
    char key[sizeof(struct aiString) + 64];
    snprintf(key, sizeof key, "%d %d %d %d %s", image.map, image.sampler.wrap_u, image.sampler.wrap_v,
             image.sampler.mag, name);
    if (!SDL_HasProperty(import->images, key)) {
        const struct aiScene *file = import->model->file;
        const unsigned long embedded = name[0] == '*' ? strtoul(name + 1, NULL, 10) : file->mNumTextures;
        if (embedded < file->mNumTextures) {
            image.bytes = file->mTextures[embedded]->pcData;
            image.size = file->mTextures[embedded]->mWidth;
        } else {
            image.path = file_beside(import->path, name);
        }
        SDL_SetNumberProperty(import->images, key, APPEND(import->model->images, image));
    }
    return (uint32_t)SDL_GetNumberProperty(import->images, key, image.map);
}

static void import_map(struct import *import, const struct aiMaterial *from, enum map map, mesh_frag_map *to) {
    enum { GLTF_NEAREST = 9728 };
    static const unsigned types[MAPS] = {aiTextureType_DIFFUSE, aiTextureType_METALNESS, aiTextureType_NORMALS,
                                         aiTextureType_LIGHTMAP, aiTextureType_EMISSIVE};
    const unsigned type = types[map];
    struct aiString name;
    if (aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS) return;
    const bool nearest = integer(from, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0), 0) == GLTF_NEAREST;
    const pawl_sampler_desc sampler = {.mag = nearest ? PAWL_FILTER_NEAREST : PAWL_FILTER_LINEAR,
                                       .wrap_u = wrap(integer(from, AI_MATKEY_MAPPINGMODE_U(type, 0), 0)),
                                       .wrap_v = wrap(integer(from, AI_MATKEY_MAPPINGMODE_V(type, 0), 0))};

    /* assimp counts v from the bottom, and so its transforms too. This undoes both: see its glTF2Importer.cpp. */
    struct aiUVTransform t = {.mScaling = {1, 1}};
    aiGetMaterialUVTransform(from, AI_MATKEY_UVTRANSFORM(type, 0), &t);
    const float c = cosf(t.mRotation), s = -sinf(t.mRotation), x = t.mScaling.x, y = t.mScaling.y;
    *to = (mesh_frag_map){.u = {c * x, s * y, t.mTranslation.x - x / 2 * (s - c + 1)},
                          .v = {-s * x, c * y, y / 2 * (s + c - 1) + 1 - y - t.mTranslation.y},
                          .uv_set = (uint32_t)integer(from, AI_MATKEY_UVWSRC(type, 0), 0),
                          .image = add_image(import, (struct image){.map = map, .sampler = sampler}, name.data)};
}

static void import_material(struct import *import, const struct aiMaterial *from) {
    material to = model_plain_material();
    for (int i = 0; i < MAPS; i++) import_map(import, from, (enum map)i, &to.maps[i]);
    aiGetMaterialFloatArray(from, AI_MATKEY_COLOR_DIFFUSE, to.color, &(unsigned){4});
    aiGetMaterialFloatArray(from, AI_MATKEY_COLOR_EMISSIVE, to.emission, &(unsigned){3});
    for (int i = 0; i < 3; i++) to.emission[i] *= number(from, AI_MATKEY_EMISSIVE_INTENSITY, 1);
    const float gloss = number(from, AI_MATKEY_GLOSSINESS_FACTOR, -1); /* of the older specular-glossiness model */
    to.metal = gloss < 0 ? number(from, AI_MATKEY_METALLIC_FACTOR, 0) : 0;
    to.roughness = gloss < 0 ? number(from, AI_MATKEY_ROUGHNESS_FACTOR, 1) : 1 - gloss;
    if (to.maps[MAP_NORMAL].image >= MAPS)
        to.normal_scale = number(from, AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0), 1);
    to.occlusion_strength = number(from, AI_MATKEY_GLTF_TEXTURE_STRENGTH(aiTextureType_LIGHTMAP, 0), 1);
    to.two_sided = integer(from, AI_MATKEY_TWOSIDED, 0) != 0;
    to.unlit = integer(from, AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_Unlit;

    struct aiString mode = {0};
    aiGetMaterialString(from, AI_MATKEY_GLTF_ALPHAMODE, &mode);
    to.blended = strcmp(mode.data, "BLEND") == 0;
    to.cutoff = strcmp(mode.data, "MASK") == 0 ? number(from, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f) : 0;
    APPEND(import->model->materials, to);
}

static uint32_t node_named(const struct import *import, const struct aiString *name) {
    return (uint32_t)SDL_GetNumberProperty(import->nodes, name->data, NODE_FIT);
}

/* assimp lists the vertices of each bone, and a shader needs the bones of each vertex. */
static void import_bones(struct import *import, const struct aiMesh *from, struct vertex *vertices) {
    for (uint32_t i = 0; i < from->mNumBones; i++) {
        const struct aiBone *bone = from->mBones[i];
        APPEND(import->model->joints, (struct joint){node_named(import, &bone->mName), bone->mOffsetMatrix});
        for (uint32_t k = 0; k < bone->mNumWeights; k++) {
            struct vertex *vertex = &vertices[bone->mWeights[k].mVertexId];
            int slot = 0;
            while (slot < 3 && vertex->weights[slot] > 0) slot++;
            if (bone->mWeights[k].mWeight <= vertex->weights[slot]) continue;
            vertex->joints[slot] = (uint16_t)i;
            vertex->weights[slot] = bone->mWeights[k].mWeight;
        }
    }
}

static void import_mesh(struct import *import, const struct aiMesh *from) {
    struct model *model = import->model;
    part mesh = {.first_index = model->indices.count,
                 .first_vertex = model->vertices.count,
                 .vertices = from->mNumVertices,
                 .first_joint = model->joints.count,
                 .material = from->mMaterialIndex};
    for (uint32_t i = 0; i < from->mNumVertices; i++) {
        struct vertex vertex = {.position = from->mVertices[i], .color = {1, 1, 1, 1}, .weights = {!from->mNumBones}};
        if (from->mNormals) vertex.normal = from->mNormals[i];
        if (from->mColors[0]) vertex.color = from->mColors[0][i];
        for (int set = 0; set < 2 && from->mTextureCoords[set]; set++) {
            vertex.uvs[set][0] = from->mTextureCoords[set][i].x;
            vertex.uvs[set][1] = 1 - from->mTextureCoords[set][i].y;
        }
        APPEND(model->vertices, vertex);
    }
    for (uint32_t i = 0; i < from->mNumFaces; i++)
        for (int k = 0; k < 3 && from->mFaces[i].mNumIndices == 3; k++)
            APPEND(model->indices, from->mFaces[i].mIndices[k]);
    mesh.indices = model->indices.count - mesh.first_index;
    import_bones(import, from, model->vertices.at + mesh.first_vertex);
    APPEND(import->meshes, mesh);
}

static void import_node(struct import *import, const struct aiNode *from, uint32_t parent) {
    const uint32_t node = model_add_node(import->model, parent, from->mTransformation);
    SDL_SetNumberProperty(import->nodes, from->mName.data, node);
    APPEND(import->sources, from);
    for (uint32_t i = 0; i < from->mNumChildren; i++) import_node(import, from->mChildren[i], node);
}

static void import_parts(struct import *import) {
    for (uint32_t i = 0; i < import->sources.count; i++)
        for (uint32_t k = 0; k < import->sources.at[i]->mNumMeshes; k++) {
            const uint32_t mesh = import->sources.at[i]->mMeshes[k];
            if (mesh < import->meshes.count && import->meshes.at[mesh].indices)
                model_add_part(import->model, import->meshes.at[mesh], NODE_FIT + 1 + i,
                               import->model->file->mMeshes[mesh]->mNumBones > 0);
        }
}

static void import_animation(struct import *import, const struct aiAnimation *from) {
    import->model->ticks = from->mDuration;
    import->model->ticks_a_second = from->mTicksPerSecond;
    for (uint32_t i = 0; i < from->mNumChannels; i++) {
        const uint32_t node = node_named(import, &from->mChannels[i]->mNodeName);
        if (node != NODE_FIT) import->model->nodes.at[node].keys = from->mChannels[i];
    }
}

bool model_import(struct model *model, const char *path) {
    const struct aiScene *file = model->file = file_read(path);
    if (!file) return false;
    struct import import = {model, path, .images = SDL_CreateProperties(), .nodes = SDL_CreateProperties()};
    for (uint32_t i = 0; i < file->mNumMaterials; i++) import_material(&import, file->mMaterials[i]);
    if (file->mRootNode) import_node(&import, file->mRootNode, NODE_FIT);
    for (uint32_t i = 0; i < file->mNumMeshes; i++) import_mesh(&import, file->mMeshes[i]);
    import_parts(&import);
    if (file->mNumAnimations) import_animation(&import, file->mAnimations[0]);
    SDL_DestroyProperties(import.images);
    SDL_DestroyProperties(import.nodes);
    free(import.meshes.at);
    free(import.sources.at);
    return true;
}
