/* Runs the viewer on its own scene, and on a small glTF in the forms that users have. */
#include "picture.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

enum { SIDE = 16 };
static const uint32_t quarters[4] = {0xb02020, 0x20b020, 0x2020b0, 0xb0b020}; /* of the square's image, by row */

/* A square, unlit, on one joint. Just after the start the joint turns it upside down. */
static const struct square {
    float positions[4][3], uvs[4][2];
    uint8_t joints[4][4];
    float weights[4][4];
    uint16_t indices[6];
    float times[3], turns[3][3][4]; /* each between its two tangents */
    float inverse_bind[4][4];
} square = {{{-1, 1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, -1, 0}},
            {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
            {{0}},
            {{1}, {1}, {1}, {1}},
            {0, 2, 3, 0, 3, 1},
            {0, 0.01f, 1},
            {{{0}, {0, 0, 0, 1}}, {{0}, {0, 0, 1, 0}}, {{0}, {0, 0, 1, 0}}},
            {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}};

/* `buffer` and `image` say where those are. After the square, the buffer has `extra` bytes. */
static size_t describe(char *json, size_t capacity, const char *buffer, const char *image, size_t extra) {
    static const char format[] =
        "{'asset':{'version':'2.0'},'extensionsUsed':['KHR_materials_unlit'],'scene':0,'scenes':[{'nodes':[0,1]}],"
        "'nodes':[{'mesh':0,'skin':0},{'name':'pivot'}],'skins':[{'joints':[1],'inverseBindMatrices':7}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'JOINTS_0':2,'WEIGHTS_0':3},"
        "'indices':4,'material':0}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},"
        "'extensions':{'KHR_materials_unlit':{}}}],'textures':[{'source':0}],'images':[{%s}],"
        "'animations':[{'samplers':[{'input':5,'output':6,'interpolation':'CUBICSPLINE'}],"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}]}],"
        "'buffers':[{%s'byteLength':%zu}],"
        "'bufferViews':[{'buffer':0,'byteLength':%zu},{'buffer':0,'byteOffset':%zu,'byteLength':%zu}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3','min':[-1,-1,0],'max':[1,1,0]},"
        "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC2'},"
        "{'bufferView':0,'byteOffset':80,'componentType':5121,'count':4,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':96,'componentType':5126,'count':4,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':160,'componentType':5123,'count':6,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':172,'componentType':5126,'count':3,'type':'SCALAR','min':[0],'max':[1]},"
        "{'bufferView':0,'byteOffset':184,'componentType':5126,'count':9,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':328,'componentType':5126,'count':1,'type':'MAT4'}]}   ";
    const int length =
        snprintf(json, capacity, format, image, buffer, sizeof square + extra, sizeof square, sizeof square, extra);
    assert_int_in_range(length, 1, (int)capacity - 1);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    return (size_t)length / 4 * 4;
}

static const uint8_t *paint(void) {
    static uint8_t texels[SIDE * SIDE][3];
    for (int i = 0; i < SIDE * SIDE; i++)
        for (int c = 0; c < 3; c++)
            texels[i][c] = (uint8_t)(quarters[i / (SIDE * SIDE / 2) * 2 + i % SIDE / (SIDE / 2)] >> (16 - 8 * c));
    return *texels;
}

/* A text with a byte order mark, beside its buffer and a PNG. */
static void put_gltf(const char *path) {
    char text[4096] = "\xef\xbb\xbf";
    describe(text + 3, sizeof text - 3, "'uri':'the%20square.bin',", "'uri':'caf%C3%A9%20wall.png'", 0);
    put(path, text);
    put_bytes("my modèls/the square.bin", &square, sizeof square);
    png_image png = {.version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE, .format = PNG_FORMAT_RGB};
    assert_true(png_image_write_to_file(&png, "my modèls/café wall.png", 0, paint(), 0, NULL));
}

/* One file, with a JPEG in it. */
static void put_glb(const char *path) {
    struct {
        struct square square;
        uint8_t jpeg[4096];
    } buffer = {.square = square};
    tjhandle encoder = tj3Init(TJINIT_COMPRESS);
    tj3Set(encoder, TJPARAM_QUALITY, 95);
    tj3Set(encoder, TJPARAM_SUBSAMP, TJSAMP_444);
    tj3Set(encoder, TJPARAM_NOREALLOC, 1);
    assert_int_equal(tj3Compress8(encoder, paint(), SIDE, 0, SIDE, TJPF_RGB, &(uint8_t *){buffer.jpeg},
                                  &(size_t){sizeof buffer.jpeg}),
                     0);
    tj3Destroy(encoder);

    char file[16384];
    const uint32_t json =
        (uint32_t)describe(file + 20, 4096, "", "'bufferView':1,'mimeType':'image/jpeg'", sizeof buffer.jpeg);
    const uint32_t size = 28 + json + (uint32_t)sizeof buffer;
    memcpy(file, (uint32_t[]){0x46546c67, 2, size, json, 0x4e4f534a}, 20);
    memcpy(file + 20 + json, (uint32_t[]){sizeof buffer, 0x004e4942}, 8);
    memcpy(file + 28 + json, &buffer, sizeof buffer);
    put_bytes(path, file, size);
}

