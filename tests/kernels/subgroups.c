/* The size of subgroups, and operations on parts of them. */
#include "kernels.h"

#include "clusters.comp.h"
#include "counting.comp.h"
#include "cover.vert.h"
#include "paint.frag.h"
#include "step.comp.h"

enum { INVOCATIONS = 128 };

static uint32_t limit(pawl_device gpu, pawl_limit which) { return (uint32_t)pawl_device_limit(gpu, which); }

static pawl_pipeline new_counter(pawl_device gpu, uint32_t subgroup_size, uint32_t x, uint32_t y) {
    return new_pipeline(.compute = make_shader(gpu, &counting_comp), .subgroup_size = subgroup_size,
                        .constants = (pawl_constant[]){{0, x}, {1, y}}, .constant_count = 2);
}

TEST(subgroups_are_full_and_have_the_size_that_the_pipeline_sets) {
    need_features(gpu, PAWL_FEATURE_SUBGROUP_SIZE);
    const uint32_t least = limit(gpu, PAWL_LIMIT_MIN_SUBGROUP_SIZE), most = limit(gpu, PAWL_LIMIT_MAX_SUBGROUP_SIZE);
    assert_uint_in_range(least, 1, most);
    for (uint32_t size = least; size <= most; size *= 2) {
        uint32_t seen[2 * INVOCATIONS] = {0};
        run_kernel(gpu, new_counter(gpu, size, INVOCATIONS, 1), seen, sizeof seen);
        for (size_t i = 0; i < LENGTH(seen); i++) assert_int_equal(seen[i], size);
    }
}

TEST(subgroup_size_divides_the_workgroup_of_a_compute_pipeline) {
    const pawl_shader compute = make_shader(gpu, &step_comp), vertex = make_shader(gpu, &cover_vert);
    assert_none(new_pipeline(.compute = compute, .subgroup_size = 3), "pipeline.subgroup-size");
    assert_none(new_pipeline(.compute = compute, .subgroup_size = 1024), "pipeline.subgroup-size");
    assert_none(new_pipeline(.vertex = vertex, .fragment = make_shader(gpu, &paint_frag), .colors[0].format = RGBA8,
                             .subgroup_size = 32),
                "pipeline.subgroup-size");
    if (!has_features(gpu, PAWL_FEATURE_SUBGROUP_SIZE))
        assert_none(new_pipeline(.compute = compute, .subgroup_size = 1), "device.feature");
}

TEST(subgroup_size_keeps_to_the_limits) {
    need_features(gpu, PAWL_FEATURE_SUBGROUP_SIZE);
    const uint32_t least = limit(gpu, PAWL_LIMIT_MIN_SUBGROUP_SIZE), most = limit(gpu, PAWL_LIMIT_MAX_SUBGROUP_SIZE);
    const uint32_t too_many = limit(gpu, PAWL_LIMIT_MAX_WORKGROUP_SUBGROUPS) + 1;
    assert_none(new_counter(gpu, 2 * most, 2 * most, 1), "device.limit");
    assert_mentions("max_subgroup_size");
    if (least > 1) {
        assert_none(new_counter(gpu, least / 2, least, 1), "device.limit");
        assert_mentions("min_subgroup_size");
    }
    if (too_many && (uint64_t)least * too_many <= limit(gpu, PAWL_LIMIT_MAX_WORKGROUP_INVOCATIONS)) {
        assert_none(new_counter(gpu, least, least, too_many), "device.limit");
        assert_mentions("max_workgroup_subgroups");
    }
}

TEST(subgroups_add_and_rotate_in_clusters) {
    const pawl_shader shader = need_shader(gpu, &clusters_comp, PAWL_FEATURE_SUBGROUP_CLUSTERS);
    clusters_comp_lanes all = {0};
    run_kernel(gpu, new_pipeline(.compute = shader), &all, sizeof all);
    for (const clusters_comp_lane *lane = all.lanes; lane != all.lanes + INVOCATIONS; lane++) {
        const uint32_t cluster = lane->id / 4 * 4;
        assert_int_equal(lane->cluster_sum, 4 * cluster + 6);
        assert_int_equal(lane->rotated, (lane->id + 3) % lane->size);
        assert_int_equal(lane->rotated_in_cluster, cluster + (lane->id + 1) % 4);
    }
}
