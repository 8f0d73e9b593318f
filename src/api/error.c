/* Error handlers, classes, codes and strings. */
#include "object/error.h"

#include "api/argument.h"
#include "api/subject.h"
#include "object/errhandler.h"

static int create_handler(enum handle_kind kind, union errhandler_function function,
                          MPI_Errhandler *handler)
{
    if (!function.comm)
        return FAIL(MPI_ERR_ARG, "the handler function is a null pointer");
    TRY(check_pointer(handler, "errhandler"));
    *handler = errhandler_create(kind, function);
    return MPI_SUCCESS;
}

static int set_handler(enum handle_kind kind, void *handle, MPI_Errhandler handler)
{
    struct object *object;
    TRY(subject_find(kind, handle, &object));
    return errhandler_set(object, handler);
}

static int get_handler(enum handle_kind kind, void *handle, MPI_Errhandler *handler)
{
    struct object *object;
    TRY(subject_find(kind, handle, &object));
    TRY(check_pointer(handler, "errhandler"));
    *handler = errhandler_get(object);
    return MPI_SUCCESS;
}

static int call_handler(enum handle_kind kind, void *handle, int code)
{
    struct object *object;
    TRY(subject_find(kind, handle, &object));
    char text[MPI_MAX_ERROR_STRING] = "";
    if (error_is_code(code))
        error_string(code, text);
    diag_describe("the program raised an error on %s%s%s", object_label(object), *text ? ": " : "",
                  text);
    errhandler_raise(object, code);
    return MPI_SUCCESS;
}

#define HANDLER_CALLS(Name, kind, member)                                                       \
    API(Name##_create_errhandler, MPI_##Name##_errhandler_function *function,                   \
        MPI_Errhandler *errhandler)                                                             \
    {                                                                                           \
        return CALL_LOCAL(                                                                      \
            create_handler(kind, (union errhandler_function){.member = function}, errhandler)); \
    }                                                                                           \
    API(Name##_set_errhandler, MPI_##Name handle, MPI_Errhandler errhandler)                    \
    {                                                                                           \
        return CALL_LOCAL(set_handler(kind, handle, errhandler));                               \
    }                                                                                           \
    API(Name##_get_errhandler, MPI_##Name handle, MPI_Errhandler *errhandler)                   \
    {                                                                                           \
        return CALL_LOCAL(get_handler(kind, handle, errhandler));                               \
    }                                                                                           \
    API(Name##_call_errhandler, MPI_##Name handle, int errorcode)                               \
    {                                                                                           \
        return CALL_LOCAL(call_handler(kind, handle, errorcode));                               \
    }

HANDLER_CALLS(Comm, HANDLE_COMM, comm)
HANDLER_CALLS(Win, HANDLE_WIN, win)

static int free_handler(MPI_Errhandler *handler)
{
    TRY(check_pointer(handler, "errhandler"));
    TRY(errhandler_free(*handler));
    *handler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}

API(Errhandler_free, MPI_Errhandler *errhandler)
{
    return CALL_ANY_TIME(free_handler(errhandler));
}

static int get_class(int code, int *error_class)
{
    TRY(check_pointer(error_class, "errorclass"));
    return error_class_of(code, error_class);
}

API(Error_class, int errorcode, int *errorclass)
{
    return CALL_ANY_TIME(get_class(errorcode, errorclass));
}

static int get_string(int code, char *string, int *length)
{
    char text[MPI_MAX_ERROR_STRING];
    TRY(error_string(code, text));
    return give_string(string, "string", length, text);
}

API(Error_string, int errorcode, char *string, int *resultlen)
{
    return CALL_ANY_TIME(get_string(errorcode, string, resultlen));
}

static int add_class(int *error_class)
{
    TRY(check_pointer(error_class, "errorclass"));
    *error_class = error_add_class();
    return MPI_SUCCESS;
}

API(Add_error_class, int *errorclass)
{
    return CALL_ANY_TIME(add_class(errorclass));
}

static int add_code(int error_class, int *code)
{
    TRY(check_pointer(code, "errorcode"));
    return error_add_code(error_class, code);
}

API(Add_error_code, int errorclass, int *errorcode)
{
    return CALL_ANY_TIME(add_code(errorclass, errorcode));
}

static int add_string(int code, const char *string)
{
    TRY(check_pointer(string, "string"));
    return error_add_string(code, string);
}

API(Add_error_string, int errorcode, const char *string)
{
    return CALL_ANY_TIME(add_string(errorcode, string));
}

API(Remove_error_class, int errorclass)
{
    return CALL_ANY_TIME(error_remove_class(errorclass));
}

API(Remove_error_code, int errorcode)
{
    return CALL_ANY_TIME(error_remove_code(errorcode));
}

API(Remove_error_string, int errorcode)
{
    return CALL_ANY_TIME(error_remove_string(errorcode));
}
