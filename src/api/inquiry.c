/* Versions, timers and other questions about the library and the machine. */
#include <sys/utsname.h>

#include "api/argument.h"
#include "base/clock.h"
#include "comm/hardware.h"

API_RETURNING(double, Wtime, void)
{
    return (double)clock_ns() * 1e-9;
}

API_RETURNING(double, Wtick, void)
{
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC, &tick);
    return (double)tick.tv_sec + (double)tick.tv_nsec * 1e-9;
}

/* The standard leaves this call to profiling libraries. */
API(Pcontrol, UNUSED int level, ...)
{
    return MPI_SUCCESS;
}

static int give_version(int *major, int *minor, int version, int subversion)
{
    TRY(check_pointer(minor, "for the minor version"));
    TRY(give_int(major, "for the major version", version));
    *minor = subversion;
    return MPI_SUCCESS;
}

API(Get_version, int *version, int *subversion)
{
    return CALL_ANY_TIME(give_version(version, subversion, MPI_VERSION, MPI_SUBVERSION));
}

API(Abi_get_version, int *abi_major, int *abi_minor)
{
    return CALL_ANY_TIME(give_version(abi_major, abi_minor, MPI_ABI_VERSION, MPI_ABI_SUBVERSION));
}

API(Get_library_version, char *version, int *resultlen)
{
    return CALL_ANY_TIME(give_string(version, "version", resultlen, "Oriel " ORIEL_VERSION));
}

API(Get_processor_name, char *name, int *resultlen)
{
    struct utsname system = {0};
    uname(&system);
    return CALL_ANY_TIME(give_string(name, "name", resultlen, system.nodename));
}

static int give_info(MPI_Info *handle, struct info *(*make)(void))
{
    TRY(check_pointer(handle, "info"));
    *handle = info_handle(make());
    return MPI_SUCCESS;
}

API(Get_hw_resource_info, MPI_Info *hw_info)
{
    return CALL_LOCAL(give_info(hw_info, hardware_describe));
}

static struct info *describe_abi(void)
{
    struct info *info = info_new();
    info_set_number(info, "mpi_aint_size", sizeof(MPI_Aint));
    info_set_number(info, "mpi_count_size", sizeof(MPI_Count));
    info_set_number(info, "mpi_offset_size", sizeof(MPI_Offset));
    return info;
}

API(Abi_get_info, MPI_Info *info)
{
    return CALL_ANY_TIME(give_info(info, describe_abi));
}
