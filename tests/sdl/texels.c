/* Copies between textures and buffers that are not mappable. */
#include "own.h"

#include <string.h>

enum { WIDTH = 131, HEIGHT = 33 }; /* odd, so that small texels share words across rows */

/* Whether two codes of the format mean the same: those of SNORM for -1, and the NaNs of small floats. */
static bool has_twin_codes(const char *name) {
    return strstr(name, "SNORM") || strstr(name, "16_FLOAT") || strstr(name, "UFLOAT");
}

/* Random bytes, but depths must lie between 0 and 1. */
static uint8_t *random_texels(pawl_format format, size_t size, bool avoids_twins) {
    uint8_t *bytes = random_bytes(format, size);
    for (size_t i = 0; i < size; i++) {
        if (format == PAWL_FORMAT_D32_FLOAT && i % 4 == 3) bytes[i] = (bytes[i] & 0x1f) | 0x10;
        if (avoids_twins && format == PAWL_FORMAT_RG11B10_UFLOAT) bytes[i] &= (uint8_t)~(0x08020040u >> i % 4 * 8);
        else if (avoids_twins) bytes[i] = bytes[i] == 0x80 ? 0x81 : (bytes[i] & 0x7c) == 0x7c ? bytes[i] ^ 4 : bytes[i];
    }
    return bytes;
}

/* A frame whose commands present refuses any copy that would wait, so its submit shows that none does. */
static void assert_round_trip(pawl_device gpu, pawl_format format, bool presents) {
    const pawl_format_info info = pawl_format_describe(format);
    const size_t row = WIDTH * info.block_size, pitch = row + 2 * info.block_size;
    const size_t offset = info.depth ? 4 : info.block_size, size = offset + HEIGHT * pitch;
    const uint8_t *given = random_texels(format, size, presents && has_twin_codes(info.name));
    uint8_t *expected = random_bytes(0, size), *packed = scratch(HEIGHT * row), *got = scratch(size);
    const pawl_buffer from = make_buffer(gpu, PAWL_BUFFER_STORAGE, given, size);
    const pawl_buffer to = make_buffer(gpu, PAWL_BUFFER_STORAGE, expected, size);
    const pawl_texture texture =
        new_texture(.format = format, .width = WIDTH, .height = HEIGHT, .usage = pawl_device_format(gpu, format).usage);
    const pawl_sdl_frame_desc desc = {SDL_AcquireGPUCommandBuffer(pawl_sdl_device(gpu)), presents};
    const pawl_frame frame = pawl_sdl_frame_begin(gpu, &desc);
    PAWL_COPY(pass, frame, NULL) {
        pawl_copy_to_texture(pass, pawl_whole(texture, 0), (pawl_buffer_pixels){from, offset, pitch});
        pawl_copy_to_buffer(pass, (pawl_buffer_pixels){to, offset, pitch}, pawl_whole(texture, 0));
    }
    assert_submits(frame);
    for (size_t y = 0; y < HEIGHT; y++) {
        memcpy(packed + y * row, given + offset + y * pitch, row);
        memcpy(expected + offset + y * pitch, packed + y * row, row);
    }
    read_texture(texture, got, HEIGHT * row);
    if (memcmp(got, packed, HEIGHT * row) != 0) fail_msg("a copy into %s changed the bytes", info.name);
    read_buffer(to, 0, got, size);
    if (memcmp(got, expected, size) != 0) fail_msg("a copy from %s changed the bytes", info.name);
}

static void assert_round_trips(pawl_device gpu, bool presents) {
    for (pawl_format format = 1; format < PAWL_FORMAT_COUNT; format++) {
        const pawl_format_info info = pawl_format_describe(format);
        if (pawl_device_format(gpu, format).usage && info.block_size && info.block_width == 1 && !info.stencil)
            assert_round_trip(gpu, format, presents);
    }
}

TEST(every_format_keeps_every_bit_through_a_buffer) { assert_round_trips(gpu, false); }

TEST(every_format_keeps_its_values_with_no_wait) {
    need_features(gpu, PAWL_FEATURE_UNFORMATTED_STORAGE);
    assert_round_trips(gpu, true);
}

TEST(device_with_only_vulkan_1_0_keeps_every_bit_too) {
    const struct own own = own_create(false);
    assert_round_trips(own.gpu, false);
    own_destroy(own);
}
