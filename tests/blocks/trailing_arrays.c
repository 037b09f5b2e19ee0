/* A one-element array that ends a storage block reaches to the end of what is bound, and no further. */
#include "api/common.h"

#include "trailing.comp.h"
#include "trailing_plain.h"
#include "trailing_recent.h"

enum { WORDS, PAIRS, NESTED, SIZED, INNER, BLOCKS, ROOM = 12 };

static void run(pawl_pipeline pipeline, const pawl_buffer buffers[BLOCKS], const uint64_t sizes[BLOCKS],
                pawl_device gpu) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, NULL) {
        pawl_bind_pipeline(pass, pipeline);
        for (uint32_t i = 0; i < BLOCKS; i++) pawl_bind_buffer(pass, i, buffers[i], 0, sizes[i]);
        pawl_dispatch(pass, 1, 1, 1);
    }
    assert_submits(frame);
}

static void make_buffers(pawl_device gpu, uint32_t count, pawl_buffer out[BLOCKS]) {
    const uint32_t contents[BLOCKS][ROOM] = {[WORDS] = {count}, [NESTED] = {1, 2, 3}};
    for (int i = 0; i < BLOCKS; i++) out[i] = make_buffer(gpu, PAWL_BUFFER_STORAGE, contents[i], sizeof contents[i]);
}

static const uint64_t four_elements[BLOCKS] = {20, 32, 24, 16, 16};

TEST(trailing_array_of_one_reaches_the_end) {
    static const uint32_t expected[BLOCKS][ROOM] = {[WORDS] = {4, 10, 11, 12, 13},
                                                    [PAIRS] = {0, 10, 1, 11, 2, 12, 3, 13},
                                                    [NESTED] = {1, 5, 23, 21, 22, 23},
                                                    [SIZED] = {30, 31, 32, 33},
                                                    [INNER] = {43}};
    const pawl_shader_desc *shaders[] = {&trailing_comp, &trailing_plain, &trailing_recent};
    for (size_t s = 0; s < LENGTH(shaders); s++) {
        pawl_buffer buffers[BLOCKS];
        make_buffers(gpu, 4, buffers);
        run(make_compute(gpu, shaders[s]), buffers, four_elements, gpu);
        for (int i = 0; i < BLOCKS; i++) assert_buffer(buffers[i], expected[i], sizeof expected[i]);
    }
}

TEST(trailing_array_of_one_reaches_no_other_buffer) {
    need_software(gpu);
    static const uint32_t zeros[256];
    pawl_buffer buffers[BLOCKS];
    make_buffers(gpu, 300, buffers);
    const pawl_buffer after = make_buffer(gpu, PAWL_BUFFER_STORAGE, zeros, sizeof zeros);
    const pawl_buffer spare = buffers[SIZED];
    buffers[SIZED] = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16);
    const pawl_buffer last = make_buffer(gpu, PAWL_BUFFER_STORAGE, zeros, sizeof zeros);
    run(make_compute(gpu, &trailing_comp), buffers, four_elements, gpu);
    assert_buffer(spare, zeros, ROOM * sizeof *zeros);
    assert_buffer(after, zeros, sizeof zeros);
    assert_buffer(last, zeros, sizeof zeros);
    assert_int_equal(read_word(buffers[WORDS], 0), 300);
    assert_int_equal(read_word(buffers[NESTED], 0), 1);
}

TEST(trailing_array_of_one_needs_its_element) {
    pawl_buffer buffers[BLOCKS];
    make_buffers(gpu, 1, buffers);
    const pawl_pipeline pipeline = make_compute(gpu, &trailing_comp);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, pipeline);
    for (uint32_t i = 0; i < BLOCKS; i++)
        pawl_bind_buffer(pass, i, buffers[i], 0, sizeof(trailing_comp_nested) - (i == NESTED ? 4 : 0));
    assert_refused(pawl_dispatch(pass, 1, 1, 1), "draw.block-size");
    pawl_frame_discard(frame);
}
