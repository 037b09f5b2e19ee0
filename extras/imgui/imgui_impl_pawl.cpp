#include "imgui_impl_pawl.h"

#include "imgui_pawl.frag.h"
#include "imgui_pawl.vert.h"

#include <algorithm>
#include <cstring>
#include <pawl/pawl.h>

namespace {

struct Variant {
    pawl_pass_layout layout;
    pawl_pipeline pipeline;
};

struct Backend {
    pawl_device device{};
    pawl_shader vertex{}, fragment{};
    pawl_sampler nearest{};
    ImVector<Variant> variants;
    ImGui_ImplPawl_RenderState state{};
};

Backend *backend() { return static_cast<Backend *>(ImGui::GetIO().BackendRendererUserData); }

pawl_pipeline pipeline_for(const pawl_pass_layout &layout) {
    Backend &b = *backend();
    for (const Variant &variant : b.variants)
        if (std::memcmp(&variant.layout, &layout, sizeof layout) == 0) return variant.pipeline;

    pawl_pipeline_desc desc{};
    desc.label = "Dear ImGui";
    desc.vertex = b.vertex;
    desc.fragment = b.fragment;
    desc.attributes[IMGUI_PAWL_VERT_INPUT_POSITION] = {PAWL_VERTEX_FLOAT2, 0, offsetof(ImDrawVert, pos)};
    desc.attributes[IMGUI_PAWL_VERT_INPUT_TEXEL] = {PAWL_VERTEX_FLOAT2, 0, offsetof(ImDrawVert, uv)};
    desc.attributes[IMGUI_PAWL_VERT_INPUT_COLOR] = {
        IM_COL32_R_SHIFT == 0 ? PAWL_VERTEX_UNORM8X4 : PAWL_VERTEX_UNORM8X4_BGRA, 0, offsetof(ImDrawVert, col)};
    desc.buffers[0].stride = sizeof(ImDrawVert);
    for (int i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        desc.colors[i].format = layout.colors[i];
        if (i > 0 && layout.colors[i] != PAWL_FORMAT_NONE) desc.colors[i].masked = PAWL_CHANNEL_ALL;
    }
    desc.colors[0].blend = PAWL_BLEND_ALPHA;
    desc.depth.format = layout.depth;
    desc.samples = layout.samples;
    const pawl_pipeline pipeline = pawl_pipeline_create(b.device, &desc);
    if (pipeline.id) b.variants.push_back({layout, pipeline});
    return pipeline;
}

pawl_status upload(ImTextureData &texture, ImTextureRect rect) {
    pawl_pixels pixels{};
    pixels.data = texture.GetPixelsAt(rect.x, rect.y);
    pixels.size = size_t(texture.GetSizeInBytes() - rect.y * texture.GetPitch() - rect.x * texture.BytesPerPixel);
    pixels.row_pitch = size_t(texture.GetPitch());
    ImVector<ImU32> white;
    if (texture.Format == ImTextureFormat_Alpha8) {
        white.reserve(rect.w * rect.h);
        for (int y = rect.y; y < rect.y + rect.h; y++)
            for (int x = rect.x; x < rect.x + rect.w; x++)
                white.push_back(IM_COL32(255, 255, 255, texture.Pixels[y * texture.Width + x]));
        pixels = {white.Data, size_t(white.size_in_bytes()), 0, 0};
    }
    const pawl_frame frame = pawl_frame_begin(backend()->device);
    PAWL_COPY(pass, frame, "Dear ImGui") {
        pawl_write_texture(pass, {{texture.TexID}, 0, rect.x, rect.y, 0, rect.w, rect.h, 1, false}, pixels);
    }
    return pawl_frame_submit(frame, nullptr);
}

void destroy(ImTextureData &texture) {
    pawl_texture_destroy({texture.TexID});
    texture.SetTexID(ImTextureID_Invalid);
    texture.SetStatus(ImTextureStatus_Destroyed);
}

// After a failure the status stays, so the next frame tries again.
void update(ImTextureData &texture) {
    if (texture.Status == ImTextureStatus_WantDestroy && texture.UnusedFrames > 0) destroy(texture);
    if (texture.Status != ImTextureStatus_WantCreate && texture.Status != ImTextureStatus_WantUpdates) return;

    ImTextureRect changed = texture.UpdateRect;
    if (texture.Status == ImTextureStatus_WantCreate) {
        pawl_texture_desc desc{};
        desc.label = "Dear ImGui";
        desc.width = uint32_t(texture.Width);
        desc.height = uint32_t(texture.Height);
        if (texture.TexID == ImTextureID_Invalid) texture.SetTexID(pawl_texture_create(backend()->device, &desc).id);
        changed = {0, 0, ImU16(texture.Width), ImU16(texture.Height)};
    }
    if (upload(texture, changed) == PAWL_OK) texture.SetStatus(ImTextureStatus_OK);
}

// Dear ImGui's colours are sRGB, which such targets do not take as they are.
bool holds_light(pawl_format format) {
    const char *name = pawl_format_describe(format).name;
    return name && (std::strstr(name, "SRGB") || std::strstr(name, "FLOAT"));
}

void bind_state(const ImDrawData &data, pawl_pass pass) {
    const pawl_pass_layout layout = pawl_pass_describe(pass).layout;
    const ImVec2 size = data.DisplaySize;
    imgui_pawl_vert_view view{};
    view.scale[0] = 2 / size.x;
    view.scale[1] = -2 / size.y;
    view.shift[0] = -1 - data.DisplayPos.x * view.scale[0];
    view.shift[1] = 1 - data.DisplayPos.y * view.scale[1];
    view.linear = holds_light(layout.colors[0]);
    backend()->state = {pass, {}};
    pawl_bind_pipeline(pass, pipeline_for(layout));
    pawl_set_uniforms(pass, IMGUI_PAWL_VERT_SLOT_VIEW, &view, sizeof view);
    pawl_set_viewport(pass, {0, 0, size.x * data.FramebufferScale.x, size.y * data.FramebufferScale.y, 0, 1});
}

void bind_geometry(const ImDrawList &list, pawl_pass pass) {
    pawl_set_vertices(pass, 0, list.VtxBuffer.Data, size_t(list.VtxBuffer.size_in_bytes()));
    pawl_set_indices(pass, list.IdxBuffer.Data, size_t(list.IdxBuffer.size_in_bytes()),
                     sizeof(ImDrawIdx) == 2 ? PAWL_INDEX_16 : PAWL_INDEX_32);
}

pawl_rect to_pixels(const ImDrawData &data, ImVec4 clip) {
    const auto pixel = [&](float value, size_t axis) {
        return int32_t(std::min(std::max(value - data.DisplayPos[axis], 0.0f), data.DisplaySize[axis]) *
                       data.FramebufferScale[axis]);
    };
    const int32_t x = pixel(clip.x, 0), y = pixel(clip.y, 1);
    return {x, y, std::max(pixel(clip.z, 0) - x, 0), std::max(pixel(clip.w, 1) - y, 0)};
}

void reset_state(const ImDrawList *, const ImDrawCmd *) {} // draw_list knows it by its address
void sample_linear(const ImDrawList *, const ImDrawCmd *) { backend()->state.Sampler = {}; }
void sample_nearest(const ImDrawList *, const ImDrawCmd *) { backend()->state.Sampler = backend()->nearest; }

void draw_list(const ImDrawData &data, const ImDrawList &list, pawl_pass pass) {
    const ImGui_ImplPawl_RenderState &state = backend()->state;
    bool has_geometry = false;
    for (const ImDrawCmd &command : list.CmdBuffer) {
        if (command.UserCallback == reset_state) {
            bind_state(data, pass);
            has_geometry = false;
        } else if (command.UserCallback) {
            command.UserCallback(&list, &command);
        } else if (command.ElemCount > 0) {
            if (!has_geometry) bind_geometry(list, pass);
            has_geometry = true;
            // Not GetTexID, which asserts when a texture could not be made. This way the frame is spoiled.
            const ImTextureRef image = command.TexRef;
            pawl_bind_texture(pass, IMGUI_PAWL_FRAG_SLOT_IMAGE, {image._TexData ? image._TexData->TexID : image._TexID},
                              state.Sampler);
            pawl_set_scissor(pass, to_pixels(data, command.ClipRect));
            pawl_draw_indexed(pass, command.ElemCount, 1, command.IdxOffset, int32_t(command.VtxOffset), 0);
        }
    }
}

constexpr ImGuiBackendFlags FLAGS = ImGuiBackendFlags_RendererHasVtxOffset | ImGuiBackendFlags_RendererHasTextures;

} // namespace

