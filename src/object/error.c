#include "object/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct predefined {
    const char *name;
    const char *text;
};

#define CLASS(name, text) [name] = {#name, text}

static const struct predefined classes[] = {
    CLASS(MPI_SUCCESS, "no error"),
    CLASS(MPI_ERR_BUFFER, "invalid buffer"),
    CLASS(MPI_ERR_COUNT, "invalid count"),
    CLASS(MPI_ERR_TYPE, "invalid datatype"),
    CLASS(MPI_ERR_TAG, "invalid tag"),
    CLASS(MPI_ERR_COMM, "invalid communicator"),
    CLASS(MPI_ERR_RANK, "invalid rank"),
    CLASS(MPI_ERR_REQUEST, "invalid request"),
    CLASS(MPI_ERR_ROOT, "invalid root"),
    CLASS(MPI_ERR_GROUP, "invalid group"),
    CLASS(MPI_ERR_OP, "invalid operation"),
    CLASS(MPI_ERR_TOPOLOGY, "invalid topology"),
    CLASS(MPI_ERR_DIMS, "invalid dimensions"),
    CLASS(MPI_ERR_ARG, "invalid argument"),
    CLASS(MPI_ERR_UNKNOWN, "unknown error"),
    CLASS(MPI_ERR_TRUNCATE, "message longer than the receive buffer"),
    CLASS(MPI_ERR_OTHER, "error of no other class"),
    CLASS(MPI_ERR_INTERN, "internal error"),
    CLASS(MPI_ERR_PENDING, "request still pending"),
    CLASS(MPI_ERR_IN_STATUS, "the statuses hold the error codes"),
    CLASS(MPI_ERR_ACCESS, "permission denied"),
    CLASS(MPI_ERR_AMODE, "invalid file access mode"),
    CLASS(MPI_ERR_ASSERT, "invalid assertion"),
    CLASS(MPI_ERR_BAD_FILE, "invalid file name"),
    CLASS(MPI_ERR_BASE, "invalid base address"),
    CLASS(MPI_ERR_CONVERSION, "data conversion failed"),
    CLASS(MPI_ERR_DISP, "invalid displacement"),
    CLASS(MPI_ERR_DUP_DATAREP, "data representation already registered"),
    CLASS(MPI_ERR_FILE_EXISTS, "file exists"),
    CLASS(MPI_ERR_FILE_IN_USE, "file in use"),
    CLASS(MPI_ERR_FILE, "invalid file"),
    CLASS(MPI_ERR_INFO_KEY, "invalid info key"),
    CLASS(MPI_ERR_INFO_NOKEY, "no such info key"),
    CLASS(MPI_ERR_INFO_VALUE, "invalid info value"),
    CLASS(MPI_ERR_INFO, "invalid info object"),
    CLASS(MPI_ERR_IO, "input or output failed"),
    CLASS(MPI_ERR_KEYVAL, "invalid attribute key"),
    CLASS(MPI_ERR_LOCKTYPE, "invalid lock type"),
    CLASS(MPI_ERR_NAME, "no such service name"),
    CLASS(MPI_ERR_NO_MEM, "out of memory"),
    CLASS(MPI_ERR_NOT_SAME, "ranks disagree on a collective call"),
    CLASS(MPI_ERR_NO_SPACE, "no space left"),
    CLASS(MPI_ERR_NO_SUCH_FILE, "no such file"),
    CLASS(MPI_ERR_PORT, "invalid port name"),
    CLASS(MPI_ERR_QUOTA, "quota exceeded"),
    CLASS(MPI_ERR_READ_ONLY, "read-only file"),
    CLASS(MPI_ERR_RMA_ATTACH, "memory cannot be attached"),
    CLASS(MPI_ERR_RMA_CONFLICT, "conflicting accesses to a window"),
    CLASS(MPI_ERR_RMA_RANGE, "access outside the window"),
    CLASS(MPI_ERR_RMA_SHARED, "memory cannot be shared"),
    CLASS(MPI_ERR_RMA_SYNC, "wrong synchronisation of RMA calls"),
    CLASS(MPI_ERR_SERVICE, "invalid service name"),
    CLASS(MPI_ERR_SIZE, "invalid size"),
    CLASS(MPI_ERR_SPAWN, "processes could not be spawned"),
    CLASS(MPI_ERR_UNSUPPORTED_DATAREP, "unsupported data representation"),
    CLASS(MPI_ERR_UNSUPPORTED_OPERATION, "unsupported operation"),
    CLASS(MPI_ERR_WIN, "invalid window"),
    CLASS(MPI_ERR_RMA_FLAVOR, "wrong flavor of window"),
    CLASS(MPI_ERR_PROC_ABORTED, "a peer has aborted"),
    CLASS(MPI_ERR_VALUE_TOO_LARGE, "value too large for its argument"),
    CLASS(MPI_ERR_SESSION, "invalid session"),
    CLASS(MPI_ERR_ERRHANDLER, "invalid error handler"),
    CLASS(MPI_ERR_ABI, "mismatch with the ABI"),
};

