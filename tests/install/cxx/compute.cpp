// Prints what examples/compute.c does, from C++17: descriptions are temporaries, and an exception leaves the scopes.
#include <pawl/glsl.h>
#include <pawl/pawl.h>

#include <array>
#include <cstdio>
#include <stdexcept>

namespace {

using numbers = std::array<uint32_t, 8>;

pawl_pipeline_desc squaring(pawl_device gpu) {
    pawl_pipeline_desc desc{};
    desc.compute = pawl_glsl_shader_create(gpu, {"square", "square.comp"});
    return desc;
}

pawl_render_desc clearing(pawl_texture target) {
    pawl_render_desc desc{};
    desc.colors[0].texture = target;
    return desc;
}

// Were the pass or the group left open, the frame's submit would fail.
void throw_inside_scopes(pawl_frame frame, pawl_texture target) {
    PAWL_GROUP(frame, "thrown") {
        PAWL_RENDER(pass, frame, clearing(target)) {
            throw std::runtime_error("thrown");
        }
    }
}

bool square(pawl_device gpu, numbers &data) {
    const pawl_buffer buffer = pawl_buffer_create(gpu, {"numbers", sizeof data, PAWL_BUFFER_STORAGE, data.data()});
    const pawl_texture target =
        pawl_texture_create(gpu, {"target", PAWL_TEXTURE_2D, PAWL_FORMAT_NONE, 4, 4, 0, 0, 0, PAWL_TEXTURE_TARGET});
    pawl_ticket result{};
    PAWL_FRAME(frame, gpu) {
        PAWL_RENDER(pass, frame, {"braces", {{target}}}) {
        }
        try {
            throw_inside_scopes(frame, target);
        } catch (const std::runtime_error &) {
            PAWL_COMPUTE(pass, frame, "square") {
                pawl_bind_pipeline(pass, pawl_pipeline_create(gpu, squaring(gpu)));
                pawl_bind_buffer(pass, 0, buffer, 0, PAWL_WHOLE);
                pawl_dispatch(pass, 1, 1, 1);
            }
        }
        result = pawl_read_buffer(frame, buffer, 0, PAWL_WHOLE);
        pawl_frame_submit(frame, nullptr);
    }
    return pawl_ticket_read(result, data.data(), sizeof data, PAWL_FOREVER) == PAWL_OK;
}

} // namespace

int main() {
    numbers data{1, 2, 3, 4, 5, 6, 7, 8};
    const pawl_device gpu = pawl_device_create({"from C++"});
    const bool ok = square(gpu, data);
    pawl_device_destroy(gpu);
    for (const uint32_t number : data) std::printf("%u\n", number);
    return ok ? 0 : 1;
}
