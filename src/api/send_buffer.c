/* The buffers for buffered sends: that of the process, and those of communicators. */
#include "api/argument.h"
#include "message/buffered.h"

/* A null `handle` stands for the process. */
static int find_owner(const MPI_Comm *handle, struct comm **comm)
{
    *comm = NULL;
    return handle ? comm_subject(*handle, comm) : MPI_SUCCESS;
}

static int attach(const MPI_Comm *handle, void *base, MPI_Count size)
{
    struct comm *comm;
    TRY(find_owner(handle, &comm));
    if (base == MPI_BUFFER_AUTOMATIC)
        size = 0;
    TRY(check_sign(size, "size", MPI_ERR_ARG));
    if (!base && size)
        return FAIL(MPI_ERR_BUFFER, "the buffer of %lld bytes is a null pointer", (long long)size);
    return buffered_attach(comm, base, (size_t)size);
}

static int detach(const MPI_Comm *handle, void *address, MPI_Count *size)
{
    struct comm *comm;
    TRY(find_owner(handle, &comm));
    TRY(check_pointer(address, "buffer_addr"));
    TRY(check_pointer(size, "size"));
    void *base;
    *size = (MPI_Count)buffered_detach(comm, &base);
    memcpy(address, &base, sizeof base);
    return MPI_SUCCESS;
}

static int detach_int(const MPI_Comm *handle, void *address, int *size)
{
    MPI_Count wide;
    TRY(detach(handle, address, size ? &wide : NULL));
    *size = int_or_undefined(wide);
    return MPI_SUCCESS;
}

static int flush(const MPI_Comm *handle)
{
    struct comm *comm;
    TRY(find_owner(handle, &comm));
    buffered_flush(comm);
    return MPI_SUCCESS;
}

static int start_flush(const MPI_Comm *handle, MPI_Request *request)
{
    struct comm *comm;
    TRY(find_owner(handle, &comm));
    TRY(check_pointer(request, "request"));
    *request = buffered_start_flush(comm);
    return MPI_SUCCESS;
}

API(Buffer_attach, void *buffer, int size)
{
    return CALL(attach(NULL, buffer, size));
}

API(Buffer_attach_c, void *buffer, MPI_Count size)
{
    return CALL(attach(NULL, buffer, size));
}

API(Buffer_detach, void *buffer_addr, int *size)
{
    return CALL(detach_int(NULL, buffer_addr, size));
}

API(Buffer_detach_c, void *buffer_addr, MPI_Count *size)
{
    return CALL(detach(NULL, buffer_addr, size));
}

API(Buffer_flush, void)
{
    return CALL(flush(NULL));
}

API(Buffer_iflush, MPI_Request *request)
{
    return CALL(start_flush(NULL, request));
}

API(Comm_attach_buffer, MPI_Comm comm, void *buffer, int size)
{
    return CALL(attach(&comm, buffer, size));
}

API(Comm_attach_buffer_c, MPI_Comm comm, void *buffer, MPI_Count size)
{
    return CALL(attach(&comm, buffer, size));
}

API(Comm_detach_buffer, MPI_Comm comm, void *buffer_addr, int *size)
{
    return CALL(detach_int(&comm, buffer_addr, size));
}

API(Comm_detach_buffer_c, MPI_Comm comm, void *buffer_addr, MPI_Count *size)
{
    return CALL(detach(&comm, buffer_addr, size));
}

API(Comm_flush_buffer, MPI_Comm comm)
{
    return CALL(flush(&comm));
}

API(Comm_iflush_buffer, MPI_Comm comm, MPI_Request *request)
{
    return CALL(start_flush(&comm, request));
}
