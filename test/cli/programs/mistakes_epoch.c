/* Assertions, exposure epochs and what is left open. See mistakes.h. */
#include "mistakes.h"

static const int one = 1;

/* Rank 0 is the origin, and the owner its target. */
static MPI_Group peer(void)
{
    static MPI_Group group;
    if (!group) {
        MPI_Group world;
        MPI_Comm_group(MPI_COMM_WORLD, &world);
        MPI_Group_incl(world, 1, (int[]){rank == 0 ? OWNER : 0}, &group);
        MPI_Group_free(&world);
    }
    return group;
}

static void no_store(void)
{
    MPI_Win_fence(MPI_MODE_NOSTORE, win);
    if (wrong)
        cells[5] = 1;                     /* names: nostore */
    MPI_Win_fence(MPI_MODE_NOSTORE, win); /* names: nostore */
}

static void no_put(void)
{
    MPI_Win_fence(rank == (wrong ? OWNER : 2) ? MPI_MODE_NOPUT : 0, win); /* names: noput */
    MPI_Put(&one, CELL(rank), win);                                       /* names: noput */
    MPI_Win_fence(MPI_MODE_NOPUT | MPI_MODE_NOSUCCEED, win);
}

static void no_precede(void)
{
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    MPI_Put(&one, CELL(rank), win);                     /* names: noprecede */
    MPI_Win_fence(wrong ? MPI_MODE_NOPRECEDE : 0, win); /* names: noprecede */
}

static void no_succeed(void)
{
    if (rank == 0)
        MPI_Win_fence(MPI_MODE_NOSUCCEED, win); /* names: nosucceed */
    else
        MPI_Win_fence(wrong ? 0 : MPI_MODE_NOSUCCEED, win); /* names: nosucceed */
}

static void no_check_on_one_side(void)
{
    if (rank == OWNER)
        MPI_Win_post(peer(), wrong ? 0 : MPI_MODE_NOCHECK, win); /* names: unmatched */
    barrier();
    if (rank == 0) {
        MPI_Win_start(peer(), MPI_MODE_NOCHECK, win); /* names: unmatched */
        MPI_Win_complete(win);
    } else if (rank == OWNER) {
        MPI_Win_wait(win);
    }
}

static void no_check_too_early(void)
{
    if (rank == OWNER)
        MPI_Win_post(peer(), MPI_MODE_NOCHECK, win); /* names: early */
    if (!wrong)
        barrier();
    if (rank == 0) {
        MPI_Win_start(peer(), MPI_MODE_NOCHECK, win); /* names: early */
        MPI_Win_complete(win);
    } else if (rank == OWNER) {
        MPI_Win_wait(win);
    }
}

static void no_check_on_a_lock(void)
{
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, wrong ? OWNER : 0, 0, win); /* names: lock */
    else
        MPI_Win_lock(MPI_LOCK_SHARED, OWNER, MPI_MODE_NOCHECK, win); /* names: lock */
    MPI_Win_unlock(rank == 0 && !wrong ? 0 : OWNER, win);
}

static void complete_is_no_wait(void)
{
    if (rank == 0) {
        MPI_Win_start(peer(), 0, win);
        MPI_Put(&one, CELL(0), win); /* names: wait */
        MPI_Win_complete(win);
        MPI_Send(NULL, 0, MPI_INT, OWNER, 0, MPI_COMM_WORLD);
    } else if (rank == OWNER) {
        cells[0] = 2;
        MPI_Win_post(peer(), 0, win);
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        sink = cells[wrong ? 0 : 1]; /* names: wait */
        MPI_Win_wait(win);
        sink = cells[0];
    }
}

static void locked_and_exposed(void)
{
    if (rank == OWNER) {
        MPI_Win_post(MPI_GROUP_EMPTY, 0, win); /* names: exposed */
        MPI_Win_wait(win);
    }
    if (!wrong)
        barrier();
    MPI_Win_lock_all(0, win); /* names: exposed */
    MPI_Win_unlock_all(win);
}

static void left_open(void)
{
    MPI_Win left;
    MPI_Request request;
    int *memory;
    MPI_Win_allocate(4, 1, MPI_INFO_NULL, MPI_COMM_SELF, &memory, &left); /* names: window */
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, left);                            /* names: epoch */
    MPI_Rput(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, left, &request);         /* names: leak */
    if (wrong)
        return; // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock(0, left);
    MPI_Win_free(&left);
}

RUN_CASES(no_store, no_put, no_precede, no_succeed, no_check_on_one_side, no_check_too_early,
          no_check_on_a_lock, complete_is_no_wait, locked_and_exposed, left_open)
