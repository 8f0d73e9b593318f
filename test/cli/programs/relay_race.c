/*
 * relay_race WAY: rank 0 works, hands over to rank 1 in that way, and rank 1 works. So the critical
 * path holds the work of both. In the way "apart", rank 1 is delayed within MPI
 * and depends on nothing. Each rank prints "RANK SETUP WORK", in seconds as it measured them.
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { WORK_MS = 20, PEER_BLOCKS = 1, PEER_POLLS = 0, FLAG = 0, OTHER_WORD = 1 };

static int rank, pids[2], word = 1;
static volatile int *memory;
static MPI_Win win;
static MPI_Group peer;
static double worked;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void pause_for(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static bool is_asleep(int pid)
{
    char path[64], state = 0;
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    FILE *file = fopen(path, "r");
    bool asleep = file && fscanf(file, "%*s %*s %c", &state) == 1 && state == 'S';
    if (file)
        fclose(file);
    return asleep;
}

/* Rank 0 first lets a blocking peer fall asleep, so that it waits for all of the work. */
static void work(int peer_blocks)
{
    while (peer_blocks && !is_asleep(pids[1]))
        pause_for(1);
    double start = now();
    pause_for(WORK_MS);
    worked = now() - start;
}

static void lead(int peer_blocks)
{
    if (rank == 0)
        work(peer_blocks);
}

static void by_message(void)
{
    lead(PEER_BLOCKS);
    if (rank == 0)
        MPI_Send(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void by_synchronous_send(void)
{
    lead(PEER_BLOCKS);
    if (rank == 0)
        MPI_Recv(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else
        MPI_Ssend(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
}

static void by_persistent_request(void)
{
    MPI_Request request;
    if (rank == 0)
        MPI_Send_init(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    else
        MPI_Recv_init(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    lead(PEER_POLLS);
    MPI_Start(&request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

static void by_barrier(void)
{
    lead(PEER_BLOCKS);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void by_broadcast_request(void)
{
    MPI_Request request;
    lead(PEER_BLOCKS);
    MPI_Ibcast(&word, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void by_fence(void)
{
    lead(PEER_BLOCKS);
    MPI_Win_fence(0, win);
}

static void expose_to_peer(void)
{
    MPI_Win_post(peer, 0, win);
    MPI_Win_wait(win);
}

static void by_post(void)
{
    lead(PEER_BLOCKS);
    if (rank == 0) {
        expose_to_peer();
        return;
    }
    MPI_Win_start(peer, 0, win);
    MPI_Put(&word, 1, MPI_INT, 0, FLAG, 1, MPI_INT, win);
    MPI_Win_complete(win);
}

static void by_complete(void)
{
    if (rank == 1) {
        expose_to_peer();
        return;
    }
    MPI_Win_start(peer, 0, win);
    lead(PEER_BLOCKS);
    MPI_Win_complete(win);
}

enum { ALL = -1 };

static void lock(int type)
{
    if (type == ALL)
        MPI_Win_lock_all(0, win);
    else
        MPI_Win_lock(type, 0, 0, win);
}

static void unlock(int type)
{
    if (type == ALL)
        MPI_Win_unlock_all(win);
    else
        MPI_Win_unlock(0, win);
}

static void by_locks(int first, int second)
{
    if (rank == 0)
        lock(first);
    MPI_Barrier(MPI_COMM_WORLD);
    lead(PEER_BLOCKS);
    if (rank == 1)
        lock(second);
    unlock(rank == 0 ? first : second);
}

static int read_word(int place)
{
    int value = 0;
    MPI_Fetch_and_op(NULL, &value, MPI_INT, 1, place, MPI_NO_OP, win);
    MPI_Win_flush(1, win);
    return value;
}

static void raise_flag(void)
{
    lead(PEER_POLLS);
    MPI_Accumulate(&word, 1, MPI_INT, 1, FLAG, 1, MPI_INT, MPI_SUM, win);
    MPI_Win_flush(1, win);
}

static void by_atomic(void)
{
    lock(ALL);
    if (rank == 0)
        raise_flag();
    while (!read_word(FLAG))
        continue;
    unlock(ALL);
}

static void by_sync(void)
{
    lock(ALL);
    if (rank == 0)
        raise_flag();
    for (int seen = rank == 0; !seen; MPI_Win_sync(win))
        seen = memory[FLAG];
    unlock(ALL);
}

static int linger(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)value, (void)extra;
    pause_for(2L * WORK_MS);
    return MPI_SUCCESS;
}

/* Shared locks do not order ranks, and neither do operations on different words. */
static void apart(void)
{
    int key;
    if (rank == 1) {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, linger, &key, NULL);
        MPI_Comm copy;
        MPI_Comm_dup(MPI_COMM_SELF, &copy);
        MPI_Comm_set_attr(copy, key, NULL);
        MPI_Comm_free(&copy);
    }
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
    if (rank == 0)
        raise_flag();
    else
        read_word(OTHER_WORD);
    MPI_Win_unlock(1, win);
}

static const struct {
    const char *name;
    void (*run)(void); /* or else two locks */
    int first, second;
} ways[] = {
    {"message", .run = by_message},
    {"ssend", .run = by_synchronous_send},
    {"persistent", .run = by_persistent_request},
    {"barrier", .run = by_barrier},
    {"ibcast", .run = by_broadcast_request},
    {"fence", .run = by_fence},
    {"post", .run = by_post},
    {"complete", .run = by_complete},
    {"atomic", .run = by_atomic},
    {"sync", .run = by_sync},
    {"apart", .run = apart},
    {"exclusive-shared", NULL, MPI_LOCK_EXCLUSIVE, MPI_LOCK_SHARED},
    {"shared-exclusive", NULL, MPI_LOCK_SHARED, MPI_LOCK_EXCLUSIVE},
    {"exclusive-all", NULL, MPI_LOCK_EXCLUSIVE, ALL},
    {"all-exclusive", NULL, ALL, MPI_LOCK_EXCLUSIVE},
};

static void set_up(void)
{
    MPI_Group world;
    int *base;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &(int){1 - rank}, &peer);
    MPI_Win_allocate(2 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
    memory = base;
    memory[FLAG] = memory[OTHER_WORD] = 0;
    MPI_Allgather(&(int){getpid()}, 1, MPI_INT, pids, 1, MPI_INT, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    double start = now();
    MPI_Init(&argc, &argv);
    set_up();
    double setup = now() - start;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (strcmp(ways[i].name, argv[1]) != 0)
            continue;
        if (ways[i].run)
            ways[i].run();
        else
            by_locks(ways[i].first, ways[i].second);
        if (rank == 1)
            work(PEER_POLLS);
    }
    MPI_Finalize();
    printf("%d %f %f\n", rank, setup, worked);
    return worked > 0 ? 0 : 1;
}
