/* Storage with a size of 0. */
#include "api/common.h"

#include "empty.comp.h"

static pawl_status run_on_nothing(pawl_pass pass, pawl_pipeline pipeline, pawl_buffer full, pawl_buffer seen) {
    pawl_bind_pipeline(pass, pipeline);
    pawl_bind_buffer(pass, 0, full, 64, PAWL_WHOLE);
    pawl_bind_buffer(pass, 1, full, 3, 0);
    pawl_bind_buffer(pass, 2, seen, 0, PAWL_WHOLE);
    return pawl_dispatch(pass, 1, 1, 1);
}

TEST(empty_range_reads_zeros_and_takes_no_writes) {
    const void *bytes = random_bytes(1, 64);
    const pawl_buffer full = make_buffer(gpu, PAWL_BUFFER_STORAGE, bytes, 64);
    const pawl_buffer seen = make_buffer(gpu, PAWL_BUFFER_STORAGE, bytes, 16);
    const pawl_pipeline pipeline = make_compute(gpu, &empty_comp);
    if (!has_features(gpu, PAWL_FEATURE_EMPTY_RANGES)) {
        REFUSED_IN_COMPUTE("device.feature", run_on_nothing(pass, pipeline, full, seen));
        assert_mentions("empty_ranges");
        return;
    }
    IN_COMPUTE(run_on_nothing(pass, pipeline, full, seen), pawl_dispatch(pass, 1, 1, 1));
    assert_buffer(seen, (uint32_t[4]){0}, 16);
    assert_buffer(full, bytes, 64);
}
