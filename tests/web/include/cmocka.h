/* Debian's cmocka may be version 1. This adds what the tests use of version 2. */
#ifndef PAWL_TESTS_WEB_CMOCKA_H
#define PAWL_TESTS_WEB_CMOCKA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define _UINTPTR_T_DEFINED /* or version 1 defines it again */
#include_next <cmocka.h>

#ifndef assert_int_in_range
#undef run_test
#undef run_tests
#define cmocka_print_error print_error
#define assert_uint_equal assert_int_equal
/* Version 1 compares without a sign, so the range is moved to start at 0. */
#define assert_int_in_range(value, least, most) \
    assert_in_range((intmax_t)(value) - (intmax_t)(least), 0, (intmax_t)(most) - (intmax_t)(least))
#endif

#endif
