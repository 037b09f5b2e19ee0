#include "kit/kit.h"

#include "util/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

pawl_status kit_fail(const char *call, pawl_frame frame, const char *rule, const char *format, ...) {
    char detail[4 * PAWL_MAX_LABEL + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return pawl_report(call, frame, rule, detail);
}

pawl_status kit_no_memory(const char *call, pawl_frame frame) {
    return pawl_report(call, frame, "memory.exhausted", "the heap has no room.");
}

uint64_t kit_finish_creation(pawl_device device, const pawl_class *type, uint64_t id, pawl_status status) {
    if (status != PAWL_OK) {
        pawl_object_failed(device);
        pawl_object_destroy(__func__, type, id);
    }
    return kit_leave(id, status) == PAWL_OK ? id : 0;
}

pawl_status kit_check_handle(const char *call, pawl_frame frame, uint64_t id, const char *what) {
    REQUIRE(call, frame, id, "handle.none", "the %s is none.", what);
    pawl_device device = pawl_handle_device(id);
    REQUIRE(call, frame, device.id, "handle.ended", "the %s has ended.", what);
    REQUIRE(call, frame, device.id == pawl_handle_device(frame.id).id, "handle.foreign",
            "the %s belongs to another device than the frame.", what);
    return PAWL_OK;
}

pawl_status kit_check_frame(const char *call, pawl_frame frame) {
    REQUIRE(call, frame, frame.id, "handle.none", "the frame is none.");
    return pawl_frame_status(frame);
}

void kit_label(char to[PAWL_MAX_LABEL + 1], const char *label, const char *fallback) {
    const char *from = label ? label : fallback;
    size_t size = text_cut(from, PAWL_MAX_LABEL);
    memcpy(to, from, size);
    to[size] = 0;
}
