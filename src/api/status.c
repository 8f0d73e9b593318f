/* Reading and writing statuses. */
#include "request/status.h"
#include "api/argument.h"
#include "datatype/datatype.h"

typedef MPI_Count measure(const struct datatype *type, size_t bytes);

static int check_status(const MPI_Status *status)
{
    return status ? MPI_SUCCESS
                  : FAIL(MPI_ERR_ARG, "the status is MPI_STATUS_IGNORE or a null pointer");
}

static MPI_Count items_in(const struct datatype *type, size_t bytes)
{
    if (!type->size)
        return bytes ? MPI_UNDEFINED : 0;
    return bytes % type->size ? MPI_UNDEFINED : (MPI_Count)(bytes / type->size);
}

static int get_count(measure *unit, const MPI_Status *status, MPI_Datatype handle, MPI_Count *count)
{
    struct datatype *type;
    TRY(check_status(status));
    TRY(datatype_find(handle, &type));
    TRY(check_pointer(count, "count"));
    *count = unit(type, status_bytes(status));
    return MPI_SUCCESS;
}

static int get_count_int(measure *unit, const MPI_Status *status, MPI_Datatype type, int *count)
{
    MPI_Count wide;
    TRY(get_count(unit, status, type, count ? &wide : NULL));
    *count = int_or_undefined(wide);
    return MPI_SUCCESS;
}

static int set_elements(MPI_Status *status, MPI_Datatype handle, MPI_Count count)
{
    struct datatype *type;
    size_t bytes = 0;
    TRY(check_status(status));
    TRY(datatype_find(handle, &type));
    TRY(check_count(count, "count"));
    if (count && !datatype_bytes_in(type, (size_t)count, &bytes))
        return FAIL(MPI_ERR_COUNT, "no message of %s can have %lld elements",
                    object_label(&type->object), (long long)count);
    status_set_bytes(status, bytes);
    return MPI_SUCCESS;
}

#define FIELD(name) offsetof(MPI_Status, name)

static int get_field(const MPI_Status *status, size_t offset, int *value, const char *name)
{
    TRY(check_status(status));
    TRY(check_pointer(value, name));
    memcpy(value, (const char *)status + offset, sizeof *value);
    return MPI_SUCCESS;
}

static int set_field(MPI_Status *status, size_t offset, int value)
{
    TRY(check_status(status));
    memcpy((char *)status + offset, &value, sizeof value);
    return MPI_SUCCESS;
}

API(Get_count, const MPI_Status *status, MPI_Datatype datatype, int *count)
{
    return CALL_LOCAL(get_count_int(items_in, status, datatype, count));
}

API(Get_count_c, const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    return CALL_LOCAL(get_count(items_in, status, datatype, count));
}

API(Get_elements, const MPI_Status *status, MPI_Datatype datatype, int *count)
{
    return CALL_LOCAL(get_count_int(datatype_elements_in, status, datatype, count));
}

API(Get_elements_c, const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    return CALL_LOCAL(get_count(datatype_elements_in, status, datatype, count));
}

API(Get_elements_x, const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    return CALL_LOCAL(get_count(datatype_elements_in, status, datatype, count));
}

API(Status_set_elements, MPI_Status *status, MPI_Datatype datatype, int count)
{
    return CALL_LOCAL(set_elements(status, datatype, count));
}

API(Status_set_elements_c, MPI_Status *status, MPI_Datatype datatype, MPI_Count count)
{
    return CALL_LOCAL(set_elements(status, datatype, count));
}

API(Status_set_elements_x, MPI_Status *status, MPI_Datatype datatype, MPI_Count count)
{
    return CALL_LOCAL(set_elements(status, datatype, count));
}

API(Status_get_source, const MPI_Status *status, int *source)
{
    return CALL_LOCAL(get_field(status, FIELD(MPI_SOURCE), source, "source"));
}

API(Status_set_source, MPI_Status *status, int source)
{
    return CALL_LOCAL(set_field(status, FIELD(MPI_SOURCE), source));
}

API(Status_get_tag, const MPI_Status *status, int *tag)
{
    return CALL_LOCAL(get_field(status, FIELD(MPI_TAG), tag, "tag"));
}

API(Status_set_tag, MPI_Status *status, int tag)
{
    return CALL_LOCAL(set_field(status, FIELD(MPI_TAG), tag));
}

API(Status_get_error, const MPI_Status *status, int *error)
{
    return CALL_LOCAL(get_field(status, FIELD(MPI_ERROR), error, "error"));
}

API(Status_set_error, MPI_Status *status, int error)
{
    return CALL_LOCAL(set_field(status, FIELD(MPI_ERROR), error));
}

API(Test_cancelled, const MPI_Status *status, int *flag)
{
    return CALL_LOCAL(get_field(status, FIELD(MPI_internal[STATUS_CANCELLED]), flag, "flag"));
}

API(Status_set_cancelled, MPI_Status *status, int flag)
{
    return CALL_LOCAL(set_field(status, FIELD(MPI_internal[STATUS_CANCELLED]), flag != 0));
}
