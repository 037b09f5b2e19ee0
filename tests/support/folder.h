/* Files for tests, in a new folder that becomes the working one. */
#ifndef PAWL_TESTS_FOLDER_H
#define PAWL_TESTS_FOLDER_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A set-up and a tear-down for cmocka. The folder's name has a space and an accent. */
int folder_enter(void **state);
int folder_leave(void **state);
#define folder_test(test) cmocka_unit_test_setup_teardown(test, folder_enter, folder_leave)

void put_bytes(const char *path, const void *bytes, size_t size); /* makes the folders that are missing */
void put(const char *path, const char *text);
/* The file's bytes and a final zero, which last until the test ends. `size` may be NULL. */
const char *get(const char *path, size_t *size);
size_t count_files(void);

#define assert_contains(text, part)                                               \
    do {                                                                          \
        const char *whole = (text);                                               \
        if (!strstr(whole, part)) fail_msg("\"%s\" is not in:\n%s", part, whole); \
    } while (0)

#endif
