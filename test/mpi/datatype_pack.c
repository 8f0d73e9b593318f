/* Data that moves through derived datatypes: packing, MPI_BOTTOM and counting elements. */
/* test-run: 1 */
#include <stddef.h>
#include <stdint.h>

#include "harness.h"

static MPI_Datatype every_other(int count)
{
    MPI_Datatype type;
    MPI_Type_vector(count, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static void packs_follow_each_other(void)
{
    MPI_Datatype type = every_other(3);
    char packed[13], letter;
    int position = 0, room, values[3];
    MPI_Pack_size(1, type, MPI_COMM_SELF, &room);
    EXPECT_EQ(room, 12);
    MPI_Pack("x", 1, MPI_CHAR, packed, sizeof packed, &position, MPI_COMM_SELF);
    MPI_Pack((int[]){1, 2, 3, 4, 5}, 1, type, packed, sizeof packed, &position, MPI_COMM_SELF);
    EXPECT_EQ(position, 13);

    MPI_Count read = 0;
    MPI_Unpack_c(packed, position, &read, &letter, 1, MPI_CHAR, MPI_COMM_SELF);
    MPI_Unpack_c(packed, position, &read, values, 3, MPI_INT, MPI_COMM_SELF);
    EXPECT(read == 13 && letter == 'x' && values[0] == 1 && values[1] == 3 && values[2] == 5);
    MPI_Type_free(&type);
}

static void refused_packs_change_nothing(void)
{
    MPI_Comm self = MPI_COMM_SELF;
    MPI_Datatype loose;
    int data[2] = {1, 2}, packed[2] = {0}, position = 4;
    MPI_Comm_set_errhandler(self, MPI_ERRORS_RETURN);
    MPI_Type_contiguous(1, MPI_INT, &loose);
    EXPECT_ERROR(MPI_Pack(data, 2, MPI_INT, packed, 8, &position, self), MPI_ERR_TRUNCATE);
    EXPECT_ERROR(MPI_Unpack(packed, 8, &position, data, 2, MPI_INT, self), MPI_ERR_TRUNCATE);
    EXPECT_ERROR(MPI_Pack(data, 0, MPI_INT, packed, 3, &position, self), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Pack(data, 1, loose, packed, 8, &position, self), MPI_ERR_TYPE);
    EXPECT_ERROR(MPI_Pack(NULL, 1, MPI_INT, packed, 8, &position, self), MPI_ERR_BUFFER);
    EXPECT_ERROR(MPI_Pack(data, -1, MPI_INT, packed, 8, &position, self), MPI_ERR_COUNT);
    EXPECT_ERROR(MPI_Pack_c(data, INT64_MAX / 2, MPI_INT, packed, 8, &(MPI_Count){0}, self),
                 MPI_ERR_COUNT);
    EXPECT(position == 4 && data[0] == 1 && packed[1] == 0);
    MPI_Type_free(&loose);
}

static void bottom_takes_absolute_addresses(void)
{
    static int far;
    int near = 0;
    MPI_Aint at[2];
    MPI_Datatype type;
    MPI_Get_address(&near, &at[0]);
    MPI_Get_address(&far, &at[1]);
    EXPECT_EQ(MPI_Aint_add(at[0], MPI_Aint_diff(at[1], at[0])), at[1]);
    MPI_Type_create_hindexed_block(2, 1, at, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Unpack((int[]){7, 8}, 8, &(int){0}, MPI_BOTTOM, 1, type, MPI_COMM_SELF);
    EXPECT(near == 7 && far == 8);
    MPI_Type_free(&type);
}

static void a_type_may_be_freed_while_in_use(void)
{
    int values[3] = {0};
    MPI_Request request;
    MPI_Datatype type = every_other(2);
    MPI_Irecv(values, 1, type, 0, 0, MPI_COMM_SELF, &request);
    MPI_Type_free(&type);
    type = every_other(9); /* would get the same memory, if that were free */
    MPI_Send((int[]){4, 5}, 2, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(values[0] == 4 && values[1] == 0 && values[2] == 5);
    MPI_Type_free(&type);
}

static int elements_in(int bytes, MPI_Datatype type)
{
    MPI_Status status;
    int elements;
    MPI_Status_set_elements(&status, MPI_BYTE, bytes);
    MPI_Get_elements(&status, type, &elements);
    return elements;
}

static void partial_items_are_counted_by_element(void)
{
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){3, 1}, (MPI_Aint[]){0, 8},
                           (MPI_Datatype[]){MPI_SHORT, MPI_DOUBLE_INT}, &type);
    MPI_Type_commit(&type);
    EXPECT_EQ(elements_in(4, type), 2);
    EXPECT_EQ(elements_in(5, type), MPI_UNDEFINED);
    EXPECT_EQ(elements_in(14, type), 4);
    EXPECT_EQ(elements_in(18 + 2, type), 6);
    MPI_Type_free(&type);
}

static const struct test_case cases[] = {
    CASE(packs_follow_each_other),
    CASE(refused_packs_change_nothing),
    CASE(bottom_takes_absolute_addresses),
    CASE(a_type_may_be_freed_while_in_use),
    CASE(partial_items_are_counted_by_element),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
