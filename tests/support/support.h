/* The fixture, and helpers that keep tests short. Each helper fails the test if one of its calls fails. */
#ifndef PAWL_TESTS_SUPPORT_SUPPORT_H
#define PAWL_TESTS_SUPPORT_SUPPORT_H

#include "support/fixture.h"

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

/* RGBA8 texels, as words. */
#define RGBA(r, g, b, a) ((uint32_t)(r) | (uint32_t)(g) << 8 | (uint32_t)(b) << 16 | (uint32_t)(a) << 24)
#define RED RGBA(255, 0, 0, 255)
#define GREEN RGBA(0, 255, 0, 255)
#define BLUE RGBA(0, 0, 255, 255)
#define WHITE RGBA(255, 255, 255, 255)

bool has_features(pawl_device gpu, pawl_features features);
/* These skip the test on a device that reports the thing missing. */
void need_features(pawl_device gpu, pawl_features features);
void need_format(pawl_device gpu, pawl_format format, pawl_texture_usage usage);
void need_limit(pawl_device gpu, pawl_limit limit, uint64_t at_least);
/* The GPU runs nothing, so what is read back means nothing: see noop.c. */
bool is_blind(void);
/* For a test that goes out of bounds on purpose, which could hang a real GPU if a guard were broken. */
void need_software(pawl_device gpu);

/* `data` may be NULL. */
pawl_buffer make_buffer(pawl_device gpu, pawl_buffer_usage usage, const void *data, uint64_t size);
/* 2D and sampled, from packed texels or NULL. */
pawl_texture make_texture(pawl_device gpu, pawl_format format, uint32_t width, uint32_t height, const void *data);
/* 2D, a target and, where the format can be, sampled. */
pawl_texture make_target(pawl_device gpu, pawl_format format, uint32_t width, uint32_t height);
pawl_shader make_shader(pawl_device gpu, const pawl_shader_desc *desc);
pawl_pipeline make_compute(pawl_device gpu, const pawl_shader_desc *shader);
/* `fragment` may be NULL. With no `state`, it draws into one RGBA8_UNORM target. */
pawl_pipeline make_pipeline(pawl_device gpu, const pawl_shader_desc *vertex, const pawl_shader_desc *fragment,
                            const pawl_pipeline_desc *state);
/* A render pass on one target, cleared to zeros. */
pawl_pass begin_drawing(pawl_frame frame, pawl_texture target);

/* Dispatches a shader, such as api/shaders/table.comp, that replaces each index in `words` with that entry of the
 * table. It asserts nothing. */
void look_up_entries(pawl_pass pass, pawl_pipeline reader, pawl_table table, pawl_buffer words);

/* Each read is a frame of its own, and waits. `size` is exactly that of the result. */
void read_buffer(pawl_buffer buffer, uint64_t offset, void *out, size_t size);
uint32_t read_word(pawl_buffer buffer, uint32_t index);
void read_region(pawl_region region, void *out, size_t size);
void read_texture(pawl_texture texture, void *out, size_t size);   /* level 0 */
uint32_t read_pixel(pawl_texture texture, uint32_t x, uint32_t y); /* of a format of 4 bytes */
/* Submits the frame and waits for it. */
void finish(pawl_frame frame);

/* The buffer starts with these bytes. */
#define assert_buffer(buffer, bytes, size) check_buffer(buffer, bytes, size, __FILE__, __LINE__)
/* The region holds these packed texels. */
#define assert_region(region, bytes, size) check_region(region, bytes, size, __FILE__, __LINE__)
/* Each texel of the region is this word, or as many of its low bytes as fit; wider texels repeat it. */
#define assert_region_is(region, word) check_region_is(region, word, __FILE__, __LINE__)
#define assert_texture_is(texture, word) assert_region_is(pawl_whole(texture, 0), word)
/* Each byte of the two words differs by at most `tolerance`. */
bool pixel_is_near(uint32_t actual, uint32_t expected, int tolerance);
#define assert_pixel_near(actual, expected, tolerance) check_pixel(actual, expected, tolerance, __FILE__, __LINE__)

/* Bytes of a region's packed texels. */
size_t region_size(pawl_region region);
/* Zeroed memory that lasts until the test ends. */
void *scratch(size_t size);

/* The same numbers for the same seed, everywhere. */
uint32_t random_next(uint64_t *seed);
uint32_t random_below(uint64_t *seed, uint32_t bound);
void *random_bytes(uint64_t seed, size_t size); /* in scratch memory */

/* A heap for pawl_device_desc that counts, and runs out on request. Any thread may use it. */
pawl_allocator counted_heap(void);
size_t heap_live_blocks(void);
size_t heap_requests(void);                /* so far */
void heap_fail_after(size_t more);         /* every request after these fails. SIZE_MAX: none does */
void heap_fail(size_t more, size_t count); /* only the next `count` after them do */
bool heap_has_failed(void);                /* since the last of those two calls */

void check_buffer(pawl_buffer buffer, const void *bytes, size_t size, const char *file, int line);
void check_region(pawl_region region, const void *bytes, size_t size, const char *file, int line);
void check_region_is(pawl_region region, uint32_t word, const char *file, int line);
void check_pixel(uint32_t actual, uint32_t expected, int tolerance, const char *file, int line);
void free_scratch(void);

#ifdef __cplusplus
}
#endif

#endif
