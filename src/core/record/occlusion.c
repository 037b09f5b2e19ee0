/* Occlusion queries. */
#include "core/base/lock.h"
#include "core/record/commands.h"
#include "core/record/pass.h"

/* The parts of a pass share their frame's numbers. */
static pawl_status number_query(const char *call, struct frame *f) {
    LOCKED(pawl_status, device_of(f)->id, number_query(call, f));
    struct frame *root = root_frame(f);
    CHECK(call, f, root->occlusion_count < PAWL_MAX_QUERIES, LIMIT_PASSED,
          "the frame already has %d occlusion queries.", PAWL_MAX_QUERIES);
    f->open_query = root->occlusion_count++;
    return PAWL_OK;
}

pawl_status pawl_occlusion_begin(pawl_pass pass, uint32_t *index) {
    RECORDING(f, pass, IN_RENDER);
    TRY(check_features(__func__, f, device_of(f), PAWL_FEATURE_OCCLUSION, "pass", f->pass_label));
    CHECK(__func__, f, !f->targets->layout.views, PASS_VIEWS, "pass \"%s\" has views, and begins a query.",
          pass_name(f));
    CHECK(__func__, f, !f->querying, OCCLUSION_UNBALANCED, "query %" PRIu32 " is still open in pass \"%s\".",
          f->open_query, pass_name(f));
    TRY(number_query(__func__, f));
    if (index) *index = f->open_query;
    f->querying = true;
    return emit(__func__, f, (struct cmd){.kind = CMD_BEGIN_OCCLUSION, .index = f->open_query});
}

pawl_status pawl_occlusion_end(pawl_pass pass) {
    RECORDING(f, pass, IN_RENDER);
    CHECK(__func__, f, f->querying, OCCLUSION_UNBALANCED, "no query is open in pass \"%s\".", pass_name(f));
    f->querying = false;
    return emit(__func__, f, (struct cmd){.kind = CMD_END_OCCLUSION, .index = f->open_query});
}
