/* <pawl/vulkan.h>, and what only that back end has: <pawl/external.h> and <pawl/table.h>. */
#include "calls/pawl_stage.h"

#include <pawl/external.h>
#include <pawl/glsl.h>
#include <pawl/vulkan.h>
#include <unistd.h>

static struct sharer own;
static pawl_vulkan_handles handles;
static pawl_vulkan_features features;
static VkSemaphore timeline;
static uint64_t signalled;

static void open_own(void) {
    if (!open_sharer(&own, PAWL_BACKEND_VULKAN)) return;
    handles = pawl_vulkan_device(own.gpu);
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    if (vkCreateSemaphore(handles.device, &info, NULL, &timeline) != VK_SUCCESS) fail("Vulkan made no semaphore");
}

static const struct scope sharing = {open_own, close_frame, await_frame};

static void record_nothing(VkCommandBuffer commands, void *user) { (void)commands, (void)user; }

#define THROUGH ((pawl_vulkan_device_desc){.handles = handles, .get_instance_proc_addr = vkGetInstanceProcAddr})

CALL("vulkan_wants", sharing, MILLION) { pawl_vulkan_wants(handles.physical, &features); }
THEN("vulkan_wants_through", sharing) { pawl_vulkan_wants_through(&THROUGH, &features); }
THEN("vulkan_needs_through", sharing) { pawl_vulkan_needs_through(&THROUGH, &features); }
CALL("vulkan_needs", sharing, TWICE) { pawl_vulkan_needs(handles.physical, &features); }
THEN("vulkan_adopt + device_destroy", sharing) {
    const VkInstanceCreateInfo instance = {.pApplicationInfo = &(VkApplicationInfo){.apiVersion = VK_API_VERSION_1_3}};
    const VkDeviceCreateInfo device = {.pNext = &features.v10};
    pawl_device_destroy(pawl_vulkan_adopt(
        &(pawl_vulkan_device_desc){.handles = handles, .instance_info = &instance, .device_info = &device}, NULL));
}
CALL("vulkan_device", sharing, MILLION) { pawl_vulkan_device(own.gpu); }
THEN("vulkan_texture, again", sharing) { pawl_vulkan_texture(own.texture); }
THEN("vulkan_buffer, again", sharing) { pawl_vulkan_buffer(own.buffer); }

