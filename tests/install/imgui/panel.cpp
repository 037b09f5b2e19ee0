// Draws through the installed Dear ImGui back end, and fails unless the pixels are right.
#include <imgui_impl_pawl.h>
#include <pawl/pawl.h>

int main() {
    constexpr uint32_t SIDE = 8, COLOR = IM_COL32(10, 200, 30, 255);
    const pawl_device gpu = pawl_device_create(nullptr);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = ImVec2(SIDE, SIDE);
    if (!ImGui_ImplPawl_Init(gpu)) return 1;
    ImGui::NewFrame();
    ImGui::GetForegroundDrawList()->AddRectFilled(ImVec2(0, 0), ImVec2(SIDE, 1), COLOR);
    ImGui::Render();

    pawl_texture_desc target{};
    target.width = target.height = SIDE;
    target.usage = PAWL_TEXTURE_TARGET;
    pawl_render_desc desc{};
    desc.colors[0].texture = pawl_texture_create(gpu, target);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_RENDER(pass, frame, desc) {
        ImGui_ImplPawl_RenderDrawData(ImGui::GetDrawData(), pass);
    }
    const pawl_ticket ticket = pawl_read_texture(frame, pawl_whole(desc.colors[0].texture, 0));
    pawl_frame_submit(frame, nullptr);
    uint32_t pixels[SIDE][SIDE];
    const pawl_status status = pawl_ticket_read(ticket, pixels, sizeof pixels, PAWL_FOREVER);

    ImGui_ImplPawl_Shutdown();
    ImGui::DestroyContext();
    pawl_device_destroy(gpu);
    return status == PAWL_OK && pixels[0][0] == COLOR && pixels[1][0] == 0 ? 0 : 1;
}
