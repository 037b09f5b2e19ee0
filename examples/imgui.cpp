// Dear ImGui's demo window, drawn by the renderer back end in extras/imgui. The rest of this file passes input on.
#include "common/app.h"

#include <SDL3/SDL_events.h>
#include <imgui_impl_pawl.h>

static ImGuiKey translate(SDL_Keycode key) {
    if (key >= SDLK_A && key <= SDLK_Z) return ImGuiKey(ImGuiKey_A + (key - SDLK_A));
    switch (key) {
    case SDLK_TAB: return ImGuiKey_Tab;
    case SDLK_LEFT: return ImGuiKey_LeftArrow;
    case SDLK_RIGHT: return ImGuiKey_RightArrow;
    case SDLK_UP: return ImGuiKey_UpArrow;
    case SDLK_DOWN: return ImGuiKey_DownArrow;
    case SDLK_PAGEUP: return ImGuiKey_PageUp;
    case SDLK_PAGEDOWN: return ImGuiKey_PageDown;
    case SDLK_HOME: return ImGuiKey_Home;
    case SDLK_END: return ImGuiKey_End;
    case SDLK_DELETE: return ImGuiKey_Delete;
    case SDLK_BACKSPACE: return ImGuiKey_Backspace;
    case SDLK_SPACE: return ImGuiKey_Space;
    case SDLK_RETURN: return ImGuiKey_Enter;
    case SDLK_ESCAPE: return ImGuiKey_Escape;
    default: return ImGuiKey_None;
    }
}

static void on_key(ImGuiIO &io, const SDL_KeyboardEvent &key) {
    io.AddKeyEvent(ImGuiMod_Ctrl, key.mod & SDL_KMOD_CTRL);
    io.AddKeyEvent(ImGuiMod_Shift, key.mod & SDL_KMOD_SHIFT);
    io.AddKeyEvent(ImGuiMod_Alt, key.mod & SDL_KMOD_ALT);
    io.AddKeyEvent(ImGuiMod_Super, key.mod & SDL_KMOD_GUI);
    io.AddKeyEvent(translate(key.key), key.down);
}

static void on_event(const SDL_Event *event) {
    ImGuiIO &io = ImGui::GetIO();
    switch (event->type) {
    case SDL_EVENT_MOUSE_MOTION: io.AddMousePosEvent(event->motion.x, event->motion.y); break;
    case SDL_EVENT_MOUSE_WHEEL: io.AddMouseWheelEvent(-event->wheel.x, event->wheel.y); break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
        if (event->button.button == SDL_BUTTON_LEFT) io.AddMouseButtonEvent(ImGuiMouseButton_Left, event->button.down);
        if (event->button.button == SDL_BUTTON_RIGHT)
            io.AddMouseButtonEvent(ImGuiMouseButton_Right, event->button.down);
        break;
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP: on_key(io, event->key); break;
    case SDL_EVENT_TEXT_INPUT: io.AddInputCharactersUTF8(event->text.text); break;
    case SDL_EVENT_WINDOW_FOCUS_GAINED: io.AddFocusEvent(true); break;
    case SDL_EVENT_WINDOW_FOCUS_LOST: io.AddFocusEvent(false); break;
    default: break;
    }
}

static bool start(const app *app) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    ImGui::GetIO().Fonts->AddFontDefaultVector();
    ImGui::GetStyle().FontSizeBase = 16;
    ImGui::GetStyle().WindowRounding = 6;
    return ImGui_ImplPawl_Init(app->gpu);
}

static void draw(const app *app, pawl_frame frame, pawl_texture screen) {
    static float background[3] = {0.13f, 0.27f, 0.4f};
    ImGui::GetIO().DisplaySize = ImVec2(float(app->width), float(app->height));
    ImGui::GetIO().DeltaTime = app->step;
    ImGui::NewFrame();
    ImGui::ShowDemoWindow();
    ImGui::SetNextWindowPos(ImVec2(80, 20), ImGuiCond_FirstUseEver);
    ImGui::SetNextWindowSize(ImVec2(540, 680), ImGuiCond_FirstUseEver);
    if (ImGui::Begin("pawl")) {
        ImGui::ColorPicker3("Background", background, ImGuiColorEditFlags_PickerHueWheel);
        ImGui::SeparatorText("Font atlas");
        const ImTextureData *atlas = ImGui::GetIO().Fonts->TexData;
        ImGui::Image(ImGui::GetIO().Fonts->TexRef, ImVec2(float(atlas->Width), float(atlas->Height)));
    }
    ImGui::End();
    ImGui::Render();

    pawl_render_desc desc{};
    desc.colors[0].texture = screen;
    desc.colors[0].clear = {background[0], background[1], background[2], 1};
    PAWL_RENDER(pass, frame, &desc) {
        ImGui_ImplPawl_RenderDrawData(ImGui::GetDrawData(), pass);
    }
}

static void stop() {
    if (!ImGui::GetCurrentContext()) return;
    ImGui_ImplPawl_Shutdown();
    ImGui::DestroyContext();
}

int main(int argc, char **argv) {
    app_desc desc{};
    desc.name = "imgui";
    desc.color_space = PAWL_COLOR_SRGB_ENCODED; // its styles are made for blending the encoded values
    desc.start = start;
    desc.draw = draw;
    desc.event = on_event;
    desc.stop = stop;
    return app_run(argc, argv, &desc);
}