bool ImGui_ImplPawl_Init(pawl_device device) {
    IMGUI_CHECKVERSION();
    IM_ASSERT(!backend() && "The context already has a renderer back end.");
    pawl_sampler_desc nearest{};
    nearest.min = nearest.mag = nearest.mip = PAWL_FILTER_NEAREST;
    Backend *b = IM_NEW(Backend)();
    b->device = device;
    b->vertex = pawl_shader_create(device, &imgui_pawl_vert);
    b->fragment = pawl_shader_create(device, &imgui_pawl_frag);
    b->nearest = pawl_sampler_create(device, &nearest);

    ImGuiIO &io = ImGui::GetIO();
    io.BackendRendererUserData = b;
    io.BackendRendererName = "imgui_impl_pawl";
    io.BackendFlags |= FLAGS;
    if (!b->vertex.id || !b->fragment.id || !b->nearest.id) {
        ImGui_ImplPawl_Shutdown();
        return false;
    }
    ImGuiPlatformIO &platform = ImGui::GetPlatformIO();
    platform.Renderer_TextureMaxWidth = platform.Renderer_TextureMaxHeight =
        int(pawl_device_limit(device, PAWL_LIMIT_MAX_TEXTURE_2D));
    platform.DrawCallback_ResetRenderState = reset_state;
    platform.DrawCallback_SetSamplerLinear = sample_linear;
    platform.DrawCallback_SetSamplerNearest = sample_nearest;
    return true;
}

