/* Questions about a communicator, its hints, and its end. */
#include "object/comm.h"

#include "api/argument.h"
#include "collective/collective.h"
#include "comm/construct.h"
#include "comm/hints.h"

static int get_rank(MPI_Comm handle, int *rank)
{
    struct comm *comm;
    TRY(comm_subject(handle, &comm));
    return give_int(rank, "rank", comm->rank);
}

API(Comm_rank, MPI_Comm comm, int *rank)
{
    return CALL_LOCAL(get_rank(comm, rank));
}

enum which_group { LOCAL, REMOTE };

static int find_group(MPI_Comm handle, enum which_group which, struct group **group)
{
    struct comm *comm;
    TRY(which == REMOTE ? comm_subject_inter(handle, &comm) : comm_subject(handle, &comm));
    *group = which == REMOTE ? comm->remote : comm->group;
    return MPI_SUCCESS;
}

static int get_size(MPI_Comm handle, enum which_group which, int *size)
{
    struct group *group;
    TRY(find_group(handle, which, &group));
    return give_int(size, "size", group->size);
}

API(Comm_size, MPI_Comm comm, int *size)
{
    return CALL_LOCAL(get_size(comm, LOCAL, size));
}

API(Comm_remote_size, MPI_Comm comm, int *size)
{
    return CALL_LOCAL(get_size(comm, REMOTE, size));
}

static int get_group(MPI_Comm handle, enum which_group which, MPI_Group *result)
{
    struct group *group;
    TRY(find_group(handle, which, &group));
    TRY(check_pointer(result, "group"));
    *result = group_handle(group);
    return MPI_SUCCESS;
}

API(Comm_group, MPI_Comm comm, MPI_Group *group)
{
    return CALL_LOCAL(get_group(comm, LOCAL, group));
}

API(Comm_remote_group, MPI_Comm comm, MPI_Group *group)
{
    return CALL_LOCAL(get_group(comm, REMOTE, group));
}

static int test_inter(MPI_Comm handle, int *flag)
{
    struct comm *comm;
    TRY(comm_subject(handle, &comm));
    return give_int(flag, "flag", comm->remote != NULL);
}

API(Comm_test_inter, MPI_Comm comm, int *flag)
{
    return CALL_LOCAL(test_inter(comm, flag));
}

static int likeness(const struct comm *a, const struct comm *b)
{
    if (a == b)
        return MPI_IDENT;
    if (!a->remote != !b->remote)
        return MPI_UNEQUAL;
    int local = group_compare(a->group, b->group);
    int remote = a->remote ? group_compare(a->remote, b->remote) : MPI_IDENT;
    if (local == MPI_UNEQUAL || remote == MPI_UNEQUAL)
        return MPI_UNEQUAL;
    return local == MPI_IDENT && remote == MPI_IDENT ? MPI_CONGRUENT : MPI_SIMILAR;
}

static int compare(MPI_Comm first, MPI_Comm second, int *result)
{
    struct comm *a, *b;
    TRY(comm_subject(first, &a));
    TRY(comm_find(second, &b));
    return give_int(result, "result", likeness(a, b));
}

API(Comm_compare, MPI_Comm comm1, MPI_Comm comm2, int *result)
{
    return CALL_LOCAL(compare(comm1, comm2, result));
}

/* No job is spawned by another. */
static int get_parent(MPI_Comm *parent)
{
    TRY(check_pointer(parent, "parent"));
    *parent = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

API(Comm_get_parent, MPI_Comm *parent)
{
    return CALL_LOCAL(get_parent(parent));
}

static int set_info(MPI_Comm handle, MPI_Info hints)
{
    struct comm *comm;
    struct info *info;
    TRY(comm_subject(handle, &comm));
    TRY(info_find(hints, &info));
    hints_apply(comm, info);
    return MPI_SUCCESS;
}

API(Comm_set_info, MPI_Comm comm, MPI_Info info)
{
    return CALL(set_info(comm, info));
}

static int get_info(MPI_Comm handle, MPI_Info *result)
{
    struct comm *comm;
    TRY(comm_subject(handle, &comm));
    TRY(check_pointer(result, "info_used"));
    *result = info_handle(hints_report(comm));
    return MPI_SUCCESS;
}

API(Comm_get_info, MPI_Comm comm, MPI_Info *info_used)
{
    return CALL_LOCAL(get_info(comm, info_used));
}

static int free_comm(MPI_Comm *handle, bool together)
{
    struct comm *comm;
    TRY(check_pointer(handle, "comm"));
    TRY(comm_subject(*handle, &comm));
    if (comm == &comm_world || comm == &comm_self)
        return FAIL(MPI_ERR_COMM, "%s is predefined and cannot be freed",
                    comm == &comm_world ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
    TRY(object_delete_attributes(&comm->object));
    if (together)
        TRY(collective_barrier(comm_whole(comm)));
    comm_free_handle(comm);
    *handle = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

API(Comm_free, MPI_Comm *comm)
{
    return CALL(free_comm(comm, false));
}

API(Comm_disconnect, MPI_Comm *comm)
{
    return CALL(free_comm(comm, true));
}
