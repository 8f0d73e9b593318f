/*
 * Windows of every flavor, so that one test covers each way in which memory is reached.
 *
 *     FOR_EACH_WINDOW (w, 4 * sizeof(int), sizeof(int)) {
 *         MPI_Win_fence(0, w.win);
 *         MPI_Put(&rank, 1, MPI_INT, next_rank(), window_disp(&w, next_rank(), 2), 1, MPI_INT,
 * w.win); MPI_Win_fence(MPI_MODE_NOSUCCEED, w.win); EXPECT_EQ(window_int(&w, 2), previous_rank());
 *     }
 */
#ifndef TEST_MPI_FLAVORS_H
#define TEST_MPI_FLAVORS_H

#include "harness.h"

enum flavor {
    FLAVOR_ALLOCATE,
    FLAVOR_SHARED,
    FLAVOR_NONCONTIG,
    FLAVOR_CREATE,
    FLAVOR_CREATE_ALLOC_MEM,
    FLAVOR_CREATE_COPIED,
    FLAVOR_CREATE_ADOPTED,
    FLAVOR_DYNAMIC,
    FLAVOR_DYNAMIC_ALLOC_MEM,
    FLAVOR_DYNAMIC_COPIED,
    FLAVOR_DYNAMIC_ADOPTED,
    FLAVORS
};

static const struct {
    const char *name;
    int kind;        /* MPI_WIN_CREATE_FLAVOR */
    bool alloc_mem;  /* the program's memory comes from MPI_Alloc_mem, not malloc */
    const char *key; /* a hint, or NULL */
    const char *value;
} flavors[FLAVORS] = {
    {"allocate", MPI_WIN_FLAVOR_ALLOCATE, false, NULL, NULL},
    {"shared", MPI_WIN_FLAVOR_SHARED, false, NULL, NULL},
    {"shared, noncontiguous", MPI_WIN_FLAVOR_SHARED, false, "alloc_shared_noncontig", "true"},
    {"create", MPI_WIN_FLAVOR_CREATE, false, NULL, NULL},
    {"create over MPI_Alloc_mem", MPI_WIN_FLAVOR_CREATE, true, NULL, NULL},
    {"create, never adopted", MPI_WIN_FLAVOR_CREATE, false, "oriel_adopt", "never"},
    {"create, always adopted", MPI_WIN_FLAVOR_CREATE, false, "oriel_adopt", "always"},
    {"dynamic", MPI_WIN_FLAVOR_DYNAMIC, false, NULL, NULL},
    {"dynamic over MPI_Alloc_mem", MPI_WIN_FLAVOR_DYNAMIC, true, NULL, NULL},
    {"dynamic, never adopted", MPI_WIN_FLAVOR_DYNAMIC, false, "oriel_adopt", "never"},
    {"dynamic, always adopted", MPI_WIN_FLAVOR_DYNAMIC, false, "oriel_adopt", "always"},
};

struct window {
    MPI_Win win;
    enum flavor flavor;
    MPI_Comm comm;
    int rank; /* in `comm` */
    void *base;
    size_t bytes;
    int unit;
    MPI_Aint *addresses; /* of each rank's region, in a dynamic window */
};

/* Runs the statement once for each flavor, with `w` a zeroed window over MPI_COMM_WORLD. */
#define FOR_EACH_WINDOW(w, bytes, unit)                                                      \
    for (struct window w = window_open(FLAVOR_ALLOCATE, bytes, unit); w.win != MPI_WIN_NULL; \
         window_advance(&w))

#define FOR_EACH_FLAVOR(flavor) for (enum flavor flavor = 0; flavor < FLAVORS; flavor++)

static inline int next_rank(void)
{
    return (rank + 1) % size;
}

static inline int previous_rank(void)
{
    return (rank + size - 1) % size;
}

/* A new group of these ranks of MPI_COMM_WORLD. */
static inline MPI_Group world_subgroup(const int *members, int count)
{
    MPI_Group world, group;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, count, members, &group);
    MPI_Group_free(&world);
    return group;
}

/* Zeroed memory from the heap, never NULL. */
static inline void *zeroed(size_t count, size_t bytes)
{
    void *memory = calloc(count ? count : 1, bytes);
    EXPECT(memory != NULL);
    return memory;
}

static inline bool window_is_dynamic(const struct window *w)
{
    return flavors[w->flavor].kind == MPI_WIN_FLAVOR_DYNAMIC;
}

static inline void window_over_own_memory(struct window *w, MPI_Info info)
{
    if (flavors[w->flavor].alloc_mem)
        MPI_Alloc_mem((MPI_Aint)w->bytes, MPI_INFO_NULL, &w->base);
    else
        w->base = zeroed(w->bytes, 1);
    if (!window_is_dynamic(w)) {
        MPI_Win_create(w->base, (MPI_Aint)w->bytes, w->unit, info, w->comm, &w->win);
        return;
    }
    MPI_Aint address;
    MPI_Get_address(w->base, &address);
    MPI_Win_create_dynamic(info, w->comm, &w->win);
    MPI_Win_attach(w->win, w->base, (MPI_Aint)w->bytes);
    w->addresses = zeroed((size_t)size, sizeof *w->addresses);
    MPI_Allgather(&address, 1, MPI_AINT, w->addresses, 1, MPI_AINT, w->comm);
}

