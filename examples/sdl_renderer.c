/* An ordinary SDL_Renderer program that shows a pawl scene as one of its textures, with no copy. */
#include "common/app.h"
#include "common/matrix.h"
#include "common/output.h"
#include "cube.vert.h"
#include "cube_encoded.h"

#include <SDL3/SDL.h>
#include <pawl/sdl_gpu.h>

enum { WIDTH = 1280, HEIGHT = 720, SIDE = 560, SAMPLES = 4 };

/* ---- The scene, which knows nothing of SDL ---- */

struct scene {
    pawl_texture picture;
    pawl_framebuffer targets;
    pawl_pipeline pipeline;
};

static struct scene make_scene(pawl_device gpu) {
    /* The renderer shows what it samples as it is, so the shader encodes. An SRGB format would be decoded again. */
    const pawl_format format = PAWL_FORMAT_RGBA8_UNORM, depth = PAWL_FORMAT_D32_FLOAT;
    const pawl_texture_desc picture = {
        .format = format, .width = SIDE, .height = SIDE, .usage = PAWL_TEXTURE_TARGET | PAWL_TEXTURE_SAMPLED};
    const pawl_framebuffer_desc targets = {.width = SIDE,
                                           .height = SIDE,
                                           .samples = SAMPLES,
                                           .colors = {{.format = format}},
                                           .depth = {.format = depth, .clear = 1}};
    const pawl_pipeline_desc state = {.colors = {{.format = format}},
                                      .depth = {.format = depth, .compare = PAWL_COMPARE_LESS, .write = true},
                                      .topology = PAWL_TRIANGLE_STRIP,
                                      .samples = SAMPLES};
    return (struct scene){pawl_texture_create(gpu, &picture), pawl_framebuffer_create(gpu, &targets),
                          app_pipeline(gpu, &cube_vert, &cube_encoded, state)};
}

static bool draw_scene(pawl_device gpu, const struct scene *scene, float time) {
    /* One strip can cover a cube. Each mask has a bit for each of its corners. */
    enum { CORNERS = 14 };
    static const unsigned masks[3] = {0x287a, 0x02af, 0x31e3};
    float strip[CORNERS][3];
    for (unsigned corner = 0; corner < CORNERS; corner++)
        for (int axis = 0; axis < 3; axis++) strip[corner][axis] = masks[axis] >> corner & 1 ? 1 : -1;
    cube_vert_scene uniforms;
    matrix_camera(uniforms.camera, (float[]){0, 0, 6.2f}, (float[]){0, 0, 0}, 0.6f, 1);
    matrix_turn(uniforms.model, 0.5f + time * 0.7f, 0.4f + time * 0.3f);

    pawl_render_desc desc = pawl_framebuffer_pass(scene->targets, PAWL_LOAD_CLEAR, PAWL_STORE_DISCARD);
    desc.colors[0].resolve = scene->picture;
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, &desc) {
        pawl_bind_pipeline(pass, scene->pipeline);
        pawl_set_vertices(pass, 0, strip, sizeof strip);
        pawl_set_uniforms(pass, CUBE_VERT_SLOT_SCENE, &uniforms, sizeof uniforms);
        pawl_draw(pass, CORNERS, 1, 0, 0);
    }
    return pawl_frame_submit(frame, NULL) == PAWL_OK;
}

/* ---- Joining the two ---- */

static SDL_GPUDevice *make_sdl_device(void) {
    const SDL_PropertiesID properties = SDL_CreateProperties();
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_DEBUGMODE_BOOLEAN, false);
    SDL_GPUDevice *device =
        pawl_sdl_prepare(properties) == PAWL_OK ? SDL_CreateGPUDeviceWithProperties(properties) : NULL;
    SDL_DestroyProperties(properties);
    return device;
}

static SDL_Texture *share_texture(SDL_Renderer *renderer, pawl_texture picture) {
    const SDL_PropertiesID properties = SDL_CreateProperties();
    SDL_SetPointerProperty(properties, SDL_PROP_TEXTURE_CREATE_GPU_TEXTURE_POINTER, pawl_sdl_texture(picture));
    SDL_SetNumberProperty(properties, SDL_PROP_TEXTURE_CREATE_FORMAT_NUMBER, SDL_PIXELFORMAT_RGBA32);
    SDL_SetNumberProperty(properties, SDL_PROP_TEXTURE_CREATE_WIDTH_NUMBER, SIDE);
    SDL_SetNumberProperty(properties, SDL_PROP_TEXTURE_CREATE_HEIGHT_NUMBER, SIDE);
    SDL_Texture *texture = SDL_CreateTextureWithProperties(renderer, properties);
    SDL_DestroyProperties(properties);
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND_PREMULTIPLIED);
    return texture;
}

