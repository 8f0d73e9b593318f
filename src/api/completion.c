/* The wait, test and get_status calls. */
#include "api/entry.h"
#include "request/set.h"

#define SET(mode, count, handles) (&(struct request_set){mode, count, (MPI_Request *)(handles)})

static int check_set(const struct request_set *set)
{
    TRY(check_count(set->count, "count"));
    if (set->count && !set->handles)
        return FAIL(MPI_ERR_REQUEST, "the address of the request%s is a null pointer",
                    set->count > 1 ? "s" : "");
    return MPI_SUCCESS;
}

static int all(const struct request_set *set, int *flag, MPI_Status *statuses)
{
    TRY(check_set(set));
    TRY(check_pointer(flag, "flag"));
    return request_set_all(set, flag, statuses);
}

static int any(const struct request_set *set, int *index, int *flag, MPI_Status *status)
{
    TRY(check_set(set));
    TRY(check_pointer(index, "index"));
    TRY(check_pointer(flag, "flag"));
    return request_set_any(set, index, flag, status);
}

static int some(const struct request_set *set, int *count, int *indices, MPI_Status *statuses)
{
    TRY(check_set(set));
    TRY(check_pointer(count, "outcount"));
    if (set->count)
        TRY(check_pointer(indices, "array_of_indices"));
    return request_set_some(set, count, indices, statuses);
}

/* Out of line, so that the fast paths of its callers need no stack frame. */
static NOINLINE int one(MPI_Request *handle, int *flag, MPI_Status *status, enum set_mode mode,
                        const char *name, const void *site)
{
    return CALL_AS(name, site, false,
                   WHEN_OPEN(any(SET(mode, 1, handle), &(int){0}, flag, status)));
}

static NOINLINE int wait_one(MPI_Request *handle, MPI_Status *status, const char *name,
                             const void *site)
{
    return one(handle, &(int){0}, status, SET_WAIT, name, site);
}

/* Whether a call may retire requests that were born complete without entering the library. */
ALWAYS_INLINE bool shortcut_is_open(void)
{
    return !wait_poll_due() && (LIKELY(!call_mode) || call_mode == CALL_THREADED);
}

/* Under threads, the table of handles must not be read without the library lock. */
ALWAYS_INLINE bool is_born_complete(MPI_Request handle)
{
    return UNLIKELY(call_mode) ? request_is_numbered(handle)
                               : handle_object(HANDLE_REQUEST, handle) == &request_finished;
}

ALWAYS_INLINE bool retire_if_born_complete(MPI_Request *handle, MPI_Status *status)
{
    if (LIKELY(!call_mode)) {
        struct handle_entry *entry = handle_entry(HANDLE_REQUEST, *handle);
        if (UNLIKELY(entry->handle != (uintptr_t)*handle || entry->object != &request_finished))
            return false;
        handle_free_entry(HANDLE_REQUEST, entry);
    } else if (!request_is_numbered(*handle)) {
        return false;
    }
    *handle = MPI_REQUEST_NULL;
    status_clear(status);
    return true;
}

API(Wait, MPI_Request *request, MPI_Status *status)
{
    if (LIKELY(request && shortcut_is_open() && retire_if_born_complete(request, status)))
        return MPI_SUCCESS;
    return wait_one(request, status, API_NAME, API_SITE);
}

API(Test, MPI_Request *request, int *flag, MPI_Status *status)
{
    if (request && flag && shortcut_is_open() && retire_if_born_complete(request, status)) {
        *flag = true;
        return MPI_SUCCESS;
    }
    return one(request, flag, status, SET_TEST, API_NAME, API_SITE);
}

API(Request_get_status, MPI_Request request, int *flag, MPI_Status *status)
{
    return one(&request, flag, status, SET_PEEK, API_NAME, API_SITE);
}

/* Retires nothing unless all were born complete. Only a handle that is named twice then fails. */
static bool retire_all_born_complete(int count, MPI_Request *handles, MPI_Status *statuses)
{
    if (count <= 0 || !handles || !shortcut_is_open())
        return false;
    for (int i = 0; i < count; i++)
        if (!is_born_complete(handles[i]))
            return false;
    for (int i = 0; i < count; i++)
        if (!retire_if_born_complete(&handles[i], statuses ? &statuses[i] : NULL))
            return false;
    return true;
}

API(Waitall, int count, MPI_Request requests[], MPI_Status *statuses)
{
    if (retire_all_born_complete(count, requests, statuses))
        return MPI_SUCCESS;
    return CALL(all(SET(SET_WAIT, count, requests), &(int){0}, statuses));
}

API(Testall, int count, MPI_Request requests[], int *flag, MPI_Status *statuses)
{
    if (flag && retire_all_born_complete(count, requests, statuses)) {
        *flag = true;
        return MPI_SUCCESS;
    }
    return CALL(all(SET(SET_TEST, count, requests), flag, statuses));
}

API(Request_get_status_all, int count, const MPI_Request requests[], int *flag,
    MPI_Status *statuses)
{
    return CALL(all(SET(SET_PEEK, count, requests), flag, statuses));
}

/* Retires the first request that is not null, if it was born complete. */
static bool retire_first_born_complete(int count, MPI_Request *handles, int *index,
                                       MPI_Status *status)
{
    if (!handles || !index || !shortcut_is_open())
        return false;
    int first = 0;
    while (first < count && handles[first] == MPI_REQUEST_NULL)
        first++;
    if (first >= count || !retire_if_born_complete(&handles[first], status))
        return false;
    *index = first;
    return true;
}

API(Waitany, int count, MPI_Request requests[], int *index, MPI_Status *status)
{
    if (retire_first_born_complete(count, requests, index, status))
        return MPI_SUCCESS;
    return CALL(any(SET(SET_WAIT, count, requests), index, &(int){0}, status));
}

API(Testany, int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    if (flag && retire_first_born_complete(count, requests, index, status)) {
        *flag = true;
        return MPI_SUCCESS;
    }
    return CALL(any(SET(SET_TEST, count, requests), index, flag, status));
}

API(Request_get_status_any, int count, const MPI_Request requests[], int *index, int *flag,
    MPI_Status *status)
{
    return CALL(any(SET(SET_PEEK, count, requests), index, flag, status));
}

API(Waitsome, int incount, MPI_Request requests[], int *outcount, int indices[],
    MPI_Status *statuses)
{
    return CALL(some(SET(SET_WAIT, incount, requests), outcount, indices, statuses));
}

API(Testsome, int incount, MPI_Request requests[], int *outcount, int indices[],
    MPI_Status *statuses)
{
    return CALL(some(SET(SET_TEST, incount, requests), outcount, indices, statuses));
}

API(Request_get_status_some, int incount, const MPI_Request requests[], int *outcount,
    int indices[], MPI_Status *statuses)
{
    return CALL(some(SET(SET_PEEK, incount, requests), outcount, indices, statuses));
}
