/* One-sided communication. Part of <mpi.h>. */
#ifndef ORIEL_RMA_H
#define ORIEL_RMA_H

/* clang-format off */

/* Memory and windows */
ORIEL_API(int, Alloc_mem, (MPI_Aint size, MPI_Info info, void *baseptr));
ORIEL_API(int, Free_mem, (void *base));
ORIEL_API(int, Win_allocate,
          (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr,
           MPI_Win *win));
ORIEL_API(int, Win_allocate_c,
          (MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr,
           MPI_Win *win));
ORIEL_API(int, Win_allocate_shared,
          (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr,
           MPI_Win *win));
ORIEL_API(int, Win_allocate_shared_c,
          (MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr,
           MPI_Win *win));
ORIEL_API(int, Win_attach, (MPI_Win win, void *base, MPI_Aint size));
ORIEL_API(int, Win_create,
          (void *base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win));
ORIEL_API(int, Win_create_c,
          (void *base, MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm,
           MPI_Win *win));
ORIEL_API(int, Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win *win));
ORIEL_API(int, Win_detach, (MPI_Win win, const void *base));
ORIEL_API(int, Win_free, (MPI_Win *win));
ORIEL_API(int, Win_shared_query,
          (MPI_Win win, int rank, MPI_Aint *size, int *disp_unit, void *baseptr));
ORIEL_API(int, Win_shared_query_c,
          (MPI_Win win, int rank, MPI_Aint *size, MPI_Aint *disp_unit, void *baseptr));

/* Put, get and accumulate */
ORIEL_API(int, Accumulate,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op,
           MPI_Win win));
ORIEL_API(int, Accumulate_c,
          (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
           int target_rank, MPI_Aint target_disp, MPI_Count target_count,
           MPI_Datatype target_datatype, MPI_Op op, MPI_Win win));
ORIEL_API(int, Compare_and_swap,
          (const void *origin_addr, const void *compare_addr, void *result_addr,
           MPI_Datatype datatype, int target_rank, MPI_Aint target_disp, MPI_Win win));
ORIEL_API(int, Fetch_and_op,
          (const void *origin_addr, void *result_addr, MPI_Datatype datatype, int target_rank,
           MPI_Aint target_disp, MPI_Op op, MPI_Win win));
ORIEL_API(int, Get,
          (void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win));
ORIEL_API(int, Get_accumulate,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
           void *result_addr, int result_count, MPI_Datatype result_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op,
           MPI_Win win));
ORIEL_API(int, Get_accumulate_c,
          (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
           void *result_addr, MPI_Count result_count, MPI_Datatype result_datatype, int target_rank,
           MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype, MPI_Op op,
           MPI_Win win));
ORIEL_API(int, Get_c,
          (void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype,
           MPI_Win win));
ORIEL_API(int, Put,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win));
ORIEL_API(int, Put_c,
          (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
           int target_rank, MPI_Aint target_disp, MPI_Count target_count,
           MPI_Datatype target_datatype, MPI_Win win));
ORIEL_API(int, Raccumulate,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op,
           MPI_Win win, MPI_Request *request));
ORIEL_API(int, Raccumulate_c,
          (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
           int target_rank, MPI_Aint target_disp, MPI_Count target_count,
           MPI_Datatype target_datatype, MPI_Op op, MPI_Win win, MPI_Request *request));
ORIEL_API(int, Rget,
          (void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win,
           MPI_Request *request));
ORIEL_API(int, Rget_accumulate,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
           void *result_addr, int result_count, MPI_Datatype result_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op,
           MPI_Win win, MPI_Request *request));
ORIEL_API(int, Rget_accumulate_c,
          (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
           void *result_addr, MPI_Count result_count, MPI_Datatype result_datatype, int target_rank,
           MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype, MPI_Op op,
           MPI_Win win, MPI_Request *request));
ORIEL_API(int, Rget_c,
          (void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype, MPI_Win win,
           MPI_Request *request));
ORIEL_API(int, Rput,
          (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
           MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win,
           MPI_Request *request));
ORIEL_API(int, Rput_c,
          (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype,
           int target_rank, MPI_Aint target_disp, MPI_Count target_count,
           MPI_Datatype target_datatype, MPI_Win win, MPI_Request *request));

/* Synchronisation */
ORIEL_API(int, Win_complete, (MPI_Win win));
ORIEL_API(int, Win_fence, (int assert, MPI_Win win));
ORIEL_API(int, Win_flush, (int rank, MPI_Win win));
ORIEL_API(int, Win_flush_all, (MPI_Win win));
ORIEL_API(int, Win_flush_local, (int rank, MPI_Win win));
ORIEL_API(int, Win_flush_local_all, (MPI_Win win));
ORIEL_API(int, Win_lock, (int lock_type, int rank, int assert, MPI_Win win));
ORIEL_API(int, Win_lock_all, (int assert, MPI_Win win));
ORIEL_API(int, Win_post, (MPI_Group group, int assert, MPI_Win win));
ORIEL_API(int, Win_start, (MPI_Group group, int assert, MPI_Win win));
ORIEL_API(int, Win_sync, (MPI_Win win));
ORIEL_API(int, Win_test, (MPI_Win win, int *flag));
ORIEL_API(int, Win_unlock, (int rank, MPI_Win win));
ORIEL_API(int, Win_unlock_all, (MPI_Win win));
ORIEL_API(int, Win_wait, (MPI_Win win));

/* Group, name, hints, attributes and error handlers */
ORIEL_API(int, Win_call_errhandler, (MPI_Win win, int errorcode));
ORIEL_API(int, Win_create_errhandler,
          (MPI_Win_errhandler_function *win_errhandler_fn, MPI_Errhandler *errhandler));
ORIEL_API(int, Win_create_keyval,
          (MPI_Win_copy_attr_function *win_copy_attr_fn,
           MPI_Win_delete_attr_function *win_delete_attr_fn, int *win_keyval, void *extra_state));
ORIEL_API(int, Win_delete_attr, (MPI_Win win, int win_keyval));
ORIEL_API(int, Win_free_keyval, (int *win_keyval));
ORIEL_API(int, Win_get_attr, (MPI_Win win, int win_keyval, void *attribute_val, int *flag));
ORIEL_API(int, Win_get_errhandler, (MPI_Win win, MPI_Errhandler *errhandler));
ORIEL_API(int, Win_get_group, (MPI_Win win, MPI_Group *group));
ORIEL_API(int, Win_get_info, (MPI_Win win, MPI_Info *info_used));
ORIEL_API(int, Win_get_name, (MPI_Win win, char *win_name, int *resultlen));
ORIEL_API(int, Win_set_attr, (MPI_Win win, int win_keyval, void *attribute_val));
ORIEL_API(int, Win_set_errhandler, (MPI_Win win, MPI_Errhandler errhandler));
ORIEL_API(int, Win_set_info, (MPI_Win win, MPI_Info info));
ORIEL_API(int, Win_set_name, (MPI_Win win, const char *win_name));

/* clang-format on */

#endif
