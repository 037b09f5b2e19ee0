/* Variables that are too large for an initialiser start as zeros all the same. */
#include "api/common.h"

#include "variables.comp.h"
#include "variables_plain.h"

TEST(large_variables_start_as_zeros) {
    const pawl_shader_desc *shaders[] = {&variables_comp, &variables_plain};
    for (size_t s = 0; s < LENGTH(shaders); s++) {
        const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, &(variables_comp_result){.step = 1}, 12);
        IN_COMPUTE(pawl_bind_pipeline(pass, make_compute(gpu, shaders[s])),
                   pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE), pawl_dispatch(pass, 8, 1, 1));
        assert_buffer(result, ((uint32_t[]){1, 0, 8 * 4 * 4 * 7}), 12);
    }
}
