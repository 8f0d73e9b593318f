/* MPI_T shows the settings. */
/* test-run: 1 ORIEL_ADOPT=never ORIEL_CROSS_COPY=off MPIEXEC_TIMEOUT=500 */
#include "harness.h"

static void open_tools(void)
{
    int provided;
    EXPECT_OK(MPI_T_init_thread(MPI_THREAD_MULTIPLE, &provided));
    EXPECT_EQ(provided, MPI_THREAD_MULTIPLE);
}

static void initialisations_are_counted(void)
{
    int count;
    EXPECT_EQ(MPI_T_cvar_get_num(&count), MPI_T_ERR_NOT_INITIALIZED);
    open_tools();
    open_tools();
    EXPECT_OK(MPI_T_finalize());
    EXPECT_OK(MPI_T_pvar_get_num(&count));
    EXPECT_EQ(count, 0);
    EXPECT_OK(MPI_T_finalize());
    EXPECT_EQ(MPI_T_finalize(), MPI_T_ERR_NOT_INITIALIZED);
}

static MPI_T_enum read_variable(const char *name, MPI_Datatype expected_type, void *value)
{
    MPI_T_cvar_handle handle;
    MPI_T_enum words;
    MPI_Datatype type;
    int index, count;
    EXPECT_OK(MPI_T_cvar_get_index(name, &index));
    EXPECT_OK(MPI_T_cvar_get_info(index, NULL, NULL, NULL, &type, &words, NULL, NULL, NULL, NULL));
    EXPECT_OK(MPI_T_cvar_handle_alloc(index, NULL, &handle, &count));
    EXPECT(type == expected_type && count == 1);
    EXPECT_OK(MPI_T_cvar_read(handle, value));
    EXPECT_EQ(MPI_T_cvar_write(handle, value), MPI_T_ERR_CVAR_SET_NEVER);
    EXPECT_OK(MPI_T_cvar_handle_free(&handle));
    EXPECT_EQ(MPI_T_cvar_read(handle, value), MPI_T_ERR_INVALID_HANDLE);
    return words;
}

static void expect_word(const char *name, const char *expected, int choices)
{
    char word[32];
    int value, item, count, room = sizeof word;
    MPI_T_enum words = read_variable(name, MPI_INT, &value);
    EXPECT_OK(MPI_T_enum_get_info(words, &count, NULL, NULL));
    EXPECT_EQ(count, choices);
    EXPECT_OK(MPI_T_enum_get_item(words, value, &item, word, &room));
    EXPECT_STR_EQ(word, expected);
    EXPECT_EQ(item, value);
    EXPECT_EQ(MPI_T_enum_get_item(words, count, &item, word, &room), MPI_T_ERR_INVALID_ITEM);
}

static void variables_have_the_environments_values(void)
{
    unsigned long long seconds;
    int index;
    open_tools();
    expect_word("ORIEL_ADOPT", "never", 3);
    expect_word("ORIEL_CROSS_COPY", "off", 2);
    EXPECT(read_variable("MPIEXEC_TIMEOUT", MPI_UNSIGNED_LONG_LONG, &seconds) == MPI_T_ENUM_NULL);
    EXPECT_EQ(seconds, 500);
    EXPECT_EQ(MPI_T_cvar_get_index("ORIEL_TEAPOT", &index), MPI_T_ERR_INVALID_NAME);
    MPI_T_finalize();
}

static int name_of(int index, char *name, int *room)
{
    return MPI_T_cvar_get_info(index, name, room, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
}

static void the_category_lists_every_variable(void)
{
    char name[64];
    int count, category, members, indices[64], index, room;
    open_tools();
    MPI_T_cvar_get_num(&count);
    EXPECT_OK(MPI_T_category_get_index("oriel", &category));
    MPI_T_category_get_info(category, NULL, NULL, NULL, NULL, &members, NULL, NULL);
    EXPECT_EQ(members, count);
    MPI_T_category_get_cvars(category, COUNT_OF(indices), indices);
    for (int i = 0; i < count; i++) {
        room = 0;
        name_of(indices[i], NULL, &room);
        name_of(indices[i], name, &room);
        EXPECT_EQ(room, strlen(name) + 1);
        EXPECT_OK(MPI_T_cvar_get_index(name, &index));
        EXPECT_EQ(index, indices[i]);
    }
    room = 4;
    name_of(0, name, &room);
    EXPECT_STR_EQ(name, "ORI");
    EXPECT_EQ(name_of(count, name, &room), MPI_T_ERR_INVALID_INDEX);
    MPI_T_finalize();
}

static const struct test_case cases[] = {
    CASE(initialisations_are_counted),
    CASE(variables_have_the_environments_values),
    CASE(the_category_lists_every_variable),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
