#include "support/fixture.h"

#include "support/support.h"
#include "support/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The errors that no assertion has taken yet, or else the one taken last. */
static struct {
    unsigned count;
    bool mixed; /* they are of several rules */
    pawl_status status;
    char rule[64];
    char message[4096]; /* the first one's */
} errors;

static struct test *first_test, **last_test = &first_test;
static size_t test_count;
static pawl_device shared_device, fresh_device;
static FILE *rule_log;

void fail_at(const char *file, int line, const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cmocka_print_error("%s", text);
    cmocka_print_error("\n");
    _fail(file, line);
    abort();
}

static void keep_error(const pawl_error *error, void *user) {
    (void)user;
    if (errors.count++) {
        errors.mixed |= strcmp(errors.rule, error->rule) != 0;
        if (errors.mixed && errors.count < 5) print_message("also [%s] %s\n", error->rule, error->message);
        return;
    }
    errors.mixed = false;
    errors.status = error->status;
    snprintf(errors.rule, sizeof errors.rule, "%s", error->rule);
    snprintf(errors.message, sizeof errors.message, "%s", error->message);
}

void watch_errors(void) { pawl_set_error_handler((pawl_error_handler){.call = keep_error}); }

unsigned drop_errors(void) {
    const unsigned count = errors.count;
    errors.count = 0;
    return count;
}

pawl_rule rule_named(const char *name) {
    for (uint32_t i = 0; pawl_rule_at(i).name; i++)
        if (!strcmp(pawl_rule_at(i).name, name)) return pawl_rule_at(i);
    fail_at(__FILE__, __LINE__, "There is no rule %s.", name);
}

unsigned check_errors(const char *rule, const char *file, int line) {
    const pawl_rule expected = rule_named(rule);
    const unsigned count = drop_errors();
    if (!count) return 0;
    if (errors.mixed || strcmp(errors.rule, rule) != 0 || errors.status != expected.status)
        fail_at(file, line, "Expected only %s, got [%s] %s", rule, errors.rule, errors.message);
    if (strncmp(errors.message, "pawl_", 5) != 0 || !strstr(errors.message, expected.advice))
        fail_at(file, line, "The message lacks its call or its advice: %s", errors.message);
    if (rule_log) fprintf(rule_log, "%s\n", rule);
    return count;
}

void check_error(pawl_status status, const char *rule, const char *file, int line) {
    const unsigned count = check_errors(rule, file, line);
    if (count != 1) fail_at(file, line, "Expected one error %s, got %u, and status %d.", rule, count, (int)status);
    if (status != errors.status) fail_at(file, line, "The call gave status %d after: %s", (int)status, errors.message);
}

void check_none(uint64_t id, const char *rule, const char *file, int line) {
    if (id) fail_at(file, line, "Expected %s, got a handle.", rule);
    check_error(rule_named(rule).status, rule, file, line);
}

void check_ok(pawl_status status, const char *call, const char *file, int line) {
    if (drop_errors()) fail_at(file, line, "Up to %s: [%s] %s", call, errors.rule, errors.message);
    if (status != PAWL_OK) fail_at(file, line, "%s gave status %d.", call, (int)status);
}

/* The advice is the same for every error of a rule, so finding a word there would show nothing. */
static bool mentions(const char *part) {
    const char *advice = rule_named(errors.rule).advice, *start = strstr(errors.message, advice);
    const char *found = strstr(errors.message, part);
    return found && (!start || found < start || strstr(start + strlen(advice), part));
}

void check_mentions(const char *file, int line, ...) {
    va_list parts;
    va_start(parts, line);
    const char *part = va_arg(parts, const char *);
    while (part && mentions(part)) part = va_arg(parts, const char *);
    va_end(parts);
    if (part) fail_at(file, line, "The message lacks '%s': %s", part, errors.message);
}

void add_test(struct test *test) {
    *last_test = test;
    last_test = &test->next;
    test_count++;
}

static pawl_device device_for(const struct test *test) {
    if (test->device == DEVICE_NONE) return (pawl_device){0};
    pawl_device *device = test->device == DEVICE_SHARED ? &shared_device : &fresh_device;
    if (!device->id)
        *device = pawl_device_create(&(pawl_device_desc){
            .label = "under test", .shared = getenv("PAWL_TEST_SHARED") != NULL, .replay_threads = 2});
    assert_made(*device);
    return *device;
}

static bool all_was_quiet(void) {
    const unsigned unexpected = drop_errors(), messages = take_validation_messages();
    if (unexpected) cmocka_print_error("Unexpected error: [%s] %s\n", errors.rule, errors.message);
    if (messages) cmocka_print_error("The validation layer objected %u times.\n", messages);
    return !unexpected && !messages;
}

static void run_test(void **state) {
    const struct test *test = *state;
    watch_errors();
    test->body(device_for(test));
    pawl_device_destroy(fresh_device);
    if (!all_was_quiet()) fail();
}

/* Also runs after a test that was skipped or has failed. */
static int clean_up(void **state) {
    (void)state;
    watch_errors();
    pawl_device_destroy(fresh_device);
    fresh_device = (pawl_device){0};
    heap_fail_after(SIZE_MAX);
    free_scratch();
    return all_was_quiet() ? 0 : -1;
}

int run_tests(int argc, char **argv) {
    struct CMUnitTest *tests = calloc(test_count, sizeof *tests);
    if (!tests) return EXIT_FAILURE;
    size_t count = 0;
    for (struct test *test = first_test; test; test = test->next)
        tests[count++] = (struct CMUnitTest){test->name, run_test, NULL, clean_up, test};
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    const char *log_path = getenv("PAWL_RULE_LOG");
    rule_log = log_path ? fopen(log_path, "w") : NULL;
    watch_validation();

    const int failures = _cmocka_run_group_tests("pawl", tests, count, NULL, NULL);
    pawl_device_destroy(shared_device);
    free(tests);
    if (rule_log) fclose(rule_log);
    return all_was_quiet() && !failures ? EXIT_SUCCESS : EXIT_FAILURE;
}
