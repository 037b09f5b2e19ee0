#include "modes.h"

#include "word.frag.h"

static pawl_device devices[PAWL_FAST_PATHS_FORCED + 1];

pawl_device device_in(pawl_fast_paths mode) {
    if (!devices[mode].id) devices[mode] = pawl_device_create(&(pawl_device_desc){.fast_paths = mode});
    assert_true(devices[mode].id);
    return devices[mode];
}

pawl_stats finish_counted(pawl_device gpu, pawl_frame frame) {
    const pawl_stats before = pawl_device_stats(gpu);
    finish(frame);
    pawl_stats stats = pawl_device_stats(gpu);
    stats.draw_calls -= before.draw_calls;
    stats.copy_calls -= before.copy_calls;
    stats.barriers -= before.barriers;
    stats.merged_draws -= before.merged_draws;
    for (size_t i = 0; i < LENGTH(stats.run_breaks); i++) stats.run_breaks[i] -= before.run_breaks[i];
    return stats;
}

pawl_pipeline words_pipeline(pawl_device gpu, const pawl_shader_desc *vertex) {
    return make_pipeline(gpu, vertex, &word_frag,
                         &(pawl_pipeline_desc){.colors[0].format = PAWL_FORMAT_R32_UINT, .topology = PAWL_POINTS});
}

pawl_texture words_target(pawl_device gpu) { return make_target(gpu, PAWL_FORMAT_R32_UINT, 16, 1); }

int main(int argc, char **argv) {
    const int status = run_tests(argc, argv);
    for (size_t i = 0; i < LENGTH(devices); i++) pawl_device_destroy(devices[i]);
    return status;
}
