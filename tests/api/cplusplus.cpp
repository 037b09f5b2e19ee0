/* The headers, as a C++17 program uses them. */
#include "scopes.h"

#include "step.comp.h"

#include <pawl/extend.h>

#include <array>
#include <stdexcept>

TEST(compute_runs_from_cplusplus) {
    std::array<uint32_t, 3> words{1, 2, 3};
    pawl_buffer_desc buffer_desc{};
    buffer_desc.size = sizeof words;
    buffer_desc.usage = PAWL_BUFFER_STORAGE | PAWL_BUFFER_VERTEX;
    buffer_desc.data = words.data();
    const pawl_buffer buffer = pawl_buffer_create(gpu, &buffer_desc);
    pawl_pipeline_desc pipeline_desc{};
    pipeline_desc.compute = pawl_shader_create(gpu, &step_comp);
    const pawl_pipeline pipeline = pawl_pipeline_create(gpu, &pipeline_desc);

    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, "step") {
        pawl_bind_pipeline(pass, pipeline);
        pawl_bind_buffer(pass, PAWL_SLOT(0, 0), buffer, 0, PAWL_WHOLE);
        pawl_dispatch(pass, 3, 1, 1);
    }
    const auto keep = [](pawl_status, const void *bytes, size_t size, void *user) { memcpy(user, bytes, size); };
    pawl_ticket_then(pawl_read_buffer(frame, buffer, 0, PAWL_WHOLE), keep, words.data());
    finish(frame);
    assert_ok(pawl_device_poll(gpu));
    assert_true((words == std::array<uint32_t, 3>{4, 7, 10}));
}

#ifdef __cpp_exceptions
TEST(exception_closes_scopes) {
    const pawl_frame frame = pawl_frame_begin(gpu);
    try {
        PAWL_GROUP(frame, "group") {
            PAWL_COPY(pass, frame, "pass") {
                throw std::runtime_error("thrown");
            }
        }
    } catch (const std::runtime_error &error) {
        pawl_mark(frame, error.what());
    }
    assert_submits(frame);
}
#endif