void ImGui_ImplPawl_Shutdown() {
    Backend *b = backend();
    if (!b) return;
    for (ImTextureData *texture : ImGui::GetPlatformIO().Textures)
        if (texture->RefCount == 1) destroy(*texture);
    for (const Variant &variant : b->variants) pawl_pipeline_destroy(variant.pipeline);
    pawl_shader_destroy(b->vertex);
    pawl_shader_destroy(b->fragment);
    pawl_sampler_destroy(b->nearest);
    IM_DELETE(b);

    ImGuiIO &io = ImGui::GetIO();
    io.BackendRendererUserData = nullptr;
    io.BackendRendererName = nullptr;
    io.BackendFlags &= ~FLAGS;
    ImGui::GetPlatformIO().ClearRendererHandlers();
}

void ImGui_ImplPawl_RenderDrawData(ImDrawData *draw_data, pawl_pass pass) {
    IM_ASSERT(backend() && "Call ImGui_ImplPawl_Init first.");
    if (draw_data->Textures)
        for (ImTextureData *texture : *draw_data->Textures) update(*texture);
    const pawl_rect whole = to_pixels(*draw_data, ImVec4(-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX));
    if (whole.width <= 0 || whole.height <= 0) return;

    bind_state(*draw_data, pass);
    ImGui::GetPlatformIO().Renderer_RenderState = &backend()->state;
    for (const ImDrawList *list : draw_data->CmdLists) draw_list(*draw_data, *list, pass);
    ImGui::GetPlatformIO().Renderer_RenderState = nullptr;
    pawl_set_scissor(pass, whole);
}
