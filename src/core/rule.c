#include "core/rule.h"

#include "core/frame.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_SIZE = 2048, DETAIL_SIZE = 1600 };

static const pawl_rule rules[RULE_COUNT] = {
#define RULE(id, status, name, advice) {PAWL_ERROR_##status, name, advice},
#include "rules/table.def"
#undef RULE
};

pawl_rule pawl_rule_at(uint32_t index) { return index < RULE_COUNT ? rules[index] : (pawl_rule){0}; }

pawl_error pawl_last_error(void) { return this_thread.error; }

pawl_error_handler pawl_set_error_handler(pawl_error_handler handler) {
    pawl_error_handler previous = this_thread.handler;
    this_thread.handler = handler;
    return previous;
}

static void call_handler(void) {
    if (!this_thread.handler.call) return;
    const pawl_error error = this_thread.error;
    const struct shutout before = shut_out();
    this_thread.handler.call(&error, this_thread.handler.user);
    let_in(before);
}

pawl_status rule_report(const char *call, struct frame *frame, enum rule rule, const char *format, ...) {
    if (this_thread.in_handler) return PAWL_ERROR_STATE;
    if (frame && frame->status != PAWL_OK) return frame->status;
    const pawl_rule *row = &rules[rule];
    if (frame && frame->role != FRAME_INTERNAL) frame->status = row->status;
    forget_recording();

    char detail[DETAIL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    detail[text_cut(detail, sizeof detail - 2)] = '\0';

    /* It belongs to the thread and outlives any device, so it does not come from a device's allocator. */
    if (!this_thread.message && (this_thread.message = malloc(MESSAGE_SIZE))) watch_thread();
    if (this_thread.message) snprintf(this_thread.message, MESSAGE_SIZE, "%.80s: %s %s", call, detail, row->advice);
    this_thread.error = (pawl_error){row->status, row->name, this_thread.message ? this_thread.message : row->advice};
    call_handler();
    return row->status;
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
