#include "backend.h"

#include <stdarg.h>
#include <stdio.h>

pawl_status backend_fail(struct failure *failure, pawl_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->text, sizeof failure->text, format, arguments);
    va_end(arguments);
    return status;
}

pawl_status backend_out_of_memory(struct failure *failure) {
    return backend_fail(failure, PAWL_ERROR_MEMORY, "the heap has no room left");
}
