/* Occlusion queries. */
#include "core/record/commands.h"
#include "core/record/pass.h"

pawl_status pawl_occlusion_begin(pawl_pass pass, uint32_t *index) {
    RECORDING(f, pass, IN_RENDER);
    TRY(check_features(__func__, f, device_of(f), PAWL_FEATURE_OCCLUSION, "pass", f->pass_label));
    CHECK(__func__, f, !f->querying, OCCLUSION_UNBALANCED, "query %" PRIu32 " is still open in pass \"%s\".",
          f->occlusion_count - 1, pass_name(f));
    CHECK(__func__, f, f->occlusion_count < PAWL_MAX_QUERIES, LIMIT_PASSED,
          "the frame already has %d occlusion queries.", PAWL_MAX_QUERIES);
    if (index) *index = f->occlusion_count;
    f->querying = true;
    return emit(__func__, f, (struct cmd){.kind = CMD_BEGIN_OCCLUSION, .index = f->occlusion_count++});
}

pawl_status pawl_occlusion_end(pawl_pass pass) {
    RECORDING(f, pass, IN_RENDER);
    CHECK(__func__, f, f->querying, OCCLUSION_UNBALANCED, "no query is open in pass \"%s\".", pass_name(f));
    f->querying = false;
    return emit(__func__, f, (struct cmd){.kind = CMD_END_OCCLUSION, .index = f->occlusion_count - 1});
}
