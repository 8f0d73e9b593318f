/* The functions of the ABI that Oriel refuses. Part of <mpi.h>. */
#ifndef ORIEL_UNSUPPORTED_H
#define ORIEL_UNSUPPORTED_H

/*
 * X(name, comm, parameters) for each. A call prints one line and raises
 * MPI_ERR_UNSUPPORTED_OPERATION on `comm`. That is MPI_COMM_NULL for the tool interface, which
 * has no error handlers and only returns the code.
 */
/* clang-format off */
#define ORIEL_UNSUPPORTED(X)                                                                       \
    /* File I/O and data representations */                                                        \
    X(File_call_errhandler, MPI_COMM_SELF, (MPI_File fh, int errorcode))                           \
    X(File_close, MPI_COMM_SELF, (MPI_File *fh))                                                   \
    X(File_create_errhandler, MPI_COMM_SELF,                                                       \
      (MPI_File_errhandler_function *file_errhandler_fn, MPI_Errhandler *errhandler))              \
    X(File_delete, MPI_COMM_SELF, (const char *filename, MPI_Info info))                           \
    X(File_get_amode, MPI_COMM_SELF, (MPI_File fh, int *amode))                                    \
    X(File_get_atomicity, MPI_COMM_SELF, (MPI_File fh, int *flag))                                 \
    X(File_get_byte_offset, MPI_COMM_SELF, (MPI_File fh, MPI_Offset offset, MPI_Offset *disp))     \
    X(File_get_errhandler, MPI_COMM_SELF, (MPI_File file, MPI_Errhandler *errhandler))             \
    X(File_get_group, MPI_COMM_SELF, (MPI_File fh, MPI_Group *group))                              \
    X(File_get_info, MPI_COMM_SELF, (MPI_File fh, MPI_Info *info_used))                            \
    X(File_get_position, MPI_COMM_SELF, (MPI_File fh, MPI_Offset *offset))                         \
    X(File_get_position_shared, MPI_COMM_SELF, (MPI_File fh, MPI_Offset *offset))                  \
    X(File_get_size, MPI_COMM_SELF, (MPI_File fh, MPI_Offset *size))                               \
    X(File_get_type_extent, MPI_COMM_SELF, (MPI_File fh, MPI_Datatype datatype, MPI_Aint *extent)) \
    X(File_get_type_extent_c, MPI_COMM_SELF,                                                       \
      (MPI_File fh, MPI_Datatype datatype, MPI_Count *extent))                                     \
    X(File_get_view, MPI_COMM_SELF,                                                                \
      (MPI_File fh, MPI_Offset *disp, MPI_Datatype *etype, MPI_Datatype *filetype, char *datarep)) \
    X(File_iread, MPI_COMM_SELF,                                                                   \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))            \
    X(File_iread_all, MPI_COMM_SELF,                                                               \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))            \
    X(File_iread_all_c, MPI_COMM_SELF,                                                             \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iread_at, MPI_COMM_SELF,                                                                \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype,                \
       MPI_Request *request))                                                                      \
    X(File_iread_at_all, MPI_COMM_SELF,                                                            \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype,                \
       MPI_Request *request))                                                                      \
    X(File_iread_at_all_c, MPI_COMM_SELF,                                                          \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,          \
       MPI_Request *request))                                                                      \
    X(File_iread_at_c, MPI_COMM_SELF,                                                              \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,          \
       MPI_Request *request))                                                                      \
    X(File_iread_c, MPI_COMM_SELF,                                                                 \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iread_shared, MPI_COMM_SELF,                                                            \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))            \
    X(File_iread_shared_c, MPI_COMM_SELF,                                                          \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iwrite, MPI_COMM_SELF,                                                                  \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iwrite_all, MPI_COMM_SELF,                                                              \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iwrite_all_c, MPI_COMM_SELF,                                                            \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype,                       \
       MPI_Request *request))                                                                      \
    X(File_iwrite_at, MPI_COMM_SELF,                                                               \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,          \
       MPI_Request *request))                                                                      \
    X(File_iwrite_at_all, MPI_COMM_SELF,                                                           \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,          \
       MPI_Request *request))                                                                      \
    X(File_iwrite_at_all_c, MPI_COMM_SELF,                                                         \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,    \
       MPI_Request *request))                                                                      \
    X(File_iwrite_at_c, MPI_COMM_SELF,                                                             \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,    \
       MPI_Request *request))                                                                      \
    X(File_iwrite_c, MPI_COMM_SELF,                                                                \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype,                       \
       MPI_Request *request))                                                                      \
    X(File_iwrite_shared, MPI_COMM_SELF,                                                           \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iwrite_shared_c, MPI_COMM_SELF,                                                         \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype,                       \
       MPI_Request *request))                                                                      \
    X(File_open, comm,                                                                             \
      (MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh))               \
    X(File_preallocate, MPI_COMM_SELF, (MPI_File fh, MPI_Offset size))                             \
    X(File_read, MPI_COMM_SELF,                                                                    \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))              \
    X(File_read_all, MPI_COMM_SELF,                                                                \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))              \
    X(File_read_all_begin, MPI_COMM_SELF,                                                          \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype))                                  \
    X(File_read_all_begin_c, MPI_COMM_SELF,                                                        \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype))                            \
    X(File_read_all_c, MPI_COMM_SELF,                                                              \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_read_all_end, MPI_COMM_SELF, (MPI_File fh, void *buf, MPI_Status *status))              \
    X(File_read_at, MPI_COMM_SELF,                                                                 \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype,                \
       MPI_Status *status))                                                                        \
    X(File_read_at_all, MPI_COMM_SELF,                                                             \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype,                \
       MPI_Status *status))                                                                        \
    X(File_read_at_all_begin, MPI_COMM_SELF,                                                       \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype))               \
    X(File_read_at_all_begin_c, MPI_COMM_SELF,                                                     \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype))         \
    X(File_read_at_all_c, MPI_COMM_SELF,                                                           \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,          \
       MPI_Status *status))                                                                        \
    X(File_read_at_all_end, MPI_COMM_SELF, (MPI_File fh, void *buf, MPI_Status *status))           \
    X(File_read_at_c, MPI_COMM_SELF,                                                               \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,          \
       MPI_Status *status))                                                                        \
    X(File_read_c, MPI_COMM_SELF,                                                                  \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_read_ordered, MPI_COMM_SELF,                                                            \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))              \
    X(File_read_ordered_begin, MPI_COMM_SELF,                                                      \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype))                                  \
    X(File_read_ordered_begin_c, MPI_COMM_SELF,                                                    \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype))                            \
    X(File_read_ordered_c, MPI_COMM_SELF,                                                          \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_read_ordered_end, MPI_COMM_SELF, (MPI_File fh, void *buf, MPI_Status *status))          \
    X(File_read_shared, MPI_COMM_SELF,                                                             \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))              \
    X(File_read_shared_c, MPI_COMM_SELF,                                                           \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_seek, MPI_COMM_SELF, (MPI_File fh, MPI_Offset offset, int whence))                      \
    X(File_seek_shared, MPI_COMM_SELF, (MPI_File fh, MPI_Offset offset, int whence))               \
    X(File_set_atomicity, MPI_COMM_SELF, (MPI_File fh, int flag))                                  \
    X(File_set_errhandler, MPI_COMM_SELF, (MPI_File file, MPI_Errhandler errhandler))              \
    X(File_set_info, MPI_COMM_SELF, (MPI_File fh, MPI_Info info))                                  \
    X(File_set_size, MPI_COMM_SELF, (MPI_File fh, MPI_Offset size))                                \
    X(File_set_view, MPI_COMM_SELF,                                                                \
      (MPI_File fh, MPI_Offset disp, MPI_Datatype etype, MPI_Datatype filetype,                    \
       const char *datarep, MPI_Info info))                                                        \
    X(File_sync, MPI_COMM_SELF, (MPI_File fh))                                                     \
    X(File_write, MPI_COMM_SELF,                                                                   \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_write_all, MPI_COMM_SELF,                                                               \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_write_all_begin, MPI_COMM_SELF,                                                         \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype))                            \
    X(File_write_all_begin_c, MPI_COMM_SELF,                                                       \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype))                      \
    X(File_write_all_c, MPI_COMM_SELF,                                                             \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))  \
    X(File_write_all_end, MPI_COMM_SELF, (MPI_File fh, const void *buf, MPI_Status *status))       \
    X(File_write_at, MPI_COMM_SELF,                                                                \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,          \
       MPI_Status *status))                                                                        \
    X(File_write_at_all, MPI_COMM_SELF,                                                            \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,          \
       MPI_Status *status))                                                                        \
    X(File_write_at_all_begin, MPI_COMM_SELF,                                                      \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype))         \
    X(File_write_at_all_begin_c, MPI_COMM_SELF,                                                    \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype))   \
    X(File_write_at_all_c, MPI_COMM_SELF,                                                          \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,    \
       MPI_Status *status))                                                                        \
    X(File_write_at_all_end, MPI_COMM_SELF, (MPI_File fh, const void *buf, MPI_Status *status))    \
    X(File_write_at_c, MPI_COMM_SELF,                                                              \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,    \
       MPI_Status *status))                                                                        \
    X(File_write_c, MPI_COMM_SELF,                                                                 \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))  \
    X(File_write_ordered, MPI_COMM_SELF,                                                           \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_write_ordered_begin, MPI_COMM_SELF,                                                     \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype))                            \
    X(File_write_ordered_begin_c, MPI_COMM_SELF,                                                   \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype))                      \
    X(File_write_ordered_c, MPI_COMM_SELF,                                                         \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))  \
    X(File_write_ordered_end, MPI_COMM_SELF, (MPI_File fh, const void *buf, MPI_Status *status))   \
    X(File_write_shared, MPI_COMM_SELF,                                                            \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_write_shared_c, MPI_COMM_SELF,                                                          \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))  \
    X(Pack_external, MPI_COMM_SELF,                                                                \
      (const char *datarep, const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf,   \
       MPI_Aint outsize, MPI_Aint *position))                                                      \
    X(Pack_external_c, MPI_COMM_SELF,                                                              \
      (const char *datarep, const void *inbuf, MPI_Count incount, MPI_Datatype datatype,           \
       void *outbuf, MPI_Count outsize, MPI_Count *position))                                      \
    X(Pack_external_size, MPI_COMM_SELF,                                                           \
      (const char *datarep, int incount, MPI_Datatype datatype, MPI_Aint *size))                   \
    X(Pack_external_size_c, MPI_COMM_SELF,                                                         \
      (const char *datarep, MPI_Count incount, MPI_Datatype datatype, MPI_Count *size))            \
    X(Register_datarep, MPI_COMM_SELF,                                                             \
      (const char *datarep, MPI_Datarep_conversion_function *read_conversion_fn,                   \
       MPI_Datarep_conversion_function *write_conversion_fn,                                       \
       MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state))                      \
    X(Register_datarep_c, MPI_COMM_SELF,                                                           \
      (const char *datarep, MPI_Datarep_conversion_function_c *read_conversion_fn,                 \
       MPI_Datarep_conversion_function_c *write_conversion_fn,                                     \
       MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state))                      \
    X(Unpack_external, MPI_COMM_SELF,                                                              \
      (const char datarep[], const void *inbuf, MPI_Aint insize, MPI_Aint *position, void *outbuf, \
       int outcount, MPI_Datatype datatype))                                                       \
    X(Unpack_external_c, MPI_COMM_SELF,                                                            \
      (const char datarep[], const void *inbuf, MPI_Count insize, MPI_Count *position,             \
       void *outbuf, MPI_Count outcount, MPI_Datatype datatype))                                   \
    /* Process creation, ports and name publishing */                                              \
    X(Close_port, MPI_COMM_SELF, (const char *port_name))                                          \
    X(Comm_accept, comm,                                                                           \
      (const char *port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *newcomm))          \
    X(Comm_connect, comm,                                                                          \
      (const char *port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *newcomm))          \
    X(Comm_join, MPI_COMM_SELF, (int fd, MPI_Comm *intercomm))                                     \
    X(Comm_spawn, comm,                                                                            \
      (const char *command, char *argv[], int maxprocs, MPI_Info info, int root, MPI_Comm comm,    \
       MPI_Comm *intercomm, int array_of_errcodes[]))                                              \
    X(Comm_spawn_multiple, comm,                                                                   \
      (int count, char *array_of_commands[], char **array_of_argv[],                               \
       const int array_of_maxprocs[], const MPI_Info array_of_info[], int root, MPI_Comm comm,     \
       MPI_Comm *intercomm, int array_of_errcodes[]))                                              \
    X(Lookup_name, MPI_COMM_SELF, (const char *service_name, MPI_Info info, char *port_name))      \
    X(Open_port, MPI_COMM_SELF, (MPI_Info info, char *port_name))                                  \
    X(Publish_name, MPI_COMM_SELF,                                                                 \
      (const char *service_name, MPI_Info info, const char *port_name))                            \
    X(Unpublish_name, MPI_COMM_SELF,                                                               \
      (const char *service_name, MPI_Info info, const char *port_name))                            \
    /* Sessions */                                                                                 \
    X(Comm_create_from_group, MPI_COMM_SELF,                                                       \
      (MPI_Group group, const char *stringtag, MPI_Info info, MPI_Errhandler errhandler,           \
       MPI_Comm *newcomm))                                                                         \
    X(Group_from_session_pset, MPI_COMM_SELF,                                                      \
      (MPI_Session session, const char *pset_name, MPI_Group *newgroup))                           \
    X(Intercomm_create_from_groups, MPI_COMM_SELF,                                                 \
      (MPI_Group local_group, int local_leader, MPI_Group remote_group, int remote_leader,         \
       const char *stringtag, MPI_Info info, MPI_Errhandler errhandler, MPI_Comm *newintercomm))   \
    X(Session_attach_buffer, MPI_COMM_SELF, (MPI_Session session, void *buffer, int size))         \
    X(Session_attach_buffer_c, MPI_COMM_SELF, (MPI_Session session, void *buffer, MPI_Count size)) \
    X(Session_call_errhandler, MPI_COMM_SELF, (MPI_Session session, int errorcode))                \
    X(Session_create_errhandler, MPI_COMM_SELF,                                                    \
      (MPI_Session_errhandler_function *session_errhandler_fn, MPI_Errhandler *errhandler))        \
    X(Session_detach_buffer, MPI_COMM_SELF, (MPI_Session session, void *buffer_addr, int *size))   \
    X(Session_detach_buffer_c, MPI_COMM_SELF,                                                      \
      (MPI_Session session, void *buffer_addr, MPI_Count *size))                                   \
    X(Session_finalize, MPI_COMM_SELF, (MPI_Session *session))                                     \
    X(Session_flush_buffer, MPI_COMM_SELF, (MPI_Session session))                                  \
    X(Session_get_errhandler, MPI_COMM_SELF, (MPI_Session session, MPI_Errhandler *errhandler))    \
    X(Session_get_info, MPI_COMM_SELF, (MPI_Session session, MPI_Info *info_used))                 \
    X(Session_get_nth_pset, MPI_COMM_SELF,                                                         \
      (MPI_Session session, MPI_Info info, int n, int *pset_len, char *pset_name))                 \
    X(Session_get_num_psets, MPI_COMM_SELF,                                                        \
      (MPI_Session session, MPI_Info info, int *npset_names))                                      \
    X(Session_get_pset_info, MPI_COMM_SELF,                                                        \
      (MPI_Session session, const char *pset_name, MPI_Info *info))                                \
    X(Session_iflush_buffer, MPI_COMM_SELF, (MPI_Session session, MPI_Request *request))           \
    X(Session_init, MPI_COMM_SELF,                                                                 \
      (MPI_Info info, MPI_Errhandler errhandler, MPI_Session *session))                            \
    X(Session_set_errhandler, MPI_COMM_SELF, (MPI_Session session, MPI_Errhandler errhandler))     \
    /* Partitioned communication */                                                                \
    X(Parrived, MPI_COMM_SELF, (MPI_Request request, int partition, int *flag))                    \
    X(Pready, MPI_COMM_SELF, (int partition, MPI_Request request))                                 \
    X(Pready_list, MPI_COMM_SELF,                                                                  \
      (int length, const int array_of_partitions[], MPI_Request request))                          \
    X(Pready_range, MPI_COMM_SELF, (int partition_low, int partition_high, MPI_Request request))   \
    X(Precv_init, comm,                                                                            \
      (void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int dest, int tag,       \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Psend_init, comm,                                                                            \
      (const void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int dest, int tag, \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    /* Graph topologies and neighbourhood collectives */                                           \
    X(Dist_graph_create, comm_old,                                                                 \
      (MPI_Comm comm_old, int n, const int sources[], const int degrees[],                         \
       const int destinations[], const int *weights, MPI_Info info, int reorder,                   \
       MPI_Comm *comm_dist_graph))                                                                 \
    X(Dist_graph_create_adjacent, comm_old,                                                        \
      (MPI_Comm comm_old, int indegree, const int sources[], const int *sourceweights,             \
       int outdegree, const int destinations[], const int *destweights, MPI_Info info,             \
       int reorder, MPI_Comm *comm_dist_graph))                                                    \
    X(Dist_graph_neighbors, comm,                                                                  \
      (MPI_Comm comm, int maxindegree, int sources[], int *sourceweights, int maxoutdegree,        \
       int destinations[], int *destweights))                                                      \
    X(Dist_graph_neighbors_count, comm,                                                            \
      (MPI_Comm comm, int *indegree, int *outdegree, int *weighted))                               \
    X(Graph_create, comm_old,                                                                      \
      (MPI_Comm comm_old, int nnodes, const int indx[], const int edges[], int reorder,            \
       MPI_Comm *comm_graph))                                                                      \
    X(Graph_get, comm, (MPI_Comm comm, int maxindex, int maxedges, int indx[], int edges[]))       \
    X(Graph_map, comm,                                                                             \
      (MPI_Comm comm, int nnodes, const int indx[], const int edges[], int *newrank))              \
    X(Graph_neighbors, comm, (MPI_Comm comm, int rank, int maxneighbors, int neighbors[]))         \
    X(Graph_neighbors_count, comm, (MPI_Comm comm, int rank, int *nneighbors))                     \
    X(Graphdims_get, comm, (MPI_Comm comm, int *nnodes, int *nedges))                              \
    X(Ineighbor_allgather, comm,                                                                   \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))                                \
    X(Ineighbor_allgather_c, comm,                                                                 \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))           \
    X(Ineighbor_allgatherv, comm,                                                                  \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm,           \
       MPI_Request *request))                                                                      \
    X(Ineighbor_allgatherv_c, comm,                                                                \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,               \
       MPI_Comm comm, MPI_Request *request))                                                       \
    X(Ineighbor_alltoall, comm,                                                                    \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))                                \
    X(Ineighbor_alltoall_c, comm,                                                                  \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))           \
    X(Ineighbor_alltoallv, comm,                                                                   \
      (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,    \
       void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype,          \
       MPI_Comm comm, MPI_Request *request))                                                       \
    X(Ineighbor_alltoallv_c, comm,                                                                 \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],                         \
       const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))      \
    X(Ineighbor_alltoallw, comm,                                                                   \
      (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],                      \
       const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],                      \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,                    \
       MPI_Request *request))                                                                      \
    X(Ineighbor_alltoallw_c, comm,                                                                 \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],                \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,                    \
       MPI_Request *request))                                                                      \
    X(Neighbor_allgather, comm,                                                                    \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm))                                                      \
    X(Neighbor_allgather_c, comm,                                                                  \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm))                                 \
    X(Neighbor_allgather_init, comm,                                                               \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))                 \
    X(Neighbor_allgather_init_c, comm,                                                             \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,                   \
       MPI_Request *request))                                                                      \
    X(Neighbor_allgatherv, comm,                                                                   \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm))          \
    X(Neighbor_allgatherv_c, comm,                                                                 \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,               \
       MPI_Comm comm))                                                                             \
    X(Neighbor_allgatherv_init, comm,                                                              \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm,           \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Neighbor_allgatherv_init_c, comm,                                                            \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,               \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Neighbor_alltoall, comm,                                                                     \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm))                                                      \
    X(Neighbor_alltoall_c, comm,                                                                   \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm))                                 \
    X(Neighbor_alltoall_init, comm,                                                                \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))                 \
    X(Neighbor_alltoall_init_c, comm,                                                              \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,                   \
       MPI_Request *request))                                                                      \
    X(Neighbor_alltoallv, comm,                                                                    \
      (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,    \
       void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype,          \
       MPI_Comm comm))                                                                             \
    X(Neighbor_alltoallv_c, comm,                                                                  \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],                         \
       const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm))                            \
    X(Neighbor_alltoallv_init, comm,                                                               \
      (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,    \
       void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype,          \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Neighbor_alltoallv_init_c, comm,                                                             \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],                         \
       const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,              \
       MPI_Request *request))                                                                      \
    X(Neighbor_alltoallw, comm,                                                                    \
      (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],                      \
       const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],                      \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm))                   \
    X(Neighbor_alltoallw_c, comm,                                                                  \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],                \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm))                   \
    X(Neighbor_alltoallw_init, comm,                                                               \
      (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],                      \
       const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],                      \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,     \
       MPI_Request *request))                                                                      \
    X(Neighbor_alltoallw_init_c, comm,                                                             \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],                \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,     \
       MPI_Request *request))                                                                      \
    /* Persistent collectives */                                                                   \
    X(Allgather_init, comm,                                                                        \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))                 \
    X(Allgather_init_c, comm,                                                                      \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,                   \
       MPI_Request *request))                                                                      \
    X(Allgatherv_init, comm,                                                                       \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm,           \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Allgatherv_init_c, comm,                                                                     \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,               \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Allreduce_init, comm,                                                                        \
      (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,            \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Allreduce_init_c, comm,                                                                      \
      (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,      \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Alltoall_init, comm,                                                                         \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))                 \
    X(Alltoall_init_c, comm,                                                                       \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,                   \
       MPI_Request *request))                                                                      \
    X(Alltoallv_init, comm,                                                                        \
      (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,    \
       void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype,          \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Alltoallv_init_c, comm,                                                                      \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],                         \
       const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,              \
       MPI_Request *request))                                                                      \
    X(Alltoallw_init, comm,                                                                        \
      (const void *sendbuf, const int sendcounts[], const int sdispls[],                           \
       const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[], const int rdispls[], \
       const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info, MPI_Request *request))        \
    X(Alltoallw_init_c, comm,                                                                      \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],                \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,     \
       MPI_Request *request))                                                                      \
    X(Barrier_init, comm, (MPI_Comm comm, MPI_Info info, MPI_Request *request))                    \
    X(Bcast_init, comm,                                                                            \
      (void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm, MPI_Info info,     \
       MPI_Request *request))                                                                      \
    X(Bcast_init_c, comm,                                                                          \
      (void *buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm,              \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Exscan_init, comm,                                                                           \
      (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,            \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Exscan_init_c, comm,                                                                         \
      (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,      \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Gather_init, comm,                                                                           \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info, MPI_Request *request))       \
    X(Gather_init_c, comm,                                                                         \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,         \
       MPI_Request *request))                                                                      \
    X(Gatherv_init, comm,                                                                          \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root, MPI_Comm comm, \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Gatherv_init_c, comm,                                                                        \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, int root,     \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Reduce_init, comm,                                                                           \
      (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root,  \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Reduce_init_c, comm,                                                                         \
      (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,      \
       int root, MPI_Comm comm, MPI_Info info, MPI_Request *request))                              \
    X(Reduce_scatter_block_init, comm,                                                             \
      (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op,        \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Reduce_scatter_block_init_c, comm,                                                           \
      (const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype datatype, MPI_Op op,  \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Reduce_scatter_init, comm,                                                                   \
      (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype,          \
       MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request))                             \
    X(Reduce_scatter_init_c, comm,                                                                 \
      (const void *sendbuf, void *recvbuf, const MPI_Count recvcounts[], MPI_Datatype datatype,    \
       MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request))                             \
    X(Scan_init, comm,                                                                             \
      (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,            \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Scan_init_c, comm,                                                                           \
      (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,      \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Scatter_init, comm,                                                                          \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info, MPI_Request *request))       \
    X(Scatter_init_c, comm,                                                                        \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,         \
       MPI_Request *request))                                                                      \
    X(Scatterv_init, comm,                                                                         \
      (const void *sendbuf, const int sendcounts[], const int displs[], MPI_Datatype sendtype,     \
       void *recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,               \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Scatterv_init_c, comm,                                                                       \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],                 \
       MPI_Datatype sendtype, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root, \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    /* Tool events, their sources, and performance-variable handles */                             \
    X(T_event_callback_get_info, MPI_COMM_NULL,                                                    \
      (MPI_T_event_registration event_registration, MPI_T_cb_safety cb_safety,                     \
       MPI_Info *info_used))                                                                       \
    X(T_event_callback_set_info, MPI_COMM_NULL,                                                    \
      (MPI_T_event_registration event_registration, MPI_T_cb_safety cb_safety, MPI_Info info))     \
    X(T_event_copy, MPI_COMM_NULL, (MPI_T_event_instance event_instance, void *buffer))            \
    X(T_event_get_index, MPI_COMM_NULL, (const char *name, int *event_index))                      \
    X(T_event_get_info, MPI_COMM_NULL,                                                             \
      (int event_index, char *name, int *name_len, int *verbosity,                                 \
       MPI_Datatype array_of_datatypes[], MPI_Aint array_of_displacements[], int *num_elements,    \
       MPI_T_enum *enumtype, MPI_Info *info, char *desc, int *desc_len, int *bind))                \
    X(T_event_get_source, MPI_COMM_NULL, (MPI_T_event_instance event_instance, int *source_index)) \
    X(T_event_get_timestamp, MPI_COMM_NULL,                                                        \
      (MPI_T_event_instance event_instance, MPI_Count *event_timestamp))                           \
    X(T_event_handle_alloc, MPI_COMM_NULL,                                                         \
      (int event_index, void *obj_handle, MPI_Info info,                                           \
       MPI_T_event_registration *event_registration))                                              \
    X(T_event_handle_free, MPI_COMM_NULL,                                                          \
      (MPI_T_event_registration event_registration, void *user_data,                               \
       MPI_T_event_free_cb_function free_cb_function))                                             \
    X(T_event_handle_get_info, MPI_COMM_NULL,                                                      \
      (MPI_T_event_registration event_registration, MPI_Info *info_used))                          \
    X(T_event_handle_set_info, MPI_COMM_NULL,                                                      \
      (MPI_T_event_registration event_registration, MPI_Info info))                                \
    X(T_event_read, MPI_COMM_NULL,                                                                 \
      (MPI_T_event_instance event_instance, int element_index, void *buffer))                      \
    X(T_event_register_callback, MPI_COMM_NULL,                                                    \
      (MPI_T_event_registration event_registration, MPI_T_cb_safety cb_safety, MPI_Info info,      \
       void *user_data, MPI_T_event_cb_function event_cb_function))                                \
    X(T_event_set_dropped_handler, MPI_COMM_NULL,                                                  \
      (MPI_T_event_registration event_registration,                                                \
       MPI_T_event_dropped_cb_function dropped_cb_function))                                       \
    X(T_pvar_handle_alloc, MPI_COMM_NULL,                                                          \
      (MPI_T_pvar_session session, int pvar_index, void *obj_handle, MPI_T_pvar_handle *handle,    \
       int *count))                                                                                \
    X(T_pvar_handle_free, MPI_COMM_NULL, (MPI_T_pvar_session session, MPI_T_pvar_handle *handle))  \
    X(T_pvar_read, MPI_COMM_NULL,                                                                  \
      (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf))                           \
    X(T_pvar_readreset, MPI_COMM_NULL,                                                             \
      (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf))                           \
    X(T_pvar_reset, MPI_COMM_NULL, (MPI_T_pvar_session session, MPI_T_pvar_handle handle))         \
    X(T_pvar_session_create, MPI_COMM_NULL, (MPI_T_pvar_session *session))                         \
    X(T_pvar_session_free, MPI_COMM_NULL, (MPI_T_pvar_session *session))                           \
    X(T_pvar_start, MPI_COMM_NULL, (MPI_T_pvar_session session, MPI_T_pvar_handle handle))         \
    X(T_pvar_stop, MPI_COMM_NULL, (MPI_T_pvar_session session, MPI_T_pvar_handle handle))          \
    X(T_pvar_write, MPI_COMM_NULL,                                                                 \
      (MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *buf))                     \
    X(T_source_get_info, MPI_COMM_NULL,                                                            \
      (int source_index, char *name, int *name_len, char *desc, int *desc_len,                     \
       MPI_T_source_order *ordering, MPI_Count *ticks_per_second, MPI_Count *max_ticks,            \
       MPI_Info *info))                                                                            \
    X(T_source_get_timestamp, MPI_COMM_NULL, (int source_index, MPI_Count *timestamp))
/* clang-format on */

#define ORIEL_DECLARE_UNSUPPORTED(name, comm, parameters) \
    ORIEL_EXPORT int MPI_##name parameters;               \
    ORIEL_EXPORT int PMPI_##name parameters;
ORIEL_UNSUPPORTED(ORIEL_DECLARE_UNSUPPORTED)
#undef ORIEL_DECLARE_UNSUPPORTED

#endif
