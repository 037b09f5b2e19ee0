/* Objects and errors of a layer built on pawl. */
#include "common.h"

#include <pawl/extend.h>

struct widget {
    pawl_buffer buffer;
    int *finishes;
};

static void finish_widget(void *state) {
    const struct widget *widget = state;
    pawl_buffer_destroy(widget->buffer);
    ++*widget->finishes;
}

static const pawl_class widget_class = {"widget", sizeof(struct widget), finish_widget};
static const pawl_class gadget_class = {"gadget", sizeof(struct widget), finish_widget};

static uint64_t make_widget(pawl_device gpu, int *finishes) {
    uint64_t id = 0;
    struct widget *widget = pawl_object_create("pawl_widget_create", gpu, &widget_class, &id);
    assert_non_null(widget);
    assert_null(widget->finishes);
    *widget = (struct widget){make_word(gpu, 1), finishes};
    return id;
}

FRESH_TEST(object_is_checked_like_any_handle_and_finished_once) {
    int *finishes = scratch(sizeof *finishes);
    const uint64_t id = make_widget(gpu, finishes);
    make_widget(gpu, finishes);
    void *state = NULL;
    assert_ok(pawl_object_find("pawl_widget_use", (pawl_frame){0}, &widget_class, id, &state));
    assert_ptr_equal(((struct widget *)state)->finishes, finishes);
    REFUSED_IN_FRAME("handle.invalid", pawl_object_find("pawl_gadget_use", frame, &gadget_class, id, &state));

    assert_ok(pawl_object_destroy("pawl_widget_destroy", &widget_class, id));
    assert_ok(pawl_object_destroy("pawl_widget_destroy", &widget_class, id));
    assert_int_equal(*finishes, 1);
    assert_refused(pawl_object_find("pawl_widget_use", (pawl_frame){0}, &widget_class, id, &state), "handle.ended");
    assert_mentions("pawl_widget_use", " widget ");
    assert_int_equal(pawl_handle_device(id).id, 0);
    assert_ok(pawl_device_destroy(gpu));
    assert_int_equal(*finishes, 2);
}

TEST(report_spoils_a_frame_once) {
    REFUSED_IN_FRAME("argument.range", pawl_report("pawl_widget_use", frame, "argument.range", "100%s is too much."),
                     pawl_report("pawl_widget_use", frame, "handle.ended", "Not reported."));
    assert_mentions("pawl_widget_use: 100%s is too much.");
}

struct uses {
    uint64_t read, written;
};

static void note_use(uint64_t id, bool is_texture, bool writes, void *user) {
    struct uses *uses = user;
    if (is_texture == writes) *(writes ? &uses->written : &uses->read) = id;
}

TEST(frame_lists_what_it_used_since_a_cursor) {
    const pawl_buffer buffer = make_word(gpu, RED);
    const pawl_texture texture = make_solid(gpu, 1, 1, 0), view = new_view(texture, .level = 0);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_copy_to_texture(pass, pawl_whole(view, 0), (pawl_buffer_pixels){.buffer = buffer});
    }
    uint64_t cursor = 0;
    struct uses first = {0}, second = {0};
    assert_ok(pawl_frame_uses(frame, &cursor, note_use, &first));
    assert_ok(pawl_frame_uses(frame, &cursor, note_use, &second));
    assert_true(first.read == buffer.id && first.written == view.id && !second.read && !second.written);
    assert_int_equal(pawl_frame_pass_count(frame), 1);
    assert_true(pawl_texture_origin(view).id == texture.id);
    pawl_texture_destroy(texture);
    assert_true(pawl_texture_origin(view).id == texture.id);
    pawl_frame_discard(frame);
}

TEST(discarded_contents_read_as_zeros_from_that_point_on) {
    const pawl_buffer buffer = make_word(gpu, RED), before = make_word(gpu, 0), after = make_word(gpu, BLUE);
    const pawl_texture texture = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 1, .height = 1, .depth = 2,
                                             .data = (uint32_t[]){RED, GREEN}, .data_size = 8);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_copy_buffer(pass, before, 0, buffer, 0, 4);
    }
    uint64_t cursor = 0;
    struct uses uses = {0};
    assert_ok(pawl_frame_uses(frame, &cursor, NULL, NULL));
    assert_ok(pawl_discard_contents(frame, buffer.id));
    assert_ok(pawl_discard_contents(frame, new_view(texture, .layer = 1, .layers = 1).id));
    assert_ok(pawl_frame_uses(frame, &cursor, note_use, &uses));
    assert_true(!uses.read && !uses.written && pawl_frame_pass_count(frame) == 1);
    PAWL_COPY(pass, frame, NULL) {
        pawl_copy_buffer(pass, after, 0, buffer, 0, 4);
    }
    assert_submits(frame);
    assert_int_equal(read_word(before, 0), RED);
    assert_int_equal(read_word(after, 0), 0);
    assert_region(pawl_whole(texture, 0), ((uint32_t[]){RED, 0}), 8);
}

TEST(frame_that_is_not_submitted_discards_nothing) {
    const pawl_buffer buffer = make_word(gpu, RED), mappable = make_buffer(gpu, PAWL_BUFFER_MAP_READ, NULL, 4);
    const pawl_texture texture = make_solid(gpu, 1, 1, GREEN);
    const pawl_frame dropped = pawl_frame_begin(gpu);
    assert_ok(pawl_discard_contents(dropped, buffer.id));
    assert_ok(pawl_frame_discard(dropped));
    REFUSED_IN_FRAME("buffer.usage", pawl_discard_contents(frame, texture.id),
                     pawl_discard_contents(frame, mappable.id));
    REFUSED_IN_FRAME("handle.invalid", pawl_discard_contents(frame, gpu.id));
    REFUSED_IN_FRAME("frame.pass-open", pawl_copy_begin(frame, NULL), pawl_discard_contents(frame, buffer.id));
    assert_int_equal(read_word(buffer, 0), RED);
    assert_texture_is(texture, GREEN);
}

FRESH_TEST(object_that_is_destroyed_while_entered_is_finished_at_the_last_leave) {
    int *finishes = scratch(sizeof *finishes);
    const uint64_t id = make_widget(gpu, finishes);
    void *state = NULL;
    pawl_object_leave(id);
    for (int i = 0; i < 2; i++)
        assert_ok(pawl_object_enter("pawl_widget_use", (pawl_frame){0}, &widget_class, id, &state));
    assert_refused(pawl_device_destroy(gpu), "callback.reentry");
    assert_ok(pawl_object_destroy("pawl_widget_destroy", &widget_class, id));
    assert_refused(pawl_object_enter("pawl_widget_use", (pawl_frame){0}, &widget_class, id, &state), "handle.ended");
    pawl_object_leave(id);
    assert_int_equal(*finishes, 0);
    pawl_object_leave(id);
    pawl_object_leave(id);
    assert_int_equal(*finishes, 1);
    assert_ok(pawl_device_destroy(gpu));
}
