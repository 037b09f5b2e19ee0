/* What the manual says that this back end lacks is refused. */
#include "common.h"

#include "clipped.vert.h"
#include "lacking_binding_arrays.h"
#include "lacking_cube.h"
#include "lacking_float16.h"
#include "lacking_float64.h"
#include "lacking_int16.h"
#include "lacking_int64.h"
#include "lacking_integer_sampling.h"
#include "lacking_subgroups.h"
#include "lacking_unformatted_storage.h"

TEST(shader_that_needs_a_missing_feature_is_refused_in_the_back_ends_name) {
    const struct {
        const pawl_shader_desc *shader;
        pawl_features feature;
    } cases[] = {{&lacking_float16, PAWL_FEATURE_FLOAT16},
                 {&lacking_float64, PAWL_FEATURE_FLOAT64},
                 {&lacking_int16, PAWL_FEATURE_INT16},
                 {&lacking_int64, PAWL_FEATURE_INT64},
                 {&lacking_subgroups, PAWL_FEATURE_SUBGROUPS},
                 {&lacking_binding_arrays, PAWL_FEATURE_BINDING_ARRAYS},
                 {&lacking_integer_sampling, PAWL_FEATURE_INTEGER_SAMPLING},
                 {&lacking_unformatted_storage, PAWL_FEATURE_UNFORMATTED_STORAGE},
                 {&clipped_vert, PAWL_FEATURE_CLIP_DISTANCES}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_false(has_features(gpu, cases[i].feature));
        const pawl_shader shader = pawl_shader_create(gpu, cases[i].shader);
        /* Some needs show only once it is known which bindings a pipeline uses. */
        assert_int_equal(shader.id ? new_pipeline(.compute = shader).id : 0, 0);
        assert_reported("device.feature");
        assert_mentions(pawl_feature_name(cases[i].feature), "back end \"webgpu\"");
    }
}

TEST(storage_cube_is_refused) {
    assert_none(new_pipeline(.compute = make_shader(gpu, &lacking_cube)), "driver.unsupported");
}

TEST(formats_have_only_the_uses_and_samples_that_webgpu_promises) {
    assert_none(new_texture(.width = 1, .height = 1, .format = PAWL_FORMAT_RGBA16_UNORM, .usage = PAWL_TEXTURE_TARGET),
                "texture.format");
    for (uint32_t samples = 2; samples <= 8; samples *= 4)
        assert_none(new_texture(.width = 1, .height = 1, .usage = PAWL_TEXTURE_TARGET, .samples = samples),
                    "texture.format");
}
