#include "core/resource/ownership.h"

#include "core/base/thread.h"

void end_loan(const pawl_ownership *ownership) {
    if (!ownership->finished) return;
    const bool was_out = shut_out();
    ownership->finished(ownership->user);
    let_in(was_out);
}
