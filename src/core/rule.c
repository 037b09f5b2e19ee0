#include "core/rule.h"

#include "core/frame.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

pawl_status rule_report(const char *call, struct frame *frame, enum rule rule, const char *format, ...) {
    if (this_thread.in_handler) return PAWL_ERROR_STATE;
    if (frame && frame_verdict(frame) != PAWL_OK) return frame->status;
    char detail[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    struct error *error = error_create(call, rule, detail);
    const pawl_status status = error->is.status;
    if (frame) frame_spoil(frame, error);
    error_raise(error);
    return status;
}

pawl_status backend_fail(struct failure *failure, pawl_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->text, sizeof failure->text, format, arguments);
    va_end(arguments);
    return status;
}

pawl_status report_failure(const char *call, struct frame *frame, struct device *device, const char *label,
                           pawl_status status, const struct failure *failure) {
    const enum rule rule = status == PAWL_ERROR_MEMORY        ? RULE_MEMORY_EXHAUSTED
                           : status == PAWL_ERROR_UNSUPPORTED ? RULE_DRIVER_UNSUPPORTED
                           : status == PAWL_ERROR_LOST        ? RULE_DEVICE_LOST
                                                              : RULE_DRIVER_FAILED;
    const pawl_status reported = label ? rule_report(call, frame, rule, "for \"%s\", %s.", label, failure->text)
                                       : rule_report(call, frame, rule, "%s.", failure->text);
    if (device && status == PAWL_ERROR_LOST) lose_device(device, PAWL_LOST_DRIVER, failure->text);
    return reported;
}

const char *field_name(const char *expression) {
    const char *arrow = strstr(expression, "->");
    return arrow ? arrow + 2 : expression;
}

void text_append(char *buffer, size_t size, const char *format, ...) {
    const size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

bool copy_label(const pawl_allocator *heap, const char *label, char **copy) {
    if (!label || !*label) return true;
    const size_t length = text_cut(label, PAWL_MAX_LABEL);
    if ((*copy = mem_alloc(heap, length + 1, 1))) memcpy(*copy, label, length);
    return *copy != NULL;
}
