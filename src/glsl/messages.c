#include "glsl/messages.h"

#include <string.h>

/* Errors are counted apart, so that no flood of warnings hides the first one. */
enum { MAX_ERRORS = 20, MAX_OTHER_LINES = 40, MAX_LINE_BYTES = 2000 };

void messages_shorten(struct text *messages) {
    if (!messages->chars.count) return;
    struct text kept = {.heap = messages->heap, .failed = messages->failed};
    size_t errors = 0, others = 0, left_out = 0;
    char *const end = messages->chars.items + messages->chars.count;
    for (char *line = messages->chars.items, *next; line != end; line = next) {
        const size_t length = strcspn(line, "\n");
        next = line + length + (line + length != end);
        line[length] = '\0';
        if (strstr(line, ": error") ? ++errors > MAX_ERRORS : ++others > MAX_OTHER_LINES) left_out++;
        else
            text_add(&kept, "%.*s%s\n", (int)text_cut(line, MAX_LINE_BYTES), line,
                     length > MAX_LINE_BYTES ? "..." : "");
    }
    if (left_out) text_add(&kept, "note: %zu more %s left out\n", left_out, left_out > 1 ? "lines are" : "line is");
    text_free(messages);
    *messages = kept;
}
