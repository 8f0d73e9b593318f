/*
 * Loads and stores. Each instruction has a trail: the addresses that it has touched, as long as
 * they are evenly spaced. An access that goes on with its trail costs two comparisons. The checker
 * hears of a trail when it breaks off, and before the thread's clock changes.
 */
#include <pthread.h>
#include <stdlib.h>

#include "observe/check/runtime/runtime.h"

enum { TRAILS = 1024 };

struct trail {
    const void *pc; /* NULL if unused */
    uintptr_t next; /* where the next access must be, to go on with it */
    uintptr_t stride;
    uintptr_t start;
    uint32_t size;
    bool writes;
    struct trail *older; /* among those in use */
};

/* A thread starts with these, which never match and are never written. */
static struct trail no_trails[TRAILS];
static THREAD_LOCAL struct trail *trails = no_trails;
static THREAD_LOCAL struct trail *newest;
static THREAD_LOCAL bool busy; /* against signal handlers, and an allocator that is watched */
static pthread_key_t trails_key;

static void hand_over(const struct trail *trail)
{
    struct sweep sweep = {trail->pc, trail->start, trail->size, 1, 0, trail->writes};
    if (trail->stride) {
        bool down = (intptr_t)trail->stride < 0;
        sweep.stride = down ? -trail->stride : trail->stride;
        sweep.count =
            (down ? trail->start - trail->next : trail->next - trail->start) / sweep.stride;
        sweep.start = down ? trail->next + sweep.stride : trail->start;
    }
    if (sweep.stride <= sweep.size) {
        sweep.size += (sweep.count - 1) * sweep.stride;
        sweep.count = 1;
    }
    HOOK(sweep, &sweep);
}

static void drain(void)
{
    if (busy)
        return;
    busy = true;
    for (; newest; newest = newest->older) {
        hand_over(newest);
        newest->pc = NULL;
    }
    busy = false;
}

struct watch oriel_watch = {.version = HOOKS_VERSION, .drain = drain};

static void free_trails(void *memory)
{
    drain();
    trails = no_trails;
    free(memory);
}

/* Not by pthread_once, which would order the threads. */
__attribute__((constructor(101))) static void make_key(void)
{
    pthread_key_create(&trails_key, free_trails);
}

static bool make_trails(void)
{
    struct trail *memory = calloc(TRAILS, sizeof *memory);
    if (!memory)
        return false;
    pthread_setspecific(trails_key, memory);
    trails = memory;
    return true;
}

ALWAYS_INLINE struct trail *trail_of(const void *pc)
{
    return &trails[(uintptr_t)pc / 4 % TRAILS];
}

static void branch_off(const void *pc, uintptr_t address, uint32_t size, bool writes)
{
    struct trail *trail = trail_of(pc);
    if (trail->pc == pc && !trail->stride) {
        trail->stride = address - trail->start;
        trail->next = address + trail->stride;
        return;
    }
    if (trail->pc) {
        hand_over(trail);
    } else {
        trail->older = newest;
        newest = trail;
    }
    *trail = (struct trail){pc, address, 0, address, size, writes, trail->older};
}

static NOINLINE void note_slowly(const void *pc, uintptr_t address, uint32_t size, bool writes)
{
    if (!runtime_hooks() || busy)
        return;
    busy = true;
    if (trails != no_trails || make_trails())
        branch_off(pc, address, size, writes);
    busy = false;
}

ALWAYS_INLINE void note(const void *pc, const void *address, uint32_t size, bool writes)
{
    struct trail *trail = trail_of(pc);
    if (LIKELY(trail->pc == pc && trail->next == (uintptr_t)address))
        trail->next += trail->stride;
    else
        note_slowly(pc, (uintptr_t)address, size, writes);
}

static void note_range(const void *pc, const void *address, size_t size, bool writes)
{
    if (size)
        HOOK(sweep, (&(struct sweep){pc, (uintptr_t)address, size, 1, 0, writes}));
}

/* The compilers and the linker choose these names. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define CALLER __builtin_return_address(0)

#define ACCESS(name, size, writes)             \
    EXPORTED void __tsan_##name(void *address) \
    {                                          \
        note(CALLER, address, size, writes);   \
    }

#define ACCESSES(size)                        \
    ACCESS(read##size, size, false)           \
    ACCESS(write##size, size, true)           \
    ACCESS(unaligned_read##size, size, false) \
    ACCESS(unaligned_write##size, size, true)

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)
ACCESS(vptr_read, sizeof(void *), false)
ACCESS(vptr_update, sizeof(void *), true)

EXPORTED void __tsan_read_range(void *address, size_t size)
{
    note_range(CALLER, address, size, false);
}

EXPORTED void __tsan_write_range(void *address, size_t size)
{
    note_range(CALLER, address, size, true);
}

#define IGNORED(name)                 \
    EXPORTED void __tsan_##name(void) \
    {                                 \
    }

IGNORED(init)
IGNORED(func_entry)
IGNORED(func_exit)
IGNORED(ignore_thread_begin)
IGNORED(ignore_thread_end)

/* Newer versions of clang call the __tsan_ names themselves. */
#define COPY(name)                                                        \
    void *__real_##name(void *to, const void *from, size_t size);         \
    EXPORTED void *__wrap_##name(void *to, const void *from, size_t size) \
    {                                                                     \
        note_range(CALLER, from, size, false);                            \
        note_range(CALLER, to, size, true);                               \
        return __real_##name(to, from, size);                             \
    }                                                                     \
    EXPORTED __typeof__(__wrap_##name) __tsan_##name __attribute__((alias("__wrap_" #name)));

COPY(memcpy)
COPY(memmove)

void *__real_memset(void *to, int byte, size_t size);

EXPORTED void *__wrap_memset(void *to, int byte, size_t size)
{
    note_range(CALLER, to, size, true);
    return __real_memset(to, byte, size);
}

EXPORTED __typeof__(__wrap_memset) __tsan_memset __attribute__((alias("__wrap_memset")));
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
