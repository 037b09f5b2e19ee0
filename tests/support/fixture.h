/* Defines and runs tests, and watches them for errors.
 *
 *     TEST(empty_buffer_is_refused) {
 *         assert_none(pawl_buffer_create(gpu, &(pawl_buffer_desc){.label = "void"}), "buffer.empty");
 *         assert_mentions("\"void\"");
 *     }
 *
 * A test fails if pawl reports an error that it does not assert, or if Vulkan's validation layer says anything. A
 * program with no main of its own runs its tests, or those that match its argument, such as 'ring_*'. */
#ifndef PAWL_TESTS_SUPPORT_FIXTURE_H
#define PAWL_TESTS_SUPPORT_FIXTURE_H

#include <pawl/pawl.h>

#include <setjmp.h>
#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

/* `gpu` is on the back end that PAWL_BACKEND names. Tests share it, and need not destroy what they make. */
#define TEST(name) DEFINE_TEST(name, DEVICE_SHARED)
/* `gpu` is new, and the test may lose or destroy it. It is destroyed after the test's stack is gone. */
#define FRESH_TEST(name) DEFINE_TEST(name, DEVICE_FRESH)
/* `gpu` is none. */
#define PLAIN_TEST(name) DEFINE_TEST(name, DEVICE_NONE)

/* Each of these expects that exactly one error has been reported since the last of them, and takes it. Use them outside
 * scopes, which cmocka's longjmp would not close. */
#define assert_refused(status, rule) check_error(status, rule, __FILE__, __LINE__)  /* the call gave its status */
#define assert_none(handle, rule) check_none((handle).id, rule, __FILE__, __LINE__) /* the call gave no handle */
#define assert_reported(rule) check_error(rule_named(rule).status, rule, __FILE__, __LINE__)
#define assert_spoiled(frame, rule) assert_refused(pawl_frame_submit(frame, NULL), rule)

/* The message of the error that was taken last holds each of these strings, outside its rule's advice. */
#define assert_mentions(...) check_mentions(__FILE__, __LINE__, __VA_ARGS__, (const char *)NULL)
#define assert_ok(status) check_ok(status, #status, __FILE__, __LINE__)
#define assert_made(handle) assert_ok((handle).id ? PAWL_OK : PAWL_ERROR_STATE)
#define assert_submits(frame) assert_ok(pawl_frame_submit(frame, NULL))

/* Takes every error so far, which must all be of this rule, and tells how many there were. */
#define take_errors(rule) check_errors(rule, __FILE__, __LINE__)
/* The same for errors of any rule, where which one comes is not promised. It counts none as provoked. */
unsigned drop_errors(void);

pawl_rule rule_named(const char *name);
/* Sends another thread's errors to the fixture. The test sees to it that only one thread reports at a time. */
void watch_errors(void);
/* For a main of one's own. Returns the exit status. */
int run_tests(int argc, char **argv);

enum test_device { DEVICE_NONE, DEVICE_SHARED, DEVICE_FRESH };

struct test {
    const char *name;
    void (*body)(pawl_device gpu);
    enum test_device device;
    struct test *next;
};

#define DEFINE_TEST(name, device)                               \
    static void name(pawl_device gpu);                          \
    __attribute__((constructor)) static void add_##name(void) { \
        static struct test test = {#name, name, device, NULL};  \
        add_test(&test);                                        \
    }                                                           \
    static void name(pawl_device gpu __attribute__((unused)))

void add_test(struct test *test);
void check_ok(pawl_status status, const char *call, const char *file, int line);
void check_error(pawl_status status, const char *rule, const char *file, int line);
void check_none(uint64_t id, const char *rule, const char *file, int line);
unsigned check_errors(const char *rule, const char *file, int line);
void check_mentions(const char *file, int line, ...);
/* Fails the test as an assertion at that place would. */
#ifdef __MINGW32__
__attribute__((noreturn, format(gnu_printf, 3, 4)))
#else
__attribute__((noreturn, format(printf, 3, 4)))
#endif
void fail_at(const char *file, int line, const char *format, ...);

#ifdef __cplusplus
}
#endif

#endif
