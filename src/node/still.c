#include "node/still.h"

#include <dirent.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/atomic.h"
#include "node/service.h"

static sigset_t old_mask;
static sigset_t held; /* the signals whose handlers are replaced */
static struct sigaction actions[NSIG];
static uint32_t holding;

static bool has_function(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

bool signal_forward(const struct sigaction *action, int number, siginfo_t *info, void *context)
{
    if (!has_function(action))
        return false;
    if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, info, context);
    else
        action->sa_handler(number);
    return true;
}

static void hold_back(int number, siginfo_t *info, void *context)
{
    while (load_acquire(&holding))
        syscall(SYS_sched_yield);
    signal_forward(&actions[number], number, info, context);
}

static bool hold_handlers(void)
{
    exchange(&holding, 1);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) != 0 || !has_function(&action))
            continue;
        if ((unsigned)action.sa_flags & SA_RESETHAND)
            return false;
        actions[number] = action;
        action.sa_sigaction = hold_back;
        /* An alternate stack may lie in the very pages that are about to move. */
        action.sa_flags = (action.sa_flags & ~SA_ONSTACK) | SA_SIGINFO;
        if (sigaction(number, &action, NULL) != 0)
            return false;
        sigaddset(&held, number);
    }
    return true;
}

static void release_handlers(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction current;
        /* If the program has set another one meanwhile, that stays. */
        if (sigismember(&held, number) == 1 && sigaction(number, NULL, &current) == 0 &&
            current.sa_sigaction == hold_back)
            sigaction(number, &actions[number], NULL);
    }
    sigemptyset(&held);
    store_release(&holding, 0);
}

static FILE *open_of_thread(long thread, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%ld/%s", thread, name);
    return fopen(path, "re");
}

/* The file holds the number and the arguments of the system call that the thread sleeps in. */
static bool is_parked(long thread)
{
    char line[256] = "";
    FILE *file = open_of_thread(thread, "syscall");
    if (!file)
        return false;
    char *next = fgets(line, sizeof line, file);
    fclose(file);
    if (!next || strtol(line, &next, 10) != SYS_futex)
        return false;
    uint64_t arguments[4];
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = strtoull(next, &next, 16);
    uint32_t operation = (uint32_t)arguments[1] & ~(uint32_t)FUTEX_CLOCK_REALTIME;
    bool timed = arguments[3] != 0;
    return !timed && (operation == FUTEX_WAIT_PRIVATE || operation == FUTEX_WAIT_BITSET_PRIVATE);
}

/* 0 if /proc does not tell: a parked thread has been switched out at least once. */
static uint64_t switches_of(long thread)
{
    FILE *file = open_of_thread(thread, "status");
    if (!file)
        return 0;
    char line[256];
    uint64_t switches = 0;
    while (fgets(line, sizeof line, file)) {
        if (strstr(line, "voluntary_ctxt_switches:"))
            switches += strtoull(strchr(line, ':') + 1, NULL, 10);
    }
    fclose(file);
    return switches;
}

struct census {
    bool parked; /* all of the program's other threads */
    size_t threads;
    uint64_t ids, switches; /* sums */
};

static struct census take_census(void)
{
    DIR *tasks = opendir("/proc/self/task");
    struct census census = {.parked = tasks != NULL};
    if (!tasks)
        return census;
    long self = syscall(SYS_gettid);
    for (struct dirent *entry; census.parked && (entry = readdir(tasks));) {
        long thread = strtol(entry->d_name, NULL, 10);
        if (thread <= 0 || thread == self || thread == service_thread_id())
            continue;
        /* Counted on both sides of the look, so that it was parked when the count was taken. */
        uint64_t switches = switches_of(thread);
        census.parked = switches && is_parked(thread) && switches_of(thread) == switches;
        census.threads++;
        census.ids += (uint64_t)thread;
        census.switches += switches;
    }
    closedir(tasks);
    return census;
}

bool still_begin(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old_mask);

    struct census first = take_census();
    if (!first.parked || (first.threads && !hold_handlers()))
        return false;
    /* Even with no other thread in sight: one that ended may have hidden the next in the list. */
    struct census second = take_census();
    return second.parked && second.threads == first.threads && second.ids == first.ids &&
           second.switches == first.switches;
}

void still_end(void)
{
    if (load_relaxed(&holding))
        release_handlers();
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
}
