/* Info objects. */
/* test-run: 1,2 */
#include "objects.h"

static void expect_keys(MPI_Info info, const char *expected)
{
    char keys[64] = "", key[MPI_MAX_INFO_KEY];
    int count;
    MPI_Info_get_nkeys(info, &count);
    for (int i = 0; i < count; i++) {
        MPI_Info_get_nthkey(info, i, key);
        keys[i] = key[0];
    }
    EXPECT_STR_EQ(keys, expected);
}

static void keys_keep_their_order(void)
{
    MPI_Info info, copy;
    MPI_Info_create(&info);
    MPI_Info_set(info, "c", "1");
    MPI_Info_set(info, "a", "2");
    MPI_Info_set(info, "b", "");
    MPI_Info_set(info, "c", "4");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(info, "a");
    expect_keys(info, "cb");
    MPI_Info_free(&info);
    EXPECT(info == MPI_INFO_NULL);

    expect_keys(copy, "cab");
    EXPECT_STR_EQ(info_value(copy, "c"), "4");
    EXPECT_STR_EQ(info_value(copy, "b"), "");
    EXPECT_STR_EQ(info_value(copy, "C"), "(none)");
    MPI_Info_free(&copy);
}

static void short_buffers_get_a_prefix(void)
{
    MPI_Info info;
    char value[] = "########";
    int found, length = 0;
    MPI_Info_create(&info);
    MPI_Info_set(info, "key", "abcdef");

    MPI_Info_get_string(info, "key", &length, NULL, &found);
    EXPECT(found && length == 7);
    length = 3;
    MPI_Info_get_string(info, "key", &length, value, &found);
    EXPECT(length == 7 && memcmp(value, "ab\0#", 4) == 0);
    MPI_Info_get(info, "key", 3, value, &found);
    EXPECT(memcmp(value, "abc\0#", 5) == 0);
    MPI_Info_get_valuelen(info, "key", &length, &found);
    EXPECT_EQ(length, 6);
    MPI_Info_get_valuelen(info, "other", &length, &found);
    EXPECT(!found && length == 6);
    MPI_Info_free(&info);
}

static void mistakes_change_nothing(void)
{
    char text[MPI_MAX_INFO_VAL + 2] = "";
    MPI_Info info, environment = MPI_INFO_ENV;
    return_errors();
    MPI_Info_create(&info);
    memset(text, 'x', sizeof text - 1);
    EXPECT_ERROR(MPI_Info_set(info, text, "v"), MPI_ERR_INFO_KEY);
    EXPECT_ERROR(MPI_Info_set(info, "", "v"), MPI_ERR_INFO_KEY);
    EXPECT_ERROR(MPI_Info_set(info, "k", text), MPI_ERR_INFO_VALUE);
    EXPECT_ERROR(MPI_Info_set(info, "k", NULL), MPI_ERR_INFO_VALUE);
    EXPECT_ERROR(MPI_Info_delete(info, "k"), MPI_ERR_INFO_NOKEY);
    EXPECT_ERROR(MPI_Info_get_nthkey(info, 0, text), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Info_set(MPI_INFO_NULL, "k", "v"), MPI_ERR_INFO);
    EXPECT_ERROR(MPI_Info_free(&environment), MPI_ERR_INFO);
    expect_keys(info, "");

    MPI_Info stale = info;
    MPI_Info_free(&info);
    EXPECT_ERROR(MPI_Info_free(&stale), MPI_ERR_INFO);
}

static void environment_describes_the_job(void)
{
    char *arguments[] = {"solver", "-x", "7", NULL}, ranks[16];
    MPI_Info info;
    snprintf(ranks, sizeof ranks, "%d", size);
    EXPECT_STR_EQ(info_value(MPI_INFO_ENV, "maxprocs"), ranks);
    EXPECT_STR_EQ(info_value(MPI_INFO_ENV, "thread_level"), "MPI_THREAD_SINGLE");
    EXPECT(strstr(info_value(MPI_INFO_ENV, "command"), "info"));

    MPI_Info_create_env(3, arguments, &info);
    EXPECT_STR_EQ(info_value(info, "command"), "solver");
    EXPECT_STR_EQ(info_value(info, "argv"), "-x 7");
    MPI_Info_free(&info);
}

static const struct test_case cases[] = {
    CASE(keys_keep_their_order),
    CASE(short_buffers_get_a_prefix),
    CASE(mistakes_change_nothing),
    CASE(environment_describes_the_job),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