/* A window whose memory is untouched, so it may be huge. Any thread may call this. */
static inline struct window window_make(enum flavor flavor, MPI_Comm comm, size_t bytes, int unit)
{
    struct window w = {.flavor = flavor, .comm = comm, .bytes = bytes, .unit = unit};
    MPI_Info info = MPI_INFO_NULL;
    MPI_Comm_rank(comm, &w.rank);
    if (flavors[flavor].key) {
        MPI_Info_create(&info);
        MPI_Info_set(info, flavors[flavor].key, flavors[flavor].value);
    }
    if (flavors[flavor].kind == MPI_WIN_FLAVOR_ALLOCATE)
        MPI_Win_allocate((MPI_Aint)bytes, unit, info, comm, &w.base, &w.win);
    else if (flavors[flavor].kind == MPI_WIN_FLAVOR_SHARED)
        MPI_Win_allocate_shared((MPI_Aint)bytes, unit, info, comm, &w.base, &w.win);
    else
        window_over_own_memory(&w, info);
    if (info != MPI_INFO_NULL)
        MPI_Info_free(&info);
    return w;
}

/* The same, and failures from now on name the flavor. */
static inline struct window window_open_raw(enum flavor flavor, MPI_Comm comm, size_t bytes,
                                            int unit)
{
    test_context("%s", flavors[flavor].name);
    return window_make(flavor, comm, bytes, unit);
}

/* Collective, outside any epoch: sets this rank's whole memory to `data`, or to zero if NULL. */
static inline void window_store(const struct window *w, const void *data)
{
    MPI_Barrier(w->comm);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, w->rank, 0, w->win);
    if (w->bytes > 0 && data)
        memcpy(w->base, data, w->bytes);
    else if (w->bytes > 0)
        memset(w->base, 0, w->bytes);
    MPI_Win_unlock(w->rank, w->win);
    MPI_Barrier(w->comm);
}

/* Collective, outside any epoch: copies this rank's whole memory once every rank has arrived. */
static inline void window_load(const struct window *w, void *data)
{
    MPI_Barrier(w->comm);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, w->rank, 0, w->win);
    EXPECT(w->bytes > 0);
    memcpy(data, w->base, w->bytes);
    MPI_Win_unlock(w->rank, w->win);
    MPI_Barrier(w->comm);
}

/* A zeroed window over MPI_COMM_WORLD. */
static inline struct window window_open(enum flavor flavor, size_t bytes, int unit)
{
    struct window w = window_open_raw(flavor, MPI_COMM_WORLD, bytes, unit);
    window_store(&w, NULL);
    return w;
}

/* Freeing the window also detaches its region. */
static inline void window_close(struct window *w)
{
    int kind = flavors[w->flavor].kind;
    MPI_Win_free(&w->win);
    if (flavors[w->flavor].alloc_mem)
        MPI_Free_mem(w->base);
    else if (kind == MPI_WIN_FLAVOR_CREATE || kind == MPI_WIN_FLAVOR_DYNAMIC)
        free(w->base);
    free(w->addresses);
}

static inline void window_advance(struct window *w)
{
    window_close(w);
    if (w->flavor + 1 < FLAVORS)
        *w = window_open(w->flavor + 1, w->bytes, w->unit);
    else
        *w = (struct window){.win = MPI_WIN_NULL};
}

/* The displacement that names unit number `index` of the target's memory. */
static inline MPI_Aint window_disp(const struct window *w, int target, size_t index)
{
    if (!w->addresses)
        return (MPI_Aint)index;
    return MPI_Aint_add(w->addresses[target], (MPI_Aint)index * w->unit);
}

/* A plain load from this rank's memory. The caller has synchronised. */
static inline int window_int(const struct window *w, size_t index)
{
    return ((const int *)w->base)[index];
}

/* MPI_Put, MPI_Get and MPI_Fetch_and_op of one int, in a window whose unit is an int. */
static inline void put_int(const struct window *w, const int *value, int target, size_t index)
{
    MPI_Put(value, 1, MPI_INT, target, window_disp(w, target, index), 1, MPI_INT, w->win);
}

static inline void get_int(const struct window *w, int *value, int target, size_t index)
{
    MPI_Get(value, 1, MPI_INT, target, window_disp(w, target, index), 1, MPI_INT, w->win);
}

/* This one flushes too, and gives the old value. */
static inline int update_int(const struct window *w, MPI_Op op, int value, int target, size_t index)
{
    int old;
    MPI_Fetch_and_op(&value, &old, MPI_INT, target, window_disp(w, target, index), op, w->win);
    MPI_Win_flush(target, w->win);
    return old;
}

#endif
