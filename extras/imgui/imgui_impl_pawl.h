// A renderer back end for Dear ImGui 1.92.8 or later. Pair it with any platform back end.
//
// An ImTextureID is a pawl_texture's id, as in ImGui::Image(texture.id, size).
#ifndef IMGUI_IMPL_PAWL_H
#define IMGUI_IMPL_PAWL_H

#include <imgui.h>
#include <pawl/pass.h>

// What ImGui::GetPlatformIO().Renderer_RenderState points to during a draw callback.
struct ImGui_ImplPawl_RenderState {
    pawl_pass Pass;
    pawl_sampler Sampler; // for the draws that follow. None: linear
};

// Both work on the current context. The device may be destroyed before the shutdown or after.
IMGUI_IMPL_API bool ImGui_ImplPawl_Init(pawl_device device);
IMGUI_IMPL_API void ImGui_ImplPawl_Shutdown();

// Draws into the first colour target of any render pass, and leaves its own viewport and a scissor that covers it.
// Changes to fonts go in a frame of their own, so the pass's frame may be discarded.
IMGUI_IMPL_API void ImGui_ImplPawl_RenderDrawData(ImDrawData *draw_data, pawl_pass pass);

#endif
