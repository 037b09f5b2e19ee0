/* The tests of scopes. C and C++ close them in different ways, so each language compiles this file. */
#include "support/support.h"

enum way_out { BY_END, BY_RETURN, BY_GOTO, BY_BREAK, BY_CONTINUE, WAYS_OUT };

#define LEAVE(way)                      \
    if ((way) == BY_RETURN) return;     \
    if ((way) == BY_GOTO) goto outside; \
    if ((way) == BY_BREAK) break;       \
    if ((way) == BY_CONTINUE) continue

static void fill_in_scopes(pawl_frame frame, pawl_buffer buffer, uint32_t way) {
    PAWL_GROUP(frame, "outer") {
        PAWL_COPY(pass, frame, "fill") {
            PAWL_GROUP(frame, "inner") {
                pawl_fill_buffer(pass, buffer, 0, 4, way + 10);
                LEAVE(way);
            }
            LEAVE(way);
        }
        LEAVE(way);
    }
outside:
    pawl_mark(frame, "outside");
}

static void abandon_frame(pawl_device gpu, pawl_buffer buffer, uint32_t way) {
    PAWL_FRAME(frame, gpu) {
        fill_in_scopes(frame, buffer, way);
        LEAVE(way);
    }
outside:;
}

static void write_mapped(pawl_buffer buffer, uint32_t way) {
    PAWL_MAPPED(view, buffer, 0, PAWL_WHOLE, PAWL_FOREVER) {
        memcpy(view, &way, sizeof way);
        LEAVE(way);
    }
outside:;
}

TEST(scoped_passes_and_groups_close_on_every_way_out) {
    const pawl_buffer buffer = make_buffer(gpu, 0, NULL, 4);
    for (uint32_t way = 0; way < WAYS_OUT; way++) {
        pawl_status status = PAWL_PENDING;
        PAWL_FRAME(frame, gpu) {
            fill_in_scopes(frame, buffer, way);
            status = pawl_frame_submit(frame, NULL);
        }
        assert_ok(status);
        assert_int_equal(read_word(buffer, 0), way + 10);
    }
}

TEST(scoped_frame_is_discarded_on_every_way_out) {
    const pawl_buffer buffer = make_buffer(gpu, 0, NULL, 4);
    const uint32_t open = pawl_device_stats(gpu).frames_open;
    for (uint32_t way = 0; way < WAYS_OUT; way++) abandon_frame(gpu, buffer, way);
    assert_int_equal(pawl_device_stats(gpu).frames_open, open);
    assert_int_equal(read_word(buffer, 0), 0);
}

TEST(scoped_mapping_ends_on_every_way_out) {
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_MAP_WRITE, NULL, 4);
    for (uint32_t way = 0; way < WAYS_OUT; way++) {
        write_mapped(buffer, way);
        assert_int_equal(read_word(buffer, 0), way);
    }
}

TEST(scoped_mapping_that_fails_skips_its_block) {
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_MAP_WRITE, NULL, 4);
    bool ran = false;
    PAWL_MAPPED(view, buffer, 0, 8, PAWL_FOREVER) {
        (void)view, ran = true;
    }
    assert_reported("buffer.out-of-range");
    assert_false(ran);
}

TEST(scopes_after_an_error_report_nothing_more) {
    const pawl_buffer buffer = make_buffer(gpu, 0, NULL, 4);
    static pawl_render_desc no_targets;
    pawl_status status = PAWL_OK;
    PAWL_FRAME(frame, gpu) {
        PAWL_GROUP(frame, "group") {
            PAWL_RENDER(pass, frame, &no_targets) {
                pawl_draw(pass, 3, 1, 0, 0);
            }
        }
        fill_in_scopes(frame, buffer, BY_END);
        status = pawl_frame_submit(frame, NULL);
    }
    assert_refused(status, "pass.no-target");
}
