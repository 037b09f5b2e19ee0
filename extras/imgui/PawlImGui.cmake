# pawl_add_imgui(<target>) compiles the Dear ImGui renderer back end into a target that links pawl and has imgui.h.
function(pawl_add_imgui target)
    set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    target_sources(${target} PRIVATE "${here}/imgui_impl_pawl.cpp")
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${here}>")
    pawl_add_shaders(${target} "${here}/imgui_pawl.vert" "${here}/imgui_pawl.frag")
endfunction()
