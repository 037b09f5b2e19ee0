/* The heap runs out, for one request or for good. */
#include "faults/sweep.h"

static void fail_once(uint32_t passes) { heap_fail(passes, 1); }
static void fail_for_good(uint32_t passes) { heap_fail_after(passes); }

static bool mend(void) {
    const bool failed = heap_has_failed();
    heap_fail_after(SIZE_MAX);
    return failed;
}

PLAIN_TEST(any_one_request_may_be_refused) { sweep(&(struct sabotage){fail_once, mend, PAWL_ERROR_MEMORY, 97}); }

PLAIN_TEST(all_requests_from_any_on_may_be_refused) {
    sweep(&(struct sabotage){fail_for_good, mend, PAWL_ERROR_MEMORY, 151});
}

/* Tables make too few requests for the strides above. */
TEST(any_one_request_for_a_table_may_be_refused) {
    need_features(gpu, PAWL_FEATURE_TABLES);
    sweep_stop(&(struct sabotage){fail_once, mend, PAWL_ERROR_MEMORY, 7}, (struct stop){"tables", changing_tables});
}