/* ---- The SDL program ---- */

static void draw_page(SDL_Renderer *renderer, SDL_Texture *cube) {
    SDL_SetRenderDrawColor(renderer, 232, 228, 218, 255);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, 32, 44, 72, 255);
    SDL_RenderFillRect(renderer, &(SDL_FRect){0, 0, 420, HEIGHT});
    SDL_RenderTexture(renderer, cube, NULL, &(SDL_FRect){570, 80, SIDE, SIDE});
    for (int i = 0; i < 3; i++)
        SDL_RenderTextureRotated(renderer, cube, NULL, &(SDL_FRect){30 + 120 * (float)i, 540, 120, 120}, 40.0 * i, NULL,
                                 SDL_FLIP_NONE);

    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
    SDL_SetRenderScale(renderer, 2, 2);
    SDL_RenderDebugText(renderer, 20, 40, "SDL draws the page.");
    SDL_RenderDebugText(renderer, 20, 56, "pawl draws the cube.");
    SDL_SetRenderScale(renderer, 1, 1);
}

static bool save_page(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *read = SDL_RenderReadPixels(renderer, NULL), *page = SDL_ConvertSurface(read, SDL_PIXELFORMAT_RGBA32);
    const bool saved = page && output_png(path, page->pixels, PAWL_FORMAT_RGBA8_UNORM, WIDTH, HEIGHT);
    SDL_DestroySurface(page);
    SDL_DestroySurface(read);
    return saved;
}

static bool should_quit(void) {
    bool quit = false;
    for (SDL_Event event; SDL_PollEvent(&event);)
        quit |= event.type == SDL_EVENT_QUIT || (event.type == SDL_EVENT_KEY_DOWN && event.key.key == SDLK_ESCAPE);
    return quit;
}

/* `frames` is 0 for no end. */
static bool show(SDL_Renderer *renderer, pawl_device gpu, uint32_t frames, const char *png) {
    const struct scene scene = make_scene(gpu);
    SDL_Texture *cube = share_texture(renderer, scene.picture);
    if (!cube) return false;
    if (png)
        SDL_SetRenderTarget(
            renderer, SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_TARGET, WIDTH, HEIGHT));
    SDL_SetRenderVSync(renderer, 1);
    for (uint32_t frame = 0; (!frames || frame < frames) && !should_quit(); frame++) {
        /* One queue runs both, so the renderer sees what was submitted before its own commands. */
        if (!draw_scene(gpu, &scene, png ? (float)frame / 60 : (float)SDL_GetTicks() / 1000)) return false;
        draw_page(renderer, cube);
        if (!png) SDL_RenderPresent(renderer);
    }
    return !png || save_page(renderer, png);
}

static bool run(uint32_t frames, const char *png) {
    if (png) SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    SDL_GPUDevice *device = SDL_Init(SDL_INIT_VIDEO) ? make_sdl_device() : NULL;
    SDL_Window *window = device && !png ? SDL_CreateWindow("sdl_renderer", WIDTH, HEIGHT, 0) : NULL;
    SDL_Renderer *renderer = device && (png || window) ? SDL_CreateGPURenderer(device, window) : NULL;
    const pawl_device gpu =
        renderer ? pawl_sdl_adopt(&(pawl_sdl_device_desc){device, .prepared = true}, NULL) : (pawl_device){0};
    const bool shown = gpu.id && show(renderer, gpu, frames, png);
    if (!shown && *SDL_GetError()) fprintf(stderr, "sdl_renderer: %s\n", SDL_GetError());
    SDL_DestroyRenderer(renderer); /* with its textures, before the one that pawl lent it */
    pawl_device_destroy(gpu);
    SDL_DestroyWindow(window);
    SDL_DestroyGPUDevice(device);
    SDL_Quit();
    return shown;
}

int main(int argc, char **argv) {
    uint32_t frames = 0;
    const char *png = NULL;
    for (int i = 1; i < argc; i += 2) {
        const bool is_png = i + 1 < argc && SDL_strcmp(argv[i], "--png") == 0;
        if (is_png) png = argv[i + 1];
        if (is_png || (i + 1 < argc && SDL_strcmp(argv[i], "--frames") == 0 && app_parse_count(argv[i + 1], &frames)))
            continue;
        fputs("Usage: sdl_renderer [--frames N] [--png FILE]\n", stderr);
        return 2;
    }
    return run(png && !frames ? 10 : frames, png) ? 0 : 1;
}
