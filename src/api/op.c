/* Operations. */
#include "op/op.h"

#include "api/argument.h"
#include "collective/call.h"
#include "object/handle.h"

static int create(MPI_User_function *function, MPI_User_function_c *function_c, int commute,
                  MPI_Op *handle)
{
    if (!function && !function_c)
        return check_pointer(NULL, "user_fn");
    TRY(check_pointer(handle, "op"));
    *handle = op_new(function, function_c, commute);
    return MPI_SUCCESS;
}

API(Op_create, MPI_User_function *user_fn, int commute, MPI_Op *op)
{
    return CALL_LOCAL(create(user_fn, NULL, commute, op));
}

API(Op_create_c, MPI_User_function_c *user_fn, int commute, MPI_Op *op)
{
    return CALL_LOCAL(create(NULL, user_fn, commute, op));
}

static int free_handle(MPI_Op *handle)
{
    struct op *op;
    TRY(check_pointer(handle, "op"));
    TRY(op_find(*handle, &op));
    if (!op_is_user_defined(op))
        return FAIL(MPI_ERR_OP, "%s is predefined and cannot be freed", op->name);
    handle_free(HANDLE_OP, *handle);
    op_release(op);
    *handle = MPI_OP_NULL;
    return MPI_SUCCESS;
}

API(Op_free, MPI_Op *op)
{
    return CALL_LOCAL(free_handle(op));
}

static int commutative(MPI_Op handle, int *commute)
{
    struct op *op;
    TRY(op_find(handle, &op));
    return give_int(commute, "commute", op->commutative);
}

API(Op_commutative, MPI_Op op, int *commute)
{
    return CALL_LOCAL(commutative(op, commute));
}

API(Reduce_local, const void *inbuf, void *inoutbuf, int count, MPI_Datatype datatype, MPI_Op op)
{
    return CALL(collective_reduce_locally(inbuf, inoutbuf, count, datatype, op));
}

API(Reduce_local_c, const void *inbuf, void *inoutbuf, MPI_Count count, MPI_Datatype datatype,
    MPI_Op op)
{
    return CALL(collective_reduce_locally(inbuf, inoutbuf, count, datatype, op));
}