static struct run view(const char *frames, const char *path) {
    return run_program((PROGRAMS "viewer"), "--frames", frames, "--png", "out.png", path);
}

#define assert_color(picture, x, y, color, tolerance) \
    assert_int_in_range(distance_from((picture).pixels[(y) * (picture).width + (x)], color), 0, tolerance)

static void assert_square(bool upside_down) {
    const struct picture picture = load_picture("out.png");
    for (int i = 0; i < 4; i++)
        assert_color(picture, 540 + i % 2 * 200, 250 + i / 2 * 220, quarters[upside_down ? 3 - i : i], 12);
    free(picture.pixels);
}

static void own_scene_has_light_shadow_and_bloom(void **state) {
    (void)state;
    succeeds(view("1", NULL));
    const struct picture picture = load_picture("out.png");
    assert_color(picture, 640, 650, 0x706f73, 6);  /* the floor in the sun */
    assert_color(picture, 715, 440, 0x4f545f, 6);  /* and in the stalk's shadow */
    assert_color(picture, 560, 270, 0x8ee7a8, 16); /* the stalk, where only its bones can bring it */
    assert_color(picture, 621, 505, 0xf8f198, 24); /* a lamp of the sky, mirrored in the golden ball */
    const uint8_t *glow = picture.pixels[322 * picture.width + 774]; /* above the orange lamp */
    assert_int_in_range(glow[0] - glow[2], 10, 255);
    free(picture.pixels);
    const char *backend = getenv("PAWL_BACKEND");
    assert_int_equal(rename("out.png", kept_path(backend ? backend : "auto", "viewer")), 0);
}

static void text_file_finds_its_buffer_and_image(void **state) {
    (void)state;
    put_gltf("my modèls/正方形 1.gltf");
    succeeds(view("1", "my modèls/正方形 1.gltf"));
    assert_square(false);
}

static void binary_file_is_animated(void **state) {
    (void)state;
    put_glb("square.glb");
    succeeds(view("2", "square.glb"));
    assert_square(true);
}

/* The view is so narrow that some balls are outside it, and some on its edges. */
static void culling_changes_no_pixel(void **state) {
    (void)state;
    const char *backend = getenv("PAWL_BACKEND");
    if (!HAS_BENCH || (backend && strcmp(backend, "vulkan") != 0)) skip(); /* no other has tables */
    const char *bench = PROGRAMS "../bench/bench_model";
    assert_contains(succeeds(run_program(bench, "--frames", "1", "--size", "48", "160", "--png", "culled.png")),
                    "CPU ");
    succeeds(run_program(bench, "--frames", "1", "--size", "48", "160", "--png", "plain.png", "--plain"));
    const struct picture culled = load_picture("culled.png"), plain = load_picture("plain.png");
    for (int i = 0; i < 48 * 160; i++) {
        const uint8_t *pixel = plain.pixels[i];
        assert_color(culled, i, 0, (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]), 2);
    }
    free(culled.pixels);
    free(plain.pixels);
}

static void cut_in_half(const char *path) {
    size_t size;
    const char *bytes = get(path, &size);
    put_bytes(path, bytes, size / 2);
}

static void damaged_image_is_left_out(void **state) {
    (void)state;
    put_gltf("my modèls/a.gltf");
    cut_in_half("my modèls/café wall.png");
    const struct run run = view("1", "my modèls/a.gltf");
    assert_int_equal(run.status, 0);
    assert_contains(run.errors, "Leaving out my modèls/café wall.png: ");
}

static void damaged_and_unsupported_files_get_a_message(void **state) {
    (void)state;
    put_glb("cut.glb");
    cut_in_half("cut.glb");
    fails(view("1", "cut.glb"), 1, "Cannot load cut.glb: ");
    put_gltf("my modèls/a.gltf");
    cut_in_half("my modèls/the square.bin");
    fails(view("1", "my modèls/a.gltf"), 1, "Cannot load my modèls/a.gltf: ");
    cut_in_half("my modèls/a.gltf");
    fails(view("1", "my modèls/a.gltf"), 1, "it is damaged, or is not glTF");
    fails(view("1", "absent.glb"), 1, "Cannot load absent.glb: ");
    put("empty.gltf", "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{}]}");
    fails(view("1", "empty.gltf"), 1, "it has no triangles");
}

static void crash_of_the_loader_gets_a_message(void **state) {
    (void)state;
    put_gltf("my modèls/a.gltf");
    char text[4096];
    snprintf(text, sizeof text, "%s", get("my modèls/a.gltf", NULL));
    char *key = strstr(text, "inverseBindMatrices");
    if (key) *key = '_';
    put("my modèls/a.gltf", text);
    fails(view("1", "my modèls/a.gltf"), 1, "assimp crashed");
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(own_scene_has_light_shadow_and_bloom),
                                       folder_test(text_file_finds_its_buffer_and_image),
                                       folder_test(binary_file_is_animated),
                                       folder_test(culling_changes_no_pixel),
                                       folder_test(damaged_image_is_left_out),
                                       folder_test(damaged_and_unsupported_files_get_a_message),
                                       folder_test(crash_of_the_loader_gets_a_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
