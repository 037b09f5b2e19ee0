/* Devices, resources, surfaces and tickets. The count is how many are alive at once. */
#include "calls/pawl_stage.h"
#include "harness/cache_folder.h"

static const pawl_class widget_class = {.name = "widget", .size = 32};

static void ignore_loss(pawl_lost_reason reason, const char *message, void *user) {
    (void)reason, (void)message, (void)user;
}
static void ignore_result(pawl_status status, const void *bytes, size_t size, void *user) {
    (void)status, (void)bytes, (void)size, (void)user;
}
static void return_ticket(pawl_status status, pawl_ticket ticket, void *user) {
    (void)status, (void)user;
    pawl_ticket_cancel(ticket);
}

/* For the tickets of which a frame needs only one: each gets a frame of its own. */
static pawl_frame begin_own_frame(void) {
    pawl_frame own = pawl_frame_begin(gpu);
    pawl_pass_end(pawl_render_begin(own, &(pawl_render_desc){.colors[0].texture = stage.target}));
    return own;
}

static pawl_ticket read_own_frame(pawl_ticket (*read)(pawl_frame)) {
    pawl_frame own = begin_own_frame();
    pawl_ticket ticket = read(own);
    pawl_frame_submit(own, NULL);
    return ticket;
}

static void copy_own_frame(pawl_status (*copy)(pawl_ticket, pawl_frame)) {
    pawl_frame own = begin_own_frame();
    pawl_ticket ticket = take_ticket();
    copy(ticket, own);
    pawl_frame_submit(own, NULL);
    pawl_ticket_cancel(ticket);
}

static struct sharer failer;
static void open_failer(void) { open_sharer(&failer, PAWL_BACKEND_AUTO); }
static const struct scope failing = {open_failer, close_frame, await_frame};

static void present(pawl_surface surface) {
    pawl_frame own = pawl_frame_begin(gpu);
    pawl_texture screen;
    if (pawl_surface_acquire(surface, own, PAWL_FOREVER, &screen) != PAWL_OK) fail("the surface gave no texture");
    pawl_pass_end(pawl_render_begin(own, &(pawl_render_desc){.colors[0].texture = screen}));
    pawl_frame_submit(own, NULL);
}

CALL("device_create", alone, TWICE) { made[i] = pawl_device_create(NULL).id; }
THEN("adapter_list", alone) { pawl_adapter_list(PAWL_BACKEND_AUTO, NULL, 0, &(uint32_t){0}); }
THEN("device_trim", alone) { pawl_device_trim(MADE(device)); }
THEN("device_lose", alone) { pawl_device_lose(MADE(device)); }
THEN("device_destroy", alone) { pawl_device_destroy(MADE(device)); }
CALL("device_create with a cache + device_save_cache", alone, TWICE) {
    renew_cache_folder();
    pawl_device device = pawl_device_create(&(pawl_device_desc){.cache_folder = given_cache_folder()});
    pawl_device_save_cache(device);
    pawl_device_destroy(device);
    remove_cache_folder();
}

CALL("device_poll", alone, MILLION) { pawl_device_poll(gpu); }
CALL("device_detach + device_attach", alone, MILLION) {
    pawl_device_detach(gpu);
    pawl_device_attach(gpu);
}
CALL("device_borrow", alone, MILLION) { pawl_device_borrow(gpu); }
THEN("device_adapter", alone) { pawl_device_adapter(gpu); }
THEN("device_features", alone) { pawl_device_features(gpu); }
THEN("device_limit", alone) { pawl_device_limit(gpu, i % PAWL_LIMIT_COUNT); }
THEN("device_format", alone) { pawl_device_format(gpu, PAWL_FORMAT_RGBA8_UNORM); }
THEN("device_matrix_shape", alone) { pawl_device_matrix_shape(gpu, 0); }
THEN("device_allocator", alone) { pawl_device_allocator(gpu); }
CALL("device_stats", alone, MILLION) { pawl_device_stats(gpu); }
CALL("device_on_lost", alone, MILLION) { made[i] = pawl_device_on_lost(gpu, ignore_loss, NULL).id; }
THEN("watch_cancel", alone) { pawl_watch_cancel(MADE(watch)); }

