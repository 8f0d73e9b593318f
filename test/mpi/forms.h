/* Runs a collective in each of its four forms: blocking or not, with int or with large counts. */
#ifndef TEST_MPI_FORMS_H
#define TEST_MPI_FORMS_H

#include "harness.h"

enum { FORM_NONBLOCKING = 1, FORM_LARGE = 2, FORMS = 4, MAX_RANKS = 32 };

static int form;
static MPI_Request form_request;

static inline int form_wait(int code)
{
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): the caller has started it */
    return code ? code : MPI_Wait(&form_request, MPI_STATUS_IGNORE);
}

/* An array of counts or displacements in both widths. */
struct numbers {
    int small[MAX_RANKS];
    MPI_Count large[MAX_RANKS];
};

static inline void numbers_set(struct numbers *numbers, int index, int value)
{
    numbers->large[index] = numbers->small[index] = value;
}

#define NUMBERS(numbers) (form & FORM_LARGE ? (void *)(numbers).large : (void *)(numbers).small)

/* Calls the current form, waits, and yields the error code. */
#define IN_FORM(name, nonblocking, ...)                                                    \
    (form == 0                  ? MPI_##name(__VA_ARGS__)                                  \
     : form == FORM_LARGE       ? MPI_##name##_c(__VA_ARGS__)                              \
     : form == FORM_NONBLOCKING ? form_wait(MPI_##nonblocking(__VA_ARGS__, &form_request)) \
                                : form_wait(MPI_##nonblocking##_c(__VA_ARGS__, &form_request)))

/* The variant under test. */
static int count;
static int root;
static bool in_place;

/* Runs `body` for each count and form, in place and not, while the root goes round. */
static inline void for_each_variant(void (*body)(void), const int *counts, size_t length)
{
    for (size_t i = 0; i < length * FORMS * 2; i++) {
        count = counts[i / FORMS / 2];
        form = (int)(i / 2 % FORMS);
        in_place = i % 2;
        root = (int)(i / 2 + i % 2) % size;
        test_context("count %d, form %d, root %d%s", count, form, root,
                     in_place ? ", in place" : "");
        body();
    }
}

#endif
