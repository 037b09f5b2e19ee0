#include "core/base/rule.h"

#include "core/base/lock.h"
#include "core/base/spoil.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static pawl_status report(const char *call, struct frame *frame, enum rule rule, const char *detail) {
    if (frame) LOCKED(pawl_status, device_of(frame)->id, report(call, frame, rule, detail));
    if (frame && frame_verdict(frame) != PAWL_OK) return head_of(frame)->status;
    struct error *error = error_create(call, rule, detail);
    const pawl_status status = error->is.status;
    if (frame) frame_spoil(frame, error);
    error_raise(error);
    return status;
}

pawl_status rule_report(const char *call, struct frame *frame, enum rule rule, const char *format, ...) {
    if (this_thread.in_handler) return PAWL_ERROR_STATE;
    char detail[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return report(call, frame, rule, detail);
}

const char *field_name(const char *expression) {
    const char *arrow = strstr(expression, "->");
    return arrow ? arrow + 2 : expression;
}