CALL("vulkan_wrap_texture", sharing, MILLION) {
    const pawl_vulkan_image raw = pawl_vulkan_texture(own.texture);
    const VkImageCreateInfo info = {.imageType = VK_IMAGE_TYPE_2D,
                                    .format = raw.format,
                                    .extent = {SIDE, SIDE, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    made[i] = pawl_vulkan_wrap_texture(own.gpu, &(pawl_vulkan_texture_desc){.image = raw.image, .info = info}).id;
}
THEN("texture_destroy, of Vulkan's", sharing) { pawl_texture_destroy(MADE(texture)); }
CALL("vulkan_wrap_buffer", sharing, MILLION) {
    const pawl_vulkan_range raw = pawl_vulkan_buffer(own.buffer);
    const VkBufferCreateInfo info = {.size = raw.size,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    made[i] = pawl_vulkan_wrap_buffer(own.gpu, &(pawl_vulkan_buffer_desc){.buffer = raw.buffer, .info = info}).id;
}
THEN("buffer_destroy, of Vulkan's", sharing) { pawl_buffer_destroy(MADE(buffer)); }

CALL("vulkan_commands", sharing, MILLION) { pawl_vulkan_commands(frame, record_nothing, WRITING(own)); }
CALL("buffer_create, vulkan_hand_over + buffer_destroy", sharing, MILLION) {
    const pawl_buffer buffer = pawl_buffer_create(own.gpu, &(pawl_buffer_desc){.size = PIECE_BYTES});
    pawl_vulkan_hand_over(frame, &(pawl_vulkan_handover_desc){.buffer = buffer});
    pawl_buffer_destroy(buffer);
}
CALL("vulkan_wait + vulkan_signal + their frame", sharing, MILLION) {
    const pawl_frame next = pawl_frame_begin(own.gpu);
    pawl_vulkan_wait(next, timeline, signalled);
    pawl_vulkan_signal(next, timeline, ++signalled);
    pawl_frame_submit(next, NULL);
}

/* ---- Descriptors and timelines ---- */

enum { FEW = 10 }; /* each export may hold a descriptor open */
static const pawl_buffer_desc exported_buffer = {.size = PIECE_BYTES};
static const pawl_texture_desc exported_texture = {.width = SIDE, .height = SIDE};
static pawl_external externals[FEW];

CALL("buffer_export + buffer_destroy", sharing, FEW) {
    pawl_buffer_destroy(pawl_buffer_export(own.gpu, &externals[i], &exported_buffer));
}
THEN("buffer_import + buffer_destroy", sharing) {
    pawl_buffer_destroy(pawl_buffer_import(own.gpu, &externals[i], &exported_buffer));
    close(externals[i].fd);
}
THEN("texture_export + texture_destroy", sharing) {
    pawl_texture_destroy(pawl_texture_export(own.gpu, &externals[i], &exported_texture));
}
THEN("texture_import + texture_destroy", sharing) {
    pawl_texture_destroy(pawl_texture_import(own.gpu, &externals[i], &exported_texture));
    close(externals[i].fd);
}
CALL("timeline_export + timeline_destroy", sharing, FEW) {
    pawl_timeline_destroy(pawl_timeline_export(own.gpu, &externals[i], NULL));
}
THEN("timeline_import + timeline_destroy", sharing) {
    pawl_timeline_destroy(pawl_timeline_import(own.gpu, &externals[i], NULL));
    close(externals[i].fd);
}
CALL("timeline_create", sharing, MILLION) { made[i] = pawl_timeline_create(own.gpu, NULL).id; }
THEN("frame_wait + frame_signal + their frame", sharing) {
    const pawl_frame next = pawl_frame_begin(own.gpu);
    pawl_frame_wait(next, MADE(timeline), 0);
    pawl_frame_signal(next, MADE(timeline), 1);
    pawl_frame_submit(next, NULL);
}
THEN("timeline_wait, when done", sharing) { pawl_timeline_wait(MADE(timeline), 1, PAWL_NOW, NULL); }
THEN("timeline_destroy", sharing) { pawl_timeline_destroy(MADE(timeline)); }

/* ---- Tables and addresses ---- */

static pawl_table tables[PAWL_TABLE_BUFFERS + 1];
static pawl_pipeline table_reader;

static void open_tables(void) {
    static const pawl_glsl_desc glsl = {
        .stage = PAWL_GLSL_COMPUTE,
        .source = "#version 450\n"
                  "#extension GL_EXT_nonuniform_qualifier : require\n"
                  "layout(binding = 0) uniform sampler2D textures[];\n"
                  "layout(set = 1, binding = 0) buffer Color { vec4 color; };\n"
                  "void main() { color = texelFetch(textures[gl_WorkGroupID.x], ivec2(0), 0); }\n"};
    if (!table_reader.id) {
        for (pawl_table_type type = 0; type < COUNT(tables); type++)
            tables[type] = pawl_table_create(gpu, &(pawl_table_desc){.type = type, .count = THOUSAND});
        table_reader = pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.compute = pawl_glsl_shader_create(gpu, &glsl)});
    }
    in_compute.open();
}

static const struct scope with_tables = {open_tables, close_pass, await_frame};

CALL("table_create", alone, THOUSAND) { made[i] = pawl_table_create(gpu, &(pawl_table_desc){.count = PATCH}).id; }
THEN("bind_pipeline, bind_table + dispatch", with_tables) {
    pawl_bind_pipeline(pass, table_reader);
    pawl_bind_table(pass, 0, MADE(table));
    pawl_dispatch(pass, 1, 1, 1);
}
THEN("table_destroy", in_frame) { pawl_table_destroy(MADE(table)); }
CALL("table_set_texture", with_tables, THOUSAND) {
    pawl_table_set_texture(tables[PAWL_TABLE_TEXTURES], i, stage.textures[0], stage.samplers[0]);
}
THEN("table_set_sampler", alone) { pawl_table_set_sampler(tables[PAWL_TABLE_SAMPLERS], i, stage.samplers[0]); }
THEN("table_set_buffer", alone) {
    pawl_table_set_buffer(tables[PAWL_TABLE_BUFFERS], i, stage.storage[1], 0, PAWL_WHOLE);
}
THEN("table_clear, in a table of each type", alone) {
    for (size_t type = 0; type < COUNT(tables); type++) pawl_table_clear(tables[type], i);
}

static pawl_device addresser;
static pawl_buffer addressed;

static void open_addresser(void) {
    if (!addresser.id) {
        addresser = pawl_device_create(&(pawl_device_desc){.features = PAWL_FEATURE_BUFFER_ADDRESSES});
        addressed =
            pawl_buffer_create(addresser, &(pawl_buffer_desc){.size = PIECE_BYTES, .usage = PAWL_BUFFER_STORAGE});
    }
    frame = pawl_frame_begin(addresser);
    pass = pawl_compute_begin(frame, "addresses");
}

static const struct scope with_addresses = {open_addresser, close_pass, await_frame};

CALL("buffer_address", with_addresses, MILLION) { pawl_buffer_address(addressed); }
THEN("declare_buffer", with_addresses) { pawl_declare_buffer(pass, addressed, false); }
