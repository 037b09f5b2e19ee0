"""Where the binding departs from what pawl.json alone would give."""

# These need the types of another library.
SKIPPED_HEADERS = {"sdl_gpu.h", "vulkan.h", "webgpu.h"}

# These are in pawl.raw alone, for programs or for the hand-written classes to call. So are the calls that release.
RAW_HEADERS = {"error.h", "extend.h", "interop.h"}
RAW_FUNCTIONS = {
    "pawl_adapter_list",
    "pawl_buffer_map",
    "pawl_bundle_end",
    "pawl_device_attach",
    "pawl_device_create",
    "pawl_device_detach",
    "pawl_device_on_lost",
    "pawl_feature_name",
    "pawl_frame_set_user",
    "pawl_frame_user",
    "pawl_glsl_changed",
    "pawl_glsl_compile",
    "pawl_glsl_free",
    "pawl_graph_encode",
    "pawl_graph_gpu_times",
    "pawl_has",
    "pawl_pass_detach",
    "pawl_pass_split",
    "pawl_pick_decode",
    "pawl_ring_enqueue",
    "pawl_ticket_then",
}

# These are private to the package, under these names, and a hand-written method wraps each.
WRAPPED = {
    "pawl_buffer_unmap": "unmapBytes",
    "pawl_bundle_begin": "beginBundle",
    "pawl_compute_begin": "beginCompute",
    "pawl_copy_begin": "beginCopy",
    "pawl_group_pop": "popGroup",
    "pawl_group_push": "pushGroup",
    "pawl_render_begin": "beginRender",
    "pawl_ticket_read": "readNative",
    "pawl_ticket_read_bgra": "readNativeBgra",
    "pawl_write_damage": "writeNativeDamage",
}

# Names that would clash with one of Java's or Kotlin's, or mislead.
NAMES = {
    "object": "objectId",
    "pawl_features": "Feature",
    "pawl_fence_wait": "await",
    "pawl_frame_status": "check",
    "pawl_frame_wait": "waitFor",
    "pawl_override": "GraphOverride",
    "pawl_pipeline_wait": "await",
    "pawl_timeline_wait": "await",
}

# The binding sets these fields or leaves them zero, as it does every callback and its `user`.
HIDDEN_FIELDS = {
    "pawl_buffer_desc": {"host"},
    "pawl_device_desc": {"allocator", "shared", "waker"},
    "pawl_encode_desc": {"parameters", "times"},
    "pawl_glsl_desc": {"allocator"},
}

# What only hand-written methods take and give.
TAKEN_STRUCTS = {"pawl_device_desc", "pawl_encode_desc"}
GIVEN_STRUCTS = {"pawl_adapter", "pawl_bound", "pawl_node_time", "pawl_pick", "pawl_shader_desc", "pawl_timing"}

# C has no limit on these parameters, so a negative one would keep the GPU busy with billions.
UNBOUNDED_COUNTS = {"instances", "vertices"}

# The JVM cannot collect during a critical call, so these never call back, and never wait for the GPU or a compiler.
# They may wait for the device's lock, whose holder never runs Java code: callbacks and the waker step out of it.
CRITICAL = {
    "pawl_bind_buffer",
    "pawl_bind_indices",
    "pawl_bind_sampler",
    "pawl_bind_vertices",
    "pawl_bind_texture",
    "pawl_dispatch",
    "pawl_draw",
    "pawl_draw_indexed",
    "pawl_set_indices",
    "pawl_set_scissor",
    "pawl_set_stencil_reference",
    "pawl_set_uniforms",
    "pawl_set_vertices",
    "pawl_set_viewport",
    "pawl_write_buffer",
}

# These free text that another call may have lent to another thread.
ENDS_LOANS = {"pawl_framebuffer_resize", "pawl_trace_save"}

# This may give PAWL_PENDING whatever the timeout.
PENDS_ANYWAY = {"pawl_surface_acquire"}