#define TOOL_CLASS(name, text) [name - MPI_T_ERR_CANNOT_INIT] = {#name, text}

static const struct predefined tool_classes[] = {
    TOOL_CLASS(MPI_T_ERR_CANNOT_INIT, "the tool interface cannot be initialised"),
    TOOL_CLASS(MPI_T_ERR_NOT_ACCESSIBLE, "not accessible now"),
    TOOL_CLASS(MPI_T_ERR_NOT_INITIALIZED, "the tool interface is not initialised"),
    TOOL_CLASS(MPI_T_ERR_NOT_SUPPORTED, "not supported"),
    TOOL_CLASS(MPI_T_ERR_MEMORY, "out of memory"),
    TOOL_CLASS(MPI_T_ERR_INVALID, "invalid argument"),
    TOOL_CLASS(MPI_T_ERR_INVALID_INDEX, "invalid index"),
    TOOL_CLASS(MPI_T_ERR_INVALID_ITEM, "invalid item"),
    TOOL_CLASS(MPI_T_ERR_INVALID_SESSION, "invalid session"),
    TOOL_CLASS(MPI_T_ERR_INVALID_HANDLE, "invalid handle"),
    TOOL_CLASS(MPI_T_ERR_INVALID_NAME, "no such name"),
    TOOL_CLASS(MPI_T_ERR_OUT_OF_HANDLES, "no handles left"),
    TOOL_CLASS(MPI_T_ERR_OUT_OF_SESSIONS, "no sessions left"),
    TOOL_CLASS(MPI_T_ERR_CVAR_SET_NOT_NOW, "the variable cannot be set now"),
    TOOL_CLASS(MPI_T_ERR_CVAR_SET_NEVER, "the variable cannot be set"),
    TOOL_CLASS(MPI_T_ERR_PVAR_NO_WRITE, "the variable cannot be written"),
    TOOL_CLASS(MPI_T_ERR_PVAR_NO_STARTSTOP, "the variable cannot be started or stopped"),
    TOOL_CLASS(MPI_T_ERR_PVAR_NO_ATOMIC, "the variable cannot be read and reset at once"),
};

static const struct predefined *find_predefined(int code)
{
    if ((size_t)code < COUNT_OF(classes))
        return &classes[code];
    size_t index = (size_t)code - MPI_T_ERR_CANNOT_INIT;
    return index < COUNT_OF(tool_classes) ? &tool_classes[index] : NULL;
}

#define FIRST_ADDED (MPI_ERR_LASTCODE + 1)

/* Entry i is for code FIRST_ADDED + i. Removed entries are used again. */
static struct added {
    int error_class; /* 0 while the entry is free; its own code for a class */
    char *text;
} * added;
static int added_count;

int error_last_class = MPI_ERR_LASTCODE;

static struct added *find_added(int code)
{
    if (code < FIRST_ADDED || code - FIRST_ADDED >= added_count)
        return NULL;
    return added[code - FIRST_ADDED].error_class ? &added[code - FIRST_ADDED] : NULL;
}

const char *error_name(int code)
{
    const struct predefined *known = find_predefined(code);
    return known ? known->name : NULL;
}

bool error_is_code(int code)
{
    return find_predefined(code) || find_added(code) || code == MPI_ERR_LASTCODE;
}

static int check_code(int code)
{
    return error_is_code(code) ? MPI_SUCCESS : FAIL(MPI_ERR_ARG, "%d is not an error code", code);
}

int error_class_of(int code, int *error_class)
{
    TRY(check_code(code));
    const struct added *entry = find_added(code);
    *error_class = entry ? entry->error_class : code;
    return MPI_SUCCESS;
}

