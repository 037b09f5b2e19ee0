#include "textures.h"

#include <SDL3/SDL.h>
#include <png.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <turbojpeg.h>

enum { WORKERS = 4 };

static pawl_device gpu;
static const struct model *model;
static pawl_table table;
static SDL_Thread *workers[WORKERS];
static atomic_uint next_image;
static struct entry {
    _Atomic uint64_t texture; /* an id */
    pawl_sampler sampler;
} *entries; /* for each image */

/* The decoders fill in a texture's size and data, or else say why not through SDL_GetError. */
static void *make_room(pawl_texture_desc *desc, uint32_t width, uint32_t height) {
    if (SDL_max(width, height) > pawl_device_limit(gpu, PAWL_LIMIT_MAX_TEXTURE_2D)) {
        SDL_SetError("%u by %u is too large for this device", width, height);
        return NULL;
    }
    desc->width = width;
    desc->height = height;
    desc->data_size = (size_t)width * height * 4;
    void *texels = SDL_malloc(desc->data_size);
    desc->data = texels;
    return texels;
}

static bool decode_png(const uint8_t *bytes, size_t size, pawl_texture_desc *desc) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, bytes, size)) return SDL_SetError("%s", png.message);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    void *texels = make_room(desc, png.width, png.height);
    const bool ok = texels && (png_image_finish_read(&png, NULL, texels, 0, NULL) || SDL_SetError("%s", png.message));
    png_image_free(&png);
    return ok;
}

static bool decode_jpeg(const uint8_t *bytes, size_t size, pawl_texture_desc *desc) {
    tjhandle jpeg = tj3Init(TJINIT_DECOMPRESS);
    bool ok = jpeg && tj3DecompressHeader(jpeg, bytes, size) == 0;
    void *texels =
        ok ? make_room(desc, (uint32_t)tj3Get(jpeg, TJPARAM_JPEGWIDTH), (uint32_t)tj3Get(jpeg, TJPARAM_JPEGHEIGHT))
           : NULL;
    if (texels) ok = tj3Decompress8(jpeg, bytes, size, texels, 0, TJPF_RGBA) == 0;
    if (!ok) SDL_SetError("%s", tj3GetErrorStr(jpeg));
    tj3Destroy(jpeg);
    return ok && texels;
}

static bool decode(const uint8_t *bytes, size_t size, pawl_texture_desc *desc) {
    if (size >= 8 && png_sig_cmp(bytes, 0, 8) == 0) return decode_png(bytes, size, desc);
    if (size >= 2 && bytes[0] == 0xff && bytes[1] == 0xd8) return decode_jpeg(bytes, size, desc);
    return SDL_SetError("it is neither PNG nor JPEG");
}

static pawl_texture load(const struct image *image) {
    const bool is_color = image->map == MAP_COLOR || image->map == MAP_EMISSION;
    pawl_texture_desc desc = {.label = image->path,
                              .format = is_color ? PAWL_FORMAT_RGBA8_SRGB : PAWL_FORMAT_RGBA8_UNORM,
                              .levels = PAWL_ALL_LEVELS};
    size_t size = image->size;
    void *file = image->path ? SDL_LoadFile(image->path, &size) : NULL;
    const void *bytes = file ? file : image->bytes;
    pawl_texture texture = {0};
    if (bytes && decode(bytes, size, &desc)) texture = pawl_texture_create(gpu, &desc);
    else fprintf(stderr, "Leaving out %s: %s.\n", image->path ? image->path : "an embedded image", SDL_GetError());
    SDL_free((void *)desc.data);
    SDL_free(file);
    return texture;
}

static void publish(uint32_t image, pawl_texture texture) {
    entries[image].texture = texture.id;
    if (table.id) pawl_table_set_texture(table, image, texture, entries[image].sampler);
}

static int work(void *user) {
    (void)user;
    for (uint32_t i; (i = next_image++) < model->images.count;) {
        const pawl_texture texture = load(&model->images.at[i]);
        if (texture.id) publish(i, texture);
    }
    return 0;
}

static pawl_texture one_texel(const uint8_t texel[4]) {
    return pawl_texture_create(gpu, &(pawl_texture_desc){.width = 1, .height = 1, .data = texel, .data_size = 4});
}

bool textures_start(pawl_device device, const struct model *of, pawl_table into) {
    table = into;
    gpu = device;
    model = of;
    const pawl_texture white = one_texel((uint8_t[]){255, 255, 255, 255}), black = one_texel((uint8_t[4]){0}),
                       flat = one_texel((uint8_t[]){128, 128, 255, 255});
    bool ok = (entries = SDL_calloc(model->images.count, sizeof *entries)) != NULL;
    for (uint32_t i = 0; ok && i < model->images.count; i++) {
        const struct image *image = &model->images.at[i];
        const bool would_flash = image->map == MAP_EMISSION && i >= MAPS;
        entries[i].sampler = pawl_sampler_create(gpu, &image->sampler);
        publish(i, image->map == MAP_NORMAL ? flat : would_flash ? black : white);
    }
    next_image = MAPS;
    for (int i = 0; ok && i < WORKERS; i++) ok = (workers[i] = SDL_CreateThread(work, "textures", NULL)) != NULL;
    if (!ok) fprintf(stderr, "Cannot load the textures: %s\n", SDL_GetError());
    return ok;
}

void textures_wait(void) {
    for (int i = 0; i < WORKERS; i++) {
        SDL_WaitThread(workers[i], NULL);
        workers[i] = NULL;
    }
}

void textures_bind(pawl_pass pass, const material *look) {
    for (uint32_t i = 0; i < MAPS; i++) {
        const struct entry *entry = &entries[look->maps[i].image];
        pawl_bind_texture(pass, MESH_FRAG_SLOT_MAP_COLOR + i, (pawl_texture){entry->texture}, entry->sampler);
    }
}

void textures_stop(void) {
    if (model) next_image = model->images.count;
    textures_wait();
    SDL_free(entries);
    entries = NULL;
}