CALL("version", alone, MILLION) { pawl_version(); }
THEN("has", alone) { pawl_has(i, 1); }
THEN("slot", alone) { pawl_slot(1, i % 16, 0); }
THEN("feature_name", alone) { pawl_feature_name(UINT64_C(1) << i % 16); }
THEN("limit_name", alone) { pawl_limit_name(i % PAWL_LIMIT_COUNT); }
THEN("backend_name", alone) { pawl_backend_name(PAWL_BACKEND_VULKAN); }
THEN("format_describe", alone) { pawl_format_describe(PAWL_FORMAT_RGBA8_UNORM); }
THEN("rule_at", alone) { pawl_rule_at(i % 16); }
THEN("last_error", alone) { pawl_last_error(); }
CALL("report + set_error_handler", alone, MILLION) {
    pawl_error_handler handler = pawl_set_error_handler((pawl_error_handler){0});
    pawl_report("bench", (pawl_frame){0}, pawl_rule_at(i % 16).name, "a detail.");
    pawl_set_error_handler(handler);
}
CALL("set_process_error_handler, twice", alone, MILLION) {
    pawl_set_process_error_handler(pawl_set_process_error_handler((pawl_error_handler){0}));
}
CALL("object_create", alone, MILLION) { pawl_object_create("bench", gpu, &widget_class, &made[i]); }
THEN("object_find", alone) { pawl_object_find("bench", (pawl_frame){0}, &widget_class, made[i], &(void *){NULL}); }
THEN("object_enter + object_leave", alone) {
    pawl_object_enter("bench", (pawl_frame){0}, &widget_class, made[i], &(void *){NULL});
    pawl_object_leave(made[i]);
}
THEN("object_destroy", alone) { pawl_object_destroy("bench", &widget_class, made[i]); }
/* On a device apart, since it remembers the failure. */
CALL("object_failed", failing, MILLION) { pawl_object_failed(failer.gpu); }
THEN("shader_failed", failing) { pawl_shader_failed(failer.gpu, "shader"); }
THEN("texture_failed", failing) { pawl_texture_failed(failer.gpu, "texture"); }

CALL("buffer_create", in_frame, MILLION) {
    made[i] = pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = PIECE_BYTES, .usage = PAWL_BUFFER_VERTEX}).id;
}
THEN("buffer_describe", alone) { pawl_buffer_describe(MADE(buffer)); }
THEN("handle_device", alone) { pawl_handle_device(made[i]); }
THEN("buffer_destroy", in_frame) { pawl_buffer_destroy(MADE(buffer)); }
CALL("buffer_create with data", in_frame, MILLION) {
    made[i] =
        pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = PIECE_BYTES, .usage = PAWL_BUFFER_VERTEX, .data = zeros})
            .id;
}
THEN("bind_vertices of each + draw", in_render) {
    pawl_bind_vertices(pass, 0, MADE(buffer), 0);
    draw();
}
THEN("buffer_destroy, after use", in_frame) { pawl_buffer_destroy(MADE(buffer)); }
CALL("buffer_map + buffer_unmap", alone, MILLION) {
    pawl_buffer_map(stage.mappable, 0, PAWL_WHOLE, PAWL_FOREVER, &(void *){NULL});
    pawl_buffer_unmap(stage.mappable);
}

CALL("texture_create", in_frame, MILLION) {
    made[i] = pawl_texture_create(gpu, &(pawl_texture_desc){.width = PATCH, .height = PATCH}).id;
}
THEN("texture_describe", alone) { pawl_texture_describe(MADE(texture)); }
THEN("whole", alone) { pawl_whole(MADE(texture), 0); }
THEN("texture_destroy", in_frame) { pawl_texture_destroy(MADE(texture)); }
CALL("texture_view", in_frame, MILLION) {
    made[i] = pawl_texture_view(stage.mipmapped, &(pawl_view_desc){.level = i % 4}).id;
}
THEN("texture_origin", alone) { pawl_texture_origin(MADE(texture)); }
THEN("texture_destroy, of a view", in_frame) { pawl_texture_destroy(MADE(texture)); }
CALL("sampler_create", alone, MILLION) { made[i] = pawl_sampler_create(gpu, &(pawl_sampler_desc){.wrap_v = i % 3}).id; }
THEN("sampler_destroy", in_frame) { pawl_sampler_destroy(MADE(sampler)); }
CALL("shader_create", alone, MILLION) {
    enum { GENERATOR_WORD = 2 };
    static uint32_t code[COUNT(frag_lit)];
    if (!code[0]) memcpy(code, frag_lit, sizeof code);
    code[GENERATOR_WORD]++; /* or the cache would know it */
    made[i] = pawl_shader_create(gpu, SHADER_DESC(code)).id;
}
THEN("shader_describe", alone) { pawl_shader_describe(MADE(shader)); }
THEN("shader_destroy", in_frame) { pawl_shader_destroy(MADE(shader)); }
CALL("shader_create, the same again + shader_destroy", alone, MILLION) {
    pawl_shader_destroy(pawl_shader_create(gpu, SHADER_DESC(frag_lit)));
}
CALL("pipeline_create, the same again", alone, MILLION) { made[i] = pawl_pipeline_create(gpu, &stage.drawing_desc).id; }
THEN("pipeline_wait", alone) { pawl_pipeline_wait(MADE(pipeline), PAWL_FOREVER); }
THEN("pipeline_destroy", in_frame) { pawl_pipeline_destroy(MADE(pipeline)); }
CALL("pipeline_slot", alone, MILLION) { pawl_pipeline_slot(stage.separate, "image_sampler"); }

