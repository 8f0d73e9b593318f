/* Groups, written as strings of their ranks in MPI_COMM_WORLD. */
/* test-run: 6 */
#include <limits.h>

#include "objects.h"

static MPI_Group world(void)
{
    static MPI_Group group = MPI_GROUP_NULL;
    if (group == MPI_GROUP_NULL)
        MPI_Comm_group(MPI_COMM_WORLD, &group);
    return group;
}

static MPI_Group group_of(const char *members)
{
    int ranks[10], count = 0;
    for (; members[count]; count++)
        ranks[count] = members[count] - '0';
    MPI_Group group;
    EXPECT_OK(MPI_Group_incl(world(), count, ranks, &group));
    return group;
}

/* Frees the group. */
static void expect_members(MPI_Group group, const char *expected)
{
    char members[10] = "";
    int count, own, expected_own = MPI_UNDEFINED;
    MPI_Group_size(group, &count);
    for (int i = 0; i < count; i++) {
        int member;
        MPI_Group_translate_ranks(group, 1, &i, world(), &member);
        members[i] = (char)('0' + member);
        if (member == rank)
            expected_own = i;
    }
    EXPECT_STR_EQ(members, expected);
    MPI_Group_rank(group, &own);
    EXPECT_EQ(own, expected_own);
    EXPECT_EQ(group == MPI_GROUP_EMPTY, count == 0);
    EXPECT_OK(MPI_Group_free(&group));
    EXPECT(group == MPI_GROUP_NULL);
}

static void set_operations(void)
{
    static const struct {
        const char *a, *b, *either, *both, *first_only;
        int likeness;
    } rows[] = {
        {"4102", "235", "410235", "2", "410", MPI_UNEQUAL},
        {"310", "013", "310", "310", "", MPI_SIMILAR},
        {"52", "52", "52", "52", "", MPI_IDENT},
        {"01", "02", "012", "0", "1", MPI_UNEQUAL},
        {"", "41", "41", "", "", MPI_UNEQUAL},
        {"", "", "", "", "", MPI_IDENT},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_context("{%s} and {%s}", rows[i].a, rows[i].b);
        MPI_Group a = group_of(rows[i].a), b = group_of(rows[i].b), result;
        int comparison;
        MPI_Group_union(a, b, &result);
        expect_members(result, rows[i].either);
        MPI_Group_intersection(a, b, &result);
        expect_members(result, rows[i].both);
        MPI_Group_difference(a, b, &result);
        expect_members(result, rows[i].first_only);
        MPI_Group_compare(a, b, &comparison);
        EXPECT_EQ(comparison, rows[i].likeness);
        expect_members(a, rows[i].a);
        expect_members(b, rows[i].b);
    }
}

static void subsets(void)
{
    MPI_Group reversed = group_of("543210"), result;
    MPI_Group_excl(reversed, 2, (int[]){4, 0}, &result);
    expect_members(result, "4320");
    MPI_Group_excl(reversed, 0, NULL, &result);
    expect_members(result, "543210");
    MPI_Group_range_incl(reversed, 2, (int[][3]){{5, 0, -2}, {0, 3, 2}}, &result);
    expect_members(result, "02453");
    MPI_Group_range_incl(reversed, 1, (int[][3]){{1, 5, INT_MAX}}, &result);
    expect_members(result, "4");
    MPI_Group_range_excl(reversed, 1, (int[][3]){{1, 4, 3}}, &result);
    expect_members(result, "5320");
    MPI_Group_free(&reversed);
}

static void translation(void)
{
    MPI_Group some = group_of("42");
    int ranks[3];
    MPI_Group_translate_ranks(world(), 3, (int[]){2, MPI_PROC_NULL, 3}, some, ranks);
    EXPECT(ranks[0] == 1 && ranks[1] == MPI_PROC_NULL && ranks[2] == MPI_UNDEFINED);
    MPI_Group_free(&some);
}

static void mistakes(void)
{
    MPI_Group result = MPI_GROUP_NULL, freed = group_of("1"), stale = freed;
    int number = -1;
    return_errors();
    EXPECT_ERROR(MPI_Group_incl(world(), 1, &size, &result), MPI_ERR_RANK);
    EXPECT_ERROR(MPI_Group_excl(world(), 2, ((int[]){1, 1}), &result), MPI_ERR_RANK);
    EXPECT_ERROR(MPI_Group_incl(world(), -1, &rank, &result), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Group_incl(world(), 1, NULL, &result), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Group_range_incl(world(), 1, ((int[][3]){{0, 1, 0}}), &result), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Group_range_incl(world(), 1, ((int[][3]){{2, 1, 1}}), &result), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Group_range_excl(world(), 1, ((int[][3]){{0, INT_MAX, 1}}), &result),
                 MPI_ERR_RANK);
    EXPECT_ERROR(MPI_Group_translate_ranks(world(), 1, &size, world(), &number), MPI_ERR_RANK);
    MPI_Group_free(&freed);
    EXPECT_ERROR(MPI_Group_size(stale, &number), MPI_ERR_GROUP);
    EXPECT_ERROR(MPI_Group_free(&freed), MPI_ERR_GROUP);
    EXPECT(result == MPI_GROUP_NULL && number == -1);
}

static const struct test_case cases[] = {
    CASE(set_operations),
    CASE(subsets),
    CASE(translation),
    CASE(mistakes),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
