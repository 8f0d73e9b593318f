/* Start-up, inquiries, errors and info objects. Part of <mpi.h>. */
#ifndef ORIEL_ENVIRONMENT_H
#define ORIEL_ENVIRONMENT_H

/* clang-format off */

/* Handles as integers */
ORIEL_API(MPI_Comm, Comm_fromint, (int comm));
ORIEL_API(int, Comm_toint, (MPI_Comm comm));
ORIEL_API(MPI_Errhandler, Errhandler_fromint, (int errhandler));
ORIEL_API(int, Errhandler_toint, (MPI_Errhandler errhandler));
ORIEL_API(MPI_File, File_fromint, (int file));
ORIEL_API(int, File_toint, (MPI_File file));
ORIEL_API(MPI_Group, Group_fromint, (int group));
ORIEL_API(int, Group_toint, (MPI_Group group));
ORIEL_API(MPI_Info, Info_fromint, (int info));
ORIEL_API(int, Info_toint, (MPI_Info info));
ORIEL_API(MPI_Message, Message_fromint, (int message));
ORIEL_API(int, Message_toint, (MPI_Message message));
ORIEL_API(MPI_Op, Op_fromint, (int op));
ORIEL_API(int, Op_toint, (MPI_Op op));
ORIEL_API(MPI_Request, Request_fromint, (int request));
ORIEL_API(int, Request_toint, (MPI_Request request));
ORIEL_API(MPI_Session, Session_fromint, (int session));
ORIEL_API(int, Session_toint, (MPI_Session session));
ORIEL_API(MPI_Datatype, Type_fromint, (int datatype));
ORIEL_API(int, Type_toint, (MPI_Datatype datatype));
ORIEL_API(MPI_Win, Win_fromint, (int win));
ORIEL_API(int, Win_toint, (MPI_Win win));

/* Start-up and shutdown */
ORIEL_API(int, Abort, (MPI_Comm comm, int errorcode));
ORIEL_API(int, Finalize, (void));
ORIEL_API(int, Finalized, (int *flag));
ORIEL_API(int, Init, (int *argc, char ***argv));
ORIEL_API(int, Init_thread, (int *argc, char ***argv, int required, int *provided));
ORIEL_API(int, Initialized, (int *flag));
ORIEL_API(int, Is_thread_main, (int *flag));
ORIEL_API(int, Query_thread, (int *provided));

/* Inquiries, timers and profiling */
ORIEL_API(int, Abi_get_fortran_booleans,
          (int logical_size, void *logical_true, void *logical_false, int *is_set));
ORIEL_API(int, Abi_get_fortran_info, (MPI_Info *info));
ORIEL_API(int, Abi_get_info, (MPI_Info *info));
ORIEL_API(int, Abi_get_version, (int *abi_major, int *abi_minor));
ORIEL_API(int, Abi_set_fortran_booleans,
          (int logical_size, void *logical_true, void *logical_false));
ORIEL_API(int, Abi_set_fortran_info, (MPI_Info info));
ORIEL_API(int, Get_hw_resource_info, (MPI_Info *hw_info));
ORIEL_API(int, Get_library_version, (char *version, int *resultlen));
ORIEL_API(int, Get_processor_name, (char *name, int *resultlen));
ORIEL_API(int, Get_version, (int *version, int *subversion));
ORIEL_API(int, Pcontrol, (int level, ...));
ORIEL_API(double, Wtick, (void));
ORIEL_API(double, Wtime, (void));

/* Errors */
ORIEL_API(int, Add_error_class, (int *errorclass));
ORIEL_API(int, Add_error_code, (int errorclass, int *errorcode));
ORIEL_API(int, Add_error_string, (int errorcode, const char *string));
ORIEL_API(int, Errhandler_free, (MPI_Errhandler *errhandler));
ORIEL_API(int, Error_class, (int errorcode, int *errorclass));
ORIEL_API(int, Error_string, (int errorcode, char *string, int *resultlen));
ORIEL_API(int, Remove_error_class, (int errorclass));
ORIEL_API(int, Remove_error_code, (int errorcode));
ORIEL_API(int, Remove_error_string, (int errorcode));

/* Info objects */
ORIEL_API(int, Info_create, (MPI_Info *info));
ORIEL_API(int, Info_create_env, (int argc, char *argv[], MPI_Info *info));
ORIEL_API(int, Info_delete, (MPI_Info info, const char *key));
ORIEL_API(int, Info_dup, (MPI_Info info, MPI_Info *newinfo));
ORIEL_API(int, Info_free, (MPI_Info *info));
ORIEL_API(int, Info_get, (MPI_Info info, const char *key, int valuelen, char *value, int *flag));
ORIEL_API(int, Info_get_nkeys, (MPI_Info info, int *nkeys));
ORIEL_API(int, Info_get_nthkey, (MPI_Info info, int n, char *key));
ORIEL_API(int, Info_get_string,
          (MPI_Info info, const char *key, int *buflen, char *value, int *flag));
ORIEL_API(int, Info_get_valuelen, (MPI_Info info, const char *key, int *valuelen, int *flag));
ORIEL_API(int, Info_set, (MPI_Info info, const char *key, const char *value));

/* clang-format on */

#endif