int error_string(int code, char *text)
{
    TRY(check_code(code));
    const struct predefined *known = find_predefined(code);
    const struct added *entry = find_added(code);
    const struct diag *last = diag_last();
    char whole[MPI_MAX_ERROR_STRING + sizeof *last];

    if (known && last->call && last->code == code)
        snprintf(whole, sizeof whole, "%s: %s: %s%s%s", known->name, last->call, last->what,
                 *last->hint ? "; " : "", last->hint);
    else if (known)
        snprintf(whole, sizeof whole, "%s: %s", known->name, known->text);
    else if (entry)
        snprintf(whole, sizeof whole, "%s", entry->text ? entry->text : "");
    else
        snprintf(whole, sizeof whole, "MPI_ERR_LASTCODE: the last predefined error code");
    snprintf(text, MPI_MAX_ERROR_STRING, "%.*s", MPI_MAX_ERROR_STRING - 1, whole);
    return MPI_SUCCESS;
}

/* The lowest free code above `floor`, with an entry. */
static int free_code_above(int floor)
{
    int code = floor + 1;
    while (find_added(code))
        code++;
    if (code - FIRST_ADDED == added_count) {
        added = must_realloc(added, (size_t)added_count + 1, sizeof *added);
        added[added_count++] = (struct added){0};
    }
    return code;
}

int error_add_class(void)
{
    error_last_class = free_code_above(error_last_class);
    added[error_last_class - FIRST_ADDED].error_class = error_last_class;
    return error_last_class;
}

static bool is_added_class(int code)
{
    const struct added *entry = find_added(code);
    return entry && entry->error_class == code;
}

int error_add_code(int error_class, int *code)
{
    if (error_class == MPI_SUCCESS ||
        !(find_predefined(error_class) || is_added_class(error_class)))
        return FAIL(MPI_ERR_ARG, "%d is not an error class", error_class);
    *code = free_code_above(MPI_ERR_LASTCODE);
    added[*code - FIRST_ADDED].error_class = error_class;
    return MPI_SUCCESS;
}

static int require_added(int code, struct added **entry)
{
    *entry = find_added(code);
    return *entry
               ? MPI_SUCCESS
               : FAIL(MPI_ERR_ARG, "%d is no error class or code that the program has added", code);
}

int error_add_string(int code, const char *text)
{
    struct added *entry;
    TRY(require_added(code, &entry));
    if (strlen(text) >= MPI_MAX_ERROR_STRING)
        return FAIL(MPI_ERR_ARG, "the string has %zu characters, but the limit is %d", strlen(text),
                    MPI_MAX_ERROR_STRING - 1);
    free(entry->text);
    entry->text = must_strdup(text);
    return MPI_SUCCESS;
}

int error_remove_string(int code)
{
    struct added *entry;
    TRY(require_added(code, &entry));
    if (!entry->text)
        return FAIL(MPI_ERR_ARG, "error code %d has no string", code);
    free(entry->text);
    entry->text = NULL;
    return MPI_SUCCESS;
}

static int remove_entry(int code, struct added *entry)
{
    if (entry->text)
        return FAIL_HINT(MPI_ERR_ARG, "call MPI_Remove_error_string first",
                         "error code %d still has a string", code);
    entry->error_class = 0;
    return MPI_SUCCESS;
}

int error_remove_code(int code)
{
    struct added *entry;
    TRY(require_added(code, &entry));
    if (entry->error_class == code)
        return FAIL_HINT(MPI_ERR_ARG, "use MPI_Remove_error_class", "%d is an error class", code);
    return remove_entry(code, entry);
}

int error_remove_class(int error_class)
{
    struct added *entry;
    TRY(require_added(error_class, &entry));
    if (entry->error_class != error_class)
        return FAIL_HINT(MPI_ERR_ARG, "use MPI_Remove_error_code", "%d is a code, not a class",
                         error_class);
    for (int i = 0; i < added_count; i++)
        if (added[i].error_class == error_class && &added[i] != entry)
            return FAIL_HINT(MPI_ERR_ARG, "call MPI_Remove_error_code first",
                             "error class %d still has the code %d", error_class, FIRST_ADDED + i);
    TRY(remove_entry(error_class, entry));
    while (error_last_class > MPI_ERR_LASTCODE && !is_added_class(error_last_class))
        error_last_class--;
    return MPI_SUCCESS;
}
