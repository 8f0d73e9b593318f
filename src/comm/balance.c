/* The search behind MPI_Dims_create: branch and bound over non-increasing lists of divisors. */
#include "comm/cart.h"

#include <limits.h>
#include <string.h>

#define MAX_DIVISORS 1600 /* of an int: 2095133040 has as many */
#define MAX_FACTORS 31    /* an int has fewer that are above 1 */

struct search {
    int divisors[MAX_DIVISORS]; /* ascending */
    int divisor_count;
    int count;
    int trial[MAX_FACTORS];
    int best[MAX_FACTORS];
    int best_spread;
};

static void list_divisors(struct search *search, int number)
{
    int count = 0;
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            search->divisors[count++] = divisor;
    for (int i = count - 1; i >= 0; i--)
        if (number / search->divisors[i] != search->divisors[i])
            search->divisors[count++] = number / search->divisors[i];
    search->divisor_count = count;
}

/* Stops growing once it is past every int. */
static int64_t power(int base, int exponent)
{
    int64_t result = 1;
    while (exponent-- > 0 && result <= INT_MAX)
        result *= base;
    return result;
}

/* The trial's spread is no worse. Of equal spreads, the one whose small factors are larger wins. */
static void consider_trial(struct search *search)
{
    int last = search->count - 1;
    int spread = search->trial[0] - search->trial[last];
    while (last > 0 && search->trial[last] == search->best[last])
        last--;
    if (spread < search->best_spread || search->trial[last] > search->best[last]) {
        search->best_spread = spread;
        memcpy(search->best, search->trial, sizeof search->best);
    }
}

/* Tries every way to make `rest` of the factors from `depth` on. */
static void extend(struct search *search, int depth, int rest)
{
    int left = search->count - depth;
    if (depth > 0) {
        int least_useful = search->trial[0] - search->best_spread;
        if (search->trial[depth - 1] < least_useful ||
            (least_useful > 1 && power(least_useful, left) > rest))
            return;
    }
    if (left == 0) {
        consider_trial(search);
        return;
    }
    int largest = depth > 0 ? search->trial[depth - 1] : rest;
    for (int i = 0; i < search->divisor_count && search->divisors[i] <= largest; i++) {
        int factor = search->divisors[i];
        if (rest % factor == 0 && power(factor, left) >= rest) {
            search->trial[depth] = factor;
            extend(search, depth + 1, rest / factor);
        }
    }
}

void cart_balance(int number, int count, int factors[])
{
    struct search search = {.count = count < MAX_FACTORS ? count : MAX_FACTORS,
                            .best_spread = INT_MAX};
    list_divisors(&search, number);
    extend(&search, 0, number);
    for (int i = 0; i < count; i++)
        factors[i] = i < search.count ? search.best[i] : 1;
}