CALL("surface_create, headless", alone, MILLION) {
    made[i] = pawl_surface_create(gpu, &(pawl_surface_desc){.width = SIDE, .height = SIDE}).id;
}
THEN("surface_describe", alone) { pawl_surface_describe(MADE(surface)); }
THEN("surface_resize", alone) { pawl_surface_resize(MADE(surface), PATCH, PATCH); }
THEN("surface_set_present_mode", alone) { pawl_surface_set_present_mode(MADE(surface), PAWL_PRESENT_MAILBOX); }
THEN("surface_acquire, the first + its frame", in_frame) { present(MADE(surface)); }
THEN("surface_acquire, the next + its frame", in_frame) { present(MADE(surface)); }
THEN("surface_destroy", alone) { pawl_surface_destroy(MADE(surface)); }

CALL("read_buffer", in_frame, MILLION) {
    made[i] = pawl_read_buffer(frame, stage.storage[0], piece_offset(i), PIECE_BYTES).id;
}
THEN("ticket_size", alone) { pawl_ticket_size(MADE(ticket)); }
THEN("ticket_read", alone) { pawl_ticket_read(MADE(ticket), (uint8_t[PIECE_BYTES]){0}, PIECE_BYTES, PAWL_FOREVER); }
CALL("read_texture", in_frame, MILLION) { made[i] = pawl_read_texture(frame, patch(stage.textures[0], i)).id; }
THEN("ticket_read_bgra", alone) {
    pawl_ticket_read_bgra(MADE(ticket), (uint8_t[PIECE_BYTES]){0}, PIECE_BYTES, PAWL_FOREVER);
}
CALL("read_timings + its frame", in_frame, MILLION) { made[i] = read_own_frame(pawl_read_timings).id; }
THEN("ticket_cancel", alone) { pawl_ticket_cancel(MADE(ticket)); }
CALL("read_occlusion + its frame", in_frame, MILLION) { pawl_ticket_cancel(read_own_frame(pawl_read_occlusion)); }
CALL("ticket_copy_timings + its frame", in_frame, MILLION) { copy_own_frame(pawl_ticket_copy_timings); }
CALL("read_group_timings + its frame", in_frame, MILLION) {
    pawl_ticket_cancel(read_own_frame(pawl_read_group_timings));
}
THEN("ticket_copy_group_timings + its frame", in_frame) { copy_own_frame(pawl_ticket_copy_group_timings); }
CALL("ticket_copy_occlusion + its frame", in_frame, MILLION) { copy_own_frame(pawl_ticket_copy_occlusion); }

CALL("ring_create", alone, MILLION) {
    made[i] = pawl_ring_create(gpu, &(pawl_ring_desc){.size = PIECE_BYTES, .slots = 1}).id;
}
THEN("ring_available", alone) { pawl_ring_available(MADE(ring)); }
THEN("ring_destroy", in_frame) { pawl_ring_destroy(MADE(ring)); }
CALL("ring_enqueue + device_poll", alone, MILLION) {
    pawl_ring_enqueue(stage.ring, return_ticket, NULL);
    pawl_device_poll(gpu);
}
CALL("ring_acquire", alone, THOUSAND) { made[i] = take_ticket().id; }
THEN("ticket_copy_buffer", in_frame) {
    pawl_ticket_copy_buffer(MADE(ticket), frame, stage.storage[0], piece_offset(i), PIECE_BYTES);
}
THEN("ticket_then", alone) { pawl_ticket_then(MADE(ticket), ignore_result, NULL); }
THEN("device_poll, for each callback", alone) {
    if (i == 0) pawl_device_poll(gpu);
}
CALL("ticket_copy_texture", in_frame, THOUSAND) {
    pawl_ticket ticket = take_ticket();
    pawl_ticket_copy_texture(ticket, frame, patch(stage.textures[0], i));
    pawl_ticket_cancel(ticket);
}
CALL("ticket_buffer, a pass + ticket_mark_encoded", in_frame, THOUSAND) {
    pawl_ticket ticket = take_ticket();
    pass = pawl_copy_begin(frame, "own copy");
    pawl_copy_buffer(pass, pawl_ticket_buffer(ticket), 0, stage.storage[0], 0, PIECE_BYTES);
    pawl_pass_end(pass);
    pawl_ticket_mark_encoded(ticket, frame, PIECE_BYTES);
    pawl_ticket_cancel(ticket);
}
