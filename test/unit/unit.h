/* A unit test is one file that defines unit_suite. It is linked with main.c and the core layers. */
#ifndef TEST_UNIT_UNIT_H
#define TEST_UNIT_UNIT_H

#include <check.h>

Suite *unit_suite(void);

/* Makes a suite from a list of tests that ends with NULL. */
Suite *unit_suite_of(const char *name, const TTest *const tests[]);

/* Defines unit_suite for tests that need no fixture: UNIT_SUITE("heap", reuses, coalesces) */
#define UNIT_SUITE(name, ...)                                                  \
    Suite *unit_suite(void)                                                    \
    {                                                                          \
        return unit_suite_of(name, (const TTest *const[]){__VA_ARGS__, NULL}); \
    }

#endif
