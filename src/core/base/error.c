#include "core/base/error.h"

#include "core/base/thread.h"
#include "util/text.h"
#include "util/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CALL = 80, MAX_DETAIL = 1600 };

static struct error rules[RULE_COUNT] = {
#define RULE(id, kind, name, advice) {.is = {.status = PAWL_ERROR_##kind, .rule = name, .message = advice}},
#include "rules/table.def"
#undef RULE
};

pawl_rule pawl_rule_at(uint32_t index) {
    if (index >= RULE_COUNT) return (pawl_rule){0};
    return (pawl_rule){
        .status = rules[index].is.status, .name = rules[index].is.rule, .advice = rules[index].is.message};
}

/* An error can outlive its device, so it does not come from a device's allocator. */
struct error *error_create(const char *call, enum rule rule, const char *detail) {
    const pawl_error *row = &rules[rule].is;
    const size_t length = text_cut(detail, MAX_DETAIL), size = MAX_CALL + length + strlen(row->message) + sizeof ":  ";
    struct error *error = calloc(1, sizeof *error + size);
    if (!error) return &rules[rule];
    char *message = (char *)(error + 1);
    snprintf(message, size, "%.*s: %.*s %s", MAX_CALL, call, (int)length, detail, row->message);
    error->is = (pawl_error){.status = row->status, .rule = row->rule, .message = message};
    return error;
}

static bool is_counted(const struct error *error) {
    return error && (uintptr_t)error - (uintptr_t)rules >= sizeof rules;
}

void error_assign(struct error **holder, struct error *error) {
    if (*holder == error) return;
    if (is_counted(error)) error->references++;
    if (is_counted(*holder) && --(*holder)->references == 0) free(*holder);
    *holder = error;
}

static void forget_error(void) { error_assign(&this_thread.error, NULL); }

void error_recall(struct error *error) {
    if (!this_thread.error) thread_on_exit(forget_error);
    error_assign(&this_thread.error, error);
}

static void tell_handler(const struct error *error) {
    if (!this_thread.handler.call) return;
    const bool was_out = shut_out();
    this_thread.handler.call(&error->is, this_thread.handler.user);
    let_in(was_out);
}

/* A handler may take locks of its own, as a language's interpreter does, so it does not run under the device's,
 * nor in an object that other threads may wait for. */
void error_raise(struct error *error) {
    error_recall(error);
    if (!(this_thread.lock || this_thread.entered) || !is_counted(error)) {
        tell_handler(error);
        return;
    }
    error->references++;
    error->next = this_thread.unheard;
    this_thread.unheard = error;
}

void errors_tell_unheard(void) {
    struct error *oldest = NULL;
    for (struct error *error; (error = this_thread.unheard); oldest = error) {
        this_thread.unheard = error->next;
        error->next = oldest;
    }
    for (struct error *error; (error = oldest); error_assign(&error, NULL)) {
        oldest = error->next;
        tell_handler(error);
    }
}

pawl_error pawl_last_error(void) {
    struct error *error = this_thread.error;
    if (!error) return (pawl_error){.rule = "", .message = ""};
    /* A handler hears of every error, so its asking shows nothing of what the program has checked. */
    if (is_counted(error) && !this_thread.in_handler) error->was_read = true;
    return error->is;
}
