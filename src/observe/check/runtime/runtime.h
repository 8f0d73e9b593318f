/*
 * The runtime that `mpicc --check` links into a program, in place of the thread sanitizer's. It
 * uses nothing of the library but the hooks, and does next to nothing while those are absent.
 */
#ifndef ORIEL_CHECK_RUNTIME_H
#define ORIEL_CHECK_RUNTIME_H

#include "observe/check/hooks.h"

#define EXPORTED __attribute__((visibility("default")))

static inline const struct hooks *runtime_hooks(void)
{
    return __atomic_load_n(&oriel_watch.hooks, __ATOMIC_ACQUIRE);
}

/* Calls a hook that returns nothing, if the checker is running. */
#define HOOK(name, argument)                          \
    do {                                              \
        const struct hooks *hooks_ = runtime_hooks(); \
        if (hooks_)                                   \
            hooks_->name(argument);                   \
    } while (0)

/* A strand that may not have begun, since the checker may start or stop at any time. */
struct stint {
    bool begun;
    struct strand *previous;
};

static inline struct stint stint_begin(struct clock **baton)
{
    const struct hooks *hooks = runtime_hooks();
    return (struct stint){hooks, hooks ? hooks->enter(baton) : NULL};
}

static inline void stint_end(struct stint *stint)
{
    if (stint->begun)
        HOOK(leave, stint->previous);
    stint->begun = false;
}

#endif
