// The Dear ImGui renderer back end.
#include <imgui_impl_pawl.h>

#include "support/support.h"

static const uint32_t SIDE = 64;

static void begin_ui(pawl_device gpu, float scale) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = ImVec2(SIDE / scale, SIDE / scale);
    ImGui::GetIO().DisplayFramebufferScale = ImVec2(scale, scale);
    assert_true(ImGui_ImplPawl_Init(gpu));
}

static void end_ui() {
    ImGui_ImplPawl_Shutdown();
    ImGui::DestroyContext();
}

static ImDrawList &new_list() {
    ImGui::NewFrame();
    return *ImGui::GetForegroundDrawList();
}

static pawl_frame record(pawl_device gpu, const pawl_render_desc &desc) {
    ImGui::Render();
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, &desc) {
        ImGui_ImplPawl_RenderDrawData(ImGui::GetDrawData(), pass);
    }
    return frame;
}

static pawl_render_desc onto(pawl_texture target) {
    pawl_render_desc desc{};
    desc.colors[0].texture = target;
    return desc;
}

TEST(colors_and_clips_hold_in_any_pass_and_at_any_scale) {
    const uint32_t textures = pawl_device_stats(gpu).textures;
    pawl_framebuffer_desc descs[2] = {};
    descs[0].colors[0].format = descs[1].colors[1].format = PAWL_FORMAT_RGBA8_UNORM;
    descs[1].colors[0].format = PAWL_FORMAT_RGBA8_SRGB;
    descs[1].depth.format = PAWL_FORMAT_D32_FLOAT;
    descs[1].samples = 4;
    begin_ui(gpu, 2);
    for (pawl_framebuffer_desc &desc : descs) {
        desc.width = desc.height = SIDE;
        const pawl_framebuffer targets = pawl_framebuffer_create(gpu, &desc);
        ImDrawList &list = new_list();
        list.PushClipRect(ImVec2(-50, -50), ImVec2(10, 5));
        list.AddRectFilled(ImVec2(0, 0), ImVec2(32, 32), IM_COL32(200, 100, 30, 255));
        list.PopClipRect();
        finish(record(gpu, pawl_framebuffer_pass(targets, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP)));
        const pawl_texture result = pawl_framebuffer_color(targets, 0);
        assert_pixel_near(read_pixel(result, 19, 9), RGBA(200, 100, 30, 255), 1);
        assert_int_equal(read_pixel(result, 20, 9), 0);
        assert_int_equal(read_pixel(result, 19, 10), 0);
        pawl_framebuffer_destroy(targets);
    }
    end_ui();
    assert_int_equal(pawl_device_stats(gpu).textures, textures);
}

TEST(glyphs_outlive_a_discarded_frame_in_both_formats) {
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    static uint32_t pixels[2][SIDE * SIDE];
    for (int alpha_only = 0; alpha_only < 2; alpha_only++) {
        begin_ui(gpu, 1);
        ImGui::GetIO().Fonts->TexDesiredFormat = alpha_only ? ImTextureFormat_Alpha8 : ImTextureFormat_RGBA32;
        for (int round = 0; round < 3; round++) { // the atlas is made, then updated, then only used
            new_list().AddText(ImVec2(2, 2), IM_COL32_WHITE, round ? "HW" : "");
            const pawl_frame frame = record(gpu, onto(target));
            assert_ok(round < 2 ? pawl_frame_discard(frame) : pawl_frame_submit(frame, nullptr));
        }
        read_texture(target, pixels[alpha_only], sizeof pixels[0]);
        end_ui();
    }
    int inked = 0;
    for (const uint32_t pixel : pixels[0]) inked += pixel == WHITE;
    assert_int_in_range(inked, 20, 80);
    assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);
}

TEST(images_follow_the_sampler_callbacks_past_16_bits_of_vertices) {
    const uint32_t texels[2] = {RED, BLUE};
    const pawl_texture image = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, 2, 1, texels);
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE);
    begin_ui(gpu, 1);
    ImDrawList &list = new_list();
    for (int i = 0; i < 17000; i++) list.AddRectFilled(ImVec2(0, 60), ImVec2(1, 61), IM_COL32_WHITE);
    list.AddCallback(ImGui::GetPlatformIO().DrawCallback_SetSamplerNearest, nullptr);
    list.AddImage(image.id, ImVec2(0, 0), ImVec2(64, 8));
    list.AddCallback(ImGui::GetPlatformIO().DrawCallback_ResetRenderState, nullptr);
    list.AddImage(image.id, ImVec2(0, 8), ImVec2(64, 16));
    finish(record(gpu, onto(target)));
    end_ui();
    assert_int_equal(read_pixel(target, 31, 4), RED);
    assert_pixel_near(read_pixel(target, 31, 12), RGBA(131, 0, 124, 255), 2);
}
