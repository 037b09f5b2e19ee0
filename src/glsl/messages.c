#include "glsl/messages.h"

#include <string.h>

/* Errors are counted apart, so that no flood of warnings hides the first one. */
enum { MAX_ERRORS = 20, MAX_OTHER_LINES = 40, MAX_LINE_BYTES = 2000 };

void messages_shorten(struct text *messages) {
    struct text kept = {.heap = messages->heap, .failed = messages->failed};
    size_t errors = 0, others = 0, left_out = 0;
    char *const end = messages->chars.count ? messages->chars.items + messages->chars.count : NULL;
    for (char *line = end ? messages->chars.items : NULL, *next; line != end; line = next) {
        const size_t length = strcspn(line, "\n");
        next = line + length + (line + length != end);
        line[length] = '\0';
        if (strstr(line, ": error") ? ++errors > MAX_ERRORS : ++others > MAX_OTHER_LINES) left_out++;
        else
            text_add(&kept, "%.*s%s\n", (int)text_cut(line, MAX_LINE_BYTES), line,
                     length > MAX_LINE_BYTES ? "..." : "");
    }
    if (left_out) text_add(&kept, "note: %zu more lines of messages are left out\n", left_out);
    text_free(messages);
    *messages = kept;
}
