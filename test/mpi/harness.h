/*
 * The frame of a self-checking MPI test: a table of named cases and a few assertions.
 *
 *     static void put_arrives(void) { ... EXPECT_EQ(window[0], 42); ... }
 *
 *     static const struct test_case cases[] = {CASE(put_arrives), CASE_MIN_RANKS(ring, 3)};
 *
 *     int main(int argc, char **argv)
 *     {
 *         return RUN_CASES(argc, argv, cases);
 *     }
 *
 * Every rank runs every case in order, with a barrier after each. Arguments select cases by name.
 * The first failed assertion ends the job. test/run explains how a test chooses its runs.
 */
#ifndef TEST_MPI_HARNESS_H
#define TEST_MPI_HARNESS_H

#include <mpi.h>

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* This process's place in MPI_COMM_WORLD. */
static int rank;
static int size;

struct test_case {
    const char *name;
    void (*run)(void);
    int min_ranks; /* smaller jobs leave the case out */
};

/* clang-format off */
#define CASE(function) {#function, function, 1}
#define CASE_MIN_RANKS(function, ranks) {#function, function, ranks}
/* clang-format on */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Initialises MPI, runs the cases, finalises, and gives main's exit status. */
#define RUN_CASES(argc, argv, cases) RUN_CASES_THREADED(argc, argv, cases, MPI_THREAD_SINGLE)
#define RUN_CASES_THREADED(argc, argv, cases, level) \
    harness_main(argc, argv, cases, COUNT_OF(cases), level)

/* Fails with a printf-style message. */
#define FAIL(...) harness_fail(__FILE__, __LINE__, __VA_ARGS__)

#define EXPECT(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))

/* Compares integers. */
#define EXPECT_EQ(actual, expected) \
    harness_expect_eq(__FILE__, __LINE__, #actual, (long long)(actual), (long long)(expected))

#define EXPECT_STR_EQ(actual, expected) \
    harness_expect_str_eq(__FILE__, __LINE__, #actual, actual, expected)

/* Checks the class of a call's return code. The object needs MPI_ERRORS_RETURN. */
#define EXPECT_ERROR(call, error_class) \
    harness_expect_error(__FILE__, __LINE__, #call, call, #error_class, error_class)
#define EXPECT_OK(call) EXPECT_ERROR(call, MPI_SUCCESS)

enum { HARNESS_SKIPPED = 77 };

static const char *harness_case = "start-up";
static char harness_context[128];

/* Names the variant under test (a flavor, a seed) in any failure until the case ends. */
__attribute__((format(printf, 1, 2))) static inline void test_context(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(harness_context, sizeof harness_context, format, arguments);
    va_end(arguments);
}

/* Ends the program as skipped, because this machine cannot run it. Every rank must call it. */
_Noreturn static inline void test_skip(const char *reason)
{
    if (rank == 0)
        printf("%s\n", reason);
    fflush(stdout);
    MPI_Finalize();
    exit(HARNESS_SKIPPED);
}

__attribute__((format(printf, 3, 4))) _Noreturn static inline void
harness_fail(const char *file, int line, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s:%d: rank %d of %d: %s%s%s: %s\n", file, line, rank, size, harness_case,
            harness_context[0] ? ", " : "", harness_context, message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

static inline void harness_expect_eq(const char *file, int line, const char *text, long long actual,
                                     long long expected)
{
    if (actual != expected)
        harness_fail(file, line, "%s is %lld, expected %lld", text, actual, expected);
}

static inline void harness_expect_str_eq(const char *file, int line, const char *text,
                                         const char *actual, const char *expected)
{
    if (strcmp(actual, expected) != 0)
        harness_fail(file, line, "%s is \"%s\", expected \"%s\"", text, actual, expected);
}

static inline void harness_expect_error(const char *file, int line, const char *call, int code,
                                        const char *expected_name, int expected)
{
    int actual = MPI_SUCCESS;
    if (code != MPI_SUCCESS)
        MPI_Error_class(code, &actual);
    if (actual != expected)
        harness_fail(file, line, "%s gave class %d, expected %s (%d)", call, actual, expected_name,
                     expected);
}

static inline void harness_run(const struct test_case *test)
{
    if (size < test->min_ranks)
        return;
    harness_case = test->name;
    harness_context[0] = '\0';
    test->run();
    MPI_Barrier(MPI_COMM_WORLD);
}

static inline const struct test_case *harness_find(const struct test_case *table, size_t count,
                                                   const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    FAIL("there is no case named %s", name);
}

static inline int harness_main(int argc, char **argv, const struct test_case *table, size_t count,
                               int thread_level)
{
    int provided;
    MPI_Init_thread(&argc, &argv, thread_level, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    EXPECT(provided >= thread_level);

    if (argc > 1) {
        for (int i = 1; i < argc; i++)
            harness_run(harness_find(table, count, argv[i]));
    } else {
        for (size_t i = 0; i < count; i++)
            harness_run(&table[i]);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}

#endif
