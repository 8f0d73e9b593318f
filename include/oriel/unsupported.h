/* The functions of the ABI that Oriel refuses. Part of <mpi.h>. */
#ifndef ORIEL_UNSUPPORTED_H
#define ORIEL_UNSUPPORTED_H

/*
 * X(name, how, parameters) for each. A call prints one line that names the function and gives
 * MPI_ERR_UNSUPPORTED_OPERATION in the way that `how` says:
 *
 *   ON(comm), ON_SELF  through the error handler of that communicator, or of MPI_COMM_SELF
 *   GIVEN(errhandler)  as ON_SELF, unless the caller passed MPI_ERRORS_RETURN
 *   RETURN             as the return code alone, the standard's default for files and tools
 */
/* clang-format off */
#define ORIEL_UNSUPPORTED(X)                                                                       \
    /* File I/O and data representations */                                                        \
    X(File_call_errhandler, RETURN, (MPI_File fh, int errorcode))                                  \
    X(File_close, RETURN, (MPI_File *fh))                                                          \
    X(File_create_errhandler, RETURN,                                                              \
      (MPI_File_errhandler_function *file_errhandler_fn, MPI_Errhandler *errhandler))              \
    X(File_delete, RETURN, (const char *filename, MPI_Info info))                                  \
    X(File_get_amode, RETURN, (MPI_File fh, int *amode))                                           \
    X(File_get_atomicity, RETURN, (MPI_File fh, int *flag))                                        \
    X(File_get_byte_offset, RETURN, (MPI_File fh, MPI_Offset offset, MPI_Offset *disp))            \
    X(File_get_errhandler, RETURN, (MPI_File file, MPI_Errhandler *errhandler))                    \
    X(File_get_group, RETURN, (MPI_File fh, MPI_Group *group))                                     \
    X(File_get_info, RETURN, (MPI_File fh, MPI_Info *info_used))                                   \
    X(File_get_position, RETURN, (MPI_File fh, MPI_Offset *offset))                                \
    X(File_get_position_shared, RETURN, (MPI_File fh, MPI_Offset *offset))                         \
    X(File_get_size, RETURN, (MPI_File fh, MPI_Offset *size))                                      \
    X(File_get_type_extent, RETURN, (MPI_File fh, MPI_Datatype datatype, MPI_Aint *extent))        \
    X(File_get_type_extent_c, RETURN, (MPI_File fh, MPI_Datatype datatype, MPI_Count *extent))     \
    X(File_get_view, RETURN,                                                                       \
      (MPI_File fh, MPI_Offset *disp, MPI_Datatype *etype, MPI_Datatype *filetype, char *datarep)) \
    X(File_iread, RETURN,                                                                          \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))            \
    X(File_iread_all, RETURN,                                                                      \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))            \
    X(File_iread_all_c, RETURN,                                                                    \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iread_at, RETURN,                                                                       \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype,                \
       MPI_Request *request))                                                                      \
    X(File_iread_at_all, RETURN,                                                                   \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype,                \
       MPI_Request *request))                                                                      \
    X(File_iread_at_all_c, RETURN,                                                                 \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,          \
       MPI_Request *request))                                                                      \
    X(File_iread_at_c, RETURN,                                                                     \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,          \
       MPI_Request *request))                                                                      \
    X(File_iread_c, RETURN,                                                                        \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iread_shared, RETURN,                                                                   \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))            \
    X(File_iread_shared_c, RETURN,                                                                 \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iwrite, RETURN,                                                                         \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iwrite_all, RETURN,                                                                     \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iwrite_all_c, RETURN,                                                                   \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype,                       \
       MPI_Request *request))                                                                      \
    X(File_iwrite_at, RETURN,                                                                      \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,          \
       MPI_Request *request))                                                                      \
    X(File_iwrite_at_all, RETURN,                                                                  \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,          \
       MPI_Request *request))                                                                      \
    X(File_iwrite_at_all_c, RETURN,                                                                \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,    \
       MPI_Request *request))                                                                      \
    X(File_iwrite_at_c, RETURN,                                                                    \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,    \
       MPI_Request *request))                                                                      \
    X(File_iwrite_c, RETURN,                                                                       \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype,                       \
       MPI_Request *request))                                                                      \
    X(File_iwrite_shared, RETURN,                                                                  \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request))      \
    X(File_iwrite_shared_c, RETURN,                                                                \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype,                       \
       MPI_Request *request))                                                                      \
    X(File_open, RETURN,                                                                           \
      (MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh))               \
    X(File_preallocate, RETURN, (MPI_File fh, MPI_Offset size))                                    \
    X(File_read, RETURN,                                                                           \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))              \
    X(File_read_all, RETURN,                                                                       \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))              \
    X(File_read_all_begin, RETURN, (MPI_File fh, void *buf, int count, MPI_Datatype datatype))     \
    X(File_read_all_begin_c, RETURN,                                                               \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype))                            \
    X(File_read_all_c, RETURN,                                                                     \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_read_all_end, RETURN, (MPI_File fh, void *buf, MPI_Status *status))                     \
    X(File_read_at, RETURN,                                                                        \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype,                \
       MPI_Status *status))                                                                        \
    X(File_read_at_all, RETURN,                                                                    \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype,                \
       MPI_Status *status))                                                                        \
    X(File_read_at_all_begin, RETURN,                                                              \
      (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype))               \
    X(File_read_at_all_begin_c, RETURN,                                                            \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype))         \
    X(File_read_at_all_c, RETURN,                                                                  \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,          \
       MPI_Status *status))                                                                        \
    X(File_read_at_all_end, RETURN, (MPI_File fh, void *buf, MPI_Status *status))                  \
    X(File_read_at_c, RETURN,                                                                      \
      (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,          \
       MPI_Status *status))                                                                        \
    X(File_read_c, RETURN,                                                                         \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_read_ordered, RETURN,                                                                   \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))              \
    X(File_read_ordered_begin, RETURN, (MPI_File fh, void *buf, int count, MPI_Datatype datatype)) \
    X(File_read_ordered_begin_c, RETURN,                                                           \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype))                            \
    X(File_read_ordered_c, RETURN,                                                                 \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_read_ordered_end, RETURN, (MPI_File fh, void *buf, MPI_Status *status))                 \
    X(File_read_shared, RETURN,                                                                    \
      (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))              \
    X(File_read_shared_c, RETURN,                                                                  \
      (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_seek, RETURN, (MPI_File fh, MPI_Offset offset, int whence))                             \
    X(File_seek_shared, RETURN, (MPI_File fh, MPI_Offset offset, int whence))                      \
    X(File_set_atomicity, RETURN, (MPI_File fh, int flag))                                         \
    X(File_set_errhandler, RETURN, (MPI_File file, MPI_Errhandler errhandler))                     \
    X(File_set_info, RETURN, (MPI_File fh, MPI_Info info))                                         \
    X(File_set_size, RETURN, (MPI_File fh, MPI_Offset size))                                       \
    X(File_set_view, RETURN,                                                                       \
      (MPI_File fh, MPI_Offset disp, MPI_Datatype etype, MPI_Datatype filetype,                    \
       const char *datarep, MPI_Info info))                                                        \
    X(File_sync, RETURN, (MPI_File fh))                                                            \
    X(File_write, RETURN,                                                                          \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_write_all, RETURN,                                                                      \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_write_all_begin, RETURN,                                                                \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype))                            \
    X(File_write_all_begin_c, RETURN,                                                              \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype))                      \
    X(File_write_all_c, RETURN,                                                                    \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))  \
    X(File_write_all_end, RETURN, (MPI_File fh, const void *buf, MPI_Status *status))              \
    X(File_write_at, RETURN,                                                                       \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,          \
       MPI_Status *status))                                                                        \
    X(File_write_at_all, RETURN,                                                                   \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,          \
       MPI_Status *status))                                                                        \
    X(File_write_at_all_begin, RETURN,                                                             \
      (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype))         \
    X(File_write_at_all_begin_c, RETURN,                                                           \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype))   \
    X(File_write_at_all_c, RETURN,                                                                 \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,    \
       MPI_Status *status))                                                                        \
    X(File_write_at_all_end, RETURN, (MPI_File fh, const void *buf, MPI_Status *status))           \
    X(File_write_at_c, RETURN,                                                                     \
      (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,    \
       MPI_Status *status))                                                                        \
    X(File_write_c, RETURN,                                                                        \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))  \
    X(File_write_ordered, RETURN,                                                                  \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_write_ordered_begin, RETURN,                                                            \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype))                            \
    X(File_write_ordered_begin_c, RETURN,                                                          \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype))                      \
    X(File_write_ordered_c, RETURN,                                                                \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))  \
    X(File_write_ordered_end, RETURN, (MPI_File fh, const void *buf, MPI_Status *status))          \
    X(File_write_shared, RETURN,                                                                   \
      (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))        \
    X(File_write_shared_c, RETURN,                                                                 \
      (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))  \
    X(Pack_external, ON_SELF,                                                                      \
      (const char *datarep, const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf,   \
       MPI_Aint outsize, MPI_Aint *position))                                                      \
    X(Pack_external_c, ON_SELF,                                                                    \
      (const char *datarep, const void *inbuf, MPI_Count incount, MPI_Datatype datatype,           \
       void *outbuf, MPI_Count outsize, MPI_Count *position))                                      \
    X(Pack_external_size, ON_SELF,                                                                 \
      (const char *datarep, int incount, MPI_Datatype datatype, MPI_Aint *size))                   \
    X(Pack_external_size_c, ON_SELF,                                                               \
      (const char *datarep, MPI_Count incount, MPI_Datatype datatype, MPI_Count *size))            \
    X(Register_datarep, RETURN,                                                                    \
      (const char *datarep, MPI_Datarep_conversion_function *read_conversion_fn,                   \
       MPI_Datarep_conversion_function *write_conversion_fn,                                       \
       MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state))                      \
    X(Register_datarep_c, RETURN,                                                                  \
      (const char *datarep, MPI_Datarep_conversion_function_c *read_conversion_fn,                 \
       MPI_Datarep_conversion_function_c *write_conversion_fn,                                     \
       MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state))                      \
    X(Unpack_external, ON_SELF,                                                                    \
      (const char datarep[], const void *inbuf, MPI_Aint insize, MPI_Aint *position, void *outbuf, \
       int outcount, MPI_Datatype datatype))                                                       \
    X(Unpack_external_c, ON_SELF,                                                                  \
      (const char datarep[], const void *inbuf, MPI_Count insize, MPI_Count *position,             \
       void *outbuf, MPI_Count outcount, MPI_Datatype datatype))                                   \
    /* Process creation, ports and name publishing */                                              \
    X(Close_port, ON_SELF, (const char *port_name))                                                \
    X(Comm_accept, ON(comm),                                                                       \
      (const char *port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *newcomm))          \
    X(Comm_connect, ON(comm),                                                                      \
      (const char *port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *newcomm))          \
    X(Comm_join, ON_SELF, (int fd, MPI_Comm *intercomm))                                           \
    X(Comm_spawn, ON(comm),                                                                        \
      (const char *command, char *argv[], int maxprocs, MPI_Info info, int root, MPI_Comm comm,    \
       MPI_Comm *intercomm, int array_of_errcodes[]))                                              \
    X(Comm_spawn_multiple, ON(comm),                                                               \
      (int count, char *array_of_commands[], char **array_of_argv[],                               \
       const int array_of_maxprocs[], const MPI_Info array_of_info[], int root, MPI_Comm comm,     \
       MPI_Comm *intercomm, int array_of_errcodes[]))                                              \
    X(Lookup_name, ON_SELF, (const char *service_name, MPI_Info info, char *port_name))            \
    X(Open_port, ON_SELF, (MPI_Info info, char *port_name))                                        \
    X(Publish_name, ON_SELF, (const char *service_name, MPI_Info info, const char *port_name))     \
    X(Unpublish_name, ON_SELF, (const char *service_name, MPI_Info info, const char *port_name))   \
    /* Sessions */                                                                                 \
    X(Comm_create_from_group, GIVEN(errhandler),                                                   \
      (MPI_Group group, const char *stringtag, MPI_Info info, MPI_Errhandler errhandler,           \
       MPI_Comm *newcomm))                                                                         \
    X(Group_from_session_pset, ON_SELF,                                                            \
      (MPI_Session session, const char *pset_name, MPI_Group *newgroup))                           \
    X(Intercomm_create_from_groups, GIVEN(errhandler),                                             \
      (MPI_Group local_group, int local_leader, MPI_Group remote_group, int remote_leader,         \
       const char *stringtag, MPI_Info info, MPI_Errhandler errhandler, MPI_Comm *newintercomm))   \
    X(Session_attach_buffer, ON_SELF, (MPI_Session session, void *buffer, int size))               \
    X(Session_attach_buffer_c, ON_SELF, (MPI_Session session, void *buffer, MPI_Count size))       \
    X(Session_call_errhandler, ON_SELF, (MPI_Session session, int errorcode))                      \
    X(Session_create_errhandler, ON_SELF,                                                          \
      (MPI_Session_errhandler_function *session_errhandler_fn, MPI_Errhandler *errhandler))        \
    X(Session_detach_buffer, ON_SELF, (MPI_Session session, void *buffer_addr, int *size))         \
    X(Session_detach_buffer_c, ON_SELF, (MPI_Session session, void *buffer_addr, MPI_Count *size)) \
    X(Session_finalize, ON_SELF, (MPI_Session *session))                                           \
    X(Session_flush_buffer, ON_SELF, (MPI_Session session))                                        \
    X(Session_get_errhandler, ON_SELF, (MPI_Session session, MPI_Errhandler *errhandler))          \
    X(Session_get_info, ON_SELF, (MPI_Session session, MPI_Info *info_used))                       \
    X(Session_get_nth_pset, ON_SELF,                                                               \
      (MPI_Session session, MPI_Info info, int n, int *pset_len, char *pset_name))                 \
    X(Session_get_num_psets, ON_SELF, (MPI_Session session, MPI_Info info, int *npset_names))      \
    X(Session_get_pset_info, ON_SELF,                                                              \
      (MPI_Session session, const char *pset_name, MPI_Info *info))                                \
    X(Session_iflush_buffer, ON_SELF, (MPI_Session session, MPI_Request *request))                 \
    X(Session_init, GIVEN(errhandler),                                                             \
      (MPI_Info info, MPI_Errhandler errhandler, MPI_Session *session))                            \
    X(Session_set_errhandler, ON_SELF, (MPI_Session session, MPI_Errhandler errhandler))           \
    /* Partitioned communication */                                                                \
    X(Parrived, ON_SELF, (MPI_Request request, int partition, int *flag))                          \
    X(Pready, ON_SELF, (int partition, MPI_Request request))                                       \
    X(Pready_list, ON_SELF, (int length, const int array_of_partitions[], MPI_Request request))    \
    X(Pready_range, ON_SELF, (int partition_low, int partition_high, MPI_Request request))         \
    X(Precv_init, ON(comm),                                                                        \
      (void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int dest, int tag,       \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Precv_init_c, ON(comm),                                                                      \
      (void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int dest, int tag,       \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Psend_init, ON(comm),                                                                        \
      (const void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int dest, int tag, \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Psend_init_c, ON(comm),                                                                      \
      (const void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int dest, int tag, \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    /* Graph topologies and neighbourhood collectives */                                           \
    X(Dist_graph_create, ON(comm_old),                                                             \
      (MPI_Comm comm_old, int n, const int sources[], const int degrees[],                         \
       const int destinations[], const int *weights, MPI_Info info, int reorder,                   \
       MPI_Comm *comm_dist_graph))                                                                 \
    X(Dist_graph_create_adjacent, ON(comm_old),                                                    \
      (MPI_Comm comm_old, int indegree, const int sources[], const int *sourceweights,             \
       int outdegree, const int destinations[], const int *destweights, MPI_Info info,             \
       int reorder, MPI_Comm *comm_dist_graph))                                                    \
    X(Dist_graph_neighbors, ON(comm),                                                              \
      (MPI_Comm comm, int maxindegree, int sources[], int *sourceweights, int maxoutdegree,        \
       int destinations[], int *destweights))                                                      \
    X(Dist_graph_neighbors_count, ON(comm),                                                        \
      (MPI_Comm comm, int *indegree, int *outdegree, int *weighted))                               \
    X(Graph_create, ON(comm_old),                                                                  \
      (MPI_Comm comm_old, int nnodes, const int indx[], const int edges[], int reorder,            \
       MPI_Comm *comm_graph))                                                                      \
    X(Graph_get, ON(comm), (MPI_Comm comm, int maxindex, int maxedges, int indx[], int edges[]))   \
    X(Graph_map, ON(comm),                                                                         \
      (MPI_Comm comm, int nnodes, const int indx[], const int edges[], int *newrank))              \
    X(Graph_neighbors, ON(comm), (MPI_Comm comm, int rank, int maxneighbors, int neighbors[]))     \
    X(Graph_neighbors_count, ON(comm), (MPI_Comm comm, int rank, int *nneighbors))                 \
    X(Graphdims_get, ON(comm), (MPI_Comm comm, int *nnodes, int *nedges))                          \
    X(Ineighbor_allgather, ON(comm),                                                               \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))                                \
    X(Ineighbor_allgather_c, ON(comm),                                                             \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))           \
    X(Ineighbor_allgatherv, ON(comm),                                                              \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm,           \
       MPI_Request *request))                                                                      \
    X(Ineighbor_allgatherv_c, ON(comm),                                                            \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,               \
       MPI_Comm comm, MPI_Request *request))                                                       \
    X(Ineighbor_alltoall, ON(comm),                                                                \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))                                \
    X(Ineighbor_alltoall_c, ON(comm),                                                              \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))           \
    X(Ineighbor_alltoallv, ON(comm),                                                               \
      (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,    \
       void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype,          \
       MPI_Comm comm, MPI_Request *request))                                                       \
    X(Ineighbor_alltoallv_c, ON(comm),                                                             \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],                         \
       const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))      \
    X(Ineighbor_alltoallw, ON(comm),                                                               \
      (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],                      \
       const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],                      \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,                    \
       MPI_Request *request))                                                                      \
    X(Ineighbor_alltoallw_c, ON(comm),                                                             \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],                \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,                    \
       MPI_Request *request))                                                                      \
    X(Neighbor_allgather, ON(comm),                                                                \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm))                                                      \
    X(Neighbor_allgather_c, ON(comm),                                                              \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm))                                 \
    X(Neighbor_allgather_init, ON(comm),                                                           \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))                 \
    X(Neighbor_allgather_init_c, ON(comm),                                                         \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,                   \
       MPI_Request *request))                                                                      \
    X(Neighbor_allgatherv, ON(comm),                                                               \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm))          \
    X(Neighbor_allgatherv_c, ON(comm),                                                             \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,               \
       MPI_Comm comm))                                                                             \
    X(Neighbor_allgatherv_init, ON(comm),                                                          \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm,           \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Neighbor_allgatherv_init_c, ON(comm),                                                        \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,               \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Neighbor_alltoall, ON(comm),                                                                 \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm))                                                      \
    X(Neighbor_alltoall_c, ON(comm),                                                               \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm))                                 \
    X(Neighbor_alltoall_init, ON(comm),                                                            \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))                 \
    X(Neighbor_alltoall_init_c, ON(comm),                                                          \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,                   \
       MPI_Request *request))                                                                      \
    X(Neighbor_alltoallv, ON(comm),                                                                \
      (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,    \
       void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype,          \
       MPI_Comm comm))                                                                             \
    X(Neighbor_alltoallv_c, ON(comm),                                                              \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],                         \
       const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm))                            \
    X(Neighbor_alltoallv_init, ON(comm),                                                           \
      (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,    \
       void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype,          \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Neighbor_alltoallv_init_c, ON(comm),                                                         \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],                         \
       const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,              \
       MPI_Request *request))                                                                      \
    X(Neighbor_alltoallw, ON(comm),                                                                \
      (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],                      \
       const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],                      \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm))                   \
    X(Neighbor_alltoallw_c, ON(comm),                                                              \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],                \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm))                   \
    X(Neighbor_alltoallw_init, ON(comm),                                                           \
      (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],                      \
       const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],                      \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,     \
       MPI_Request *request))                                                                      \
    X(Neighbor_alltoallw_init_c, ON(comm),                                                         \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],                \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,     \
       MPI_Request *request))                                                                      \
    /* Persistent collectives */                                                                   \
    X(Allgather_init, ON(comm),                                                                    \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))                 \
    X(Allgather_init_c, ON(comm),                                                                  \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,                   \
       MPI_Request *request))                                                                      \
    X(Allgatherv_init, ON(comm),                                                                   \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm,           \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Allgatherv_init_c, ON(comm),                                                                 \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,               \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Allreduce_init, ON(comm),                                                                    \
      (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,            \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Allreduce_init_c, ON(comm),                                                                  \
      (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,      \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Alltoall_init, ON(comm),                                                                     \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))                 \
    X(Alltoall_init_c, ON(comm),                                                                   \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,                   \
       MPI_Request *request))                                                                      \
    X(Alltoallv_init, ON(comm),                                                                    \
      (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,    \
       void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype,          \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Alltoallv_init_c, ON(comm),                                                                  \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],                         \
       const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,              \
       MPI_Request *request))                                                                      \
    X(Alltoallw_init, ON(comm),                                                                    \
      (const void *sendbuf, const int sendcounts[], const int sdispls[],                           \
       const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[], const int rdispls[], \
       const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info, MPI_Request *request))        \
    X(Alltoallw_init_c, ON(comm),                                                                  \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],                \
       const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],                \
       const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,     \
       MPI_Request *request))                                                                      \
    X(Barrier_init, ON(comm), (MPI_Comm comm, MPI_Info info, MPI_Request *request))                \
    X(Bcast_init, ON(comm),                                                                        \
      (void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm, MPI_Info info,     \
       MPI_Request *request))                                                                      \
    X(Bcast_init_c, ON(comm),                                                                      \
      (void *buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm,              \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Exscan_init, ON(comm),                                                                       \
      (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,            \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Exscan_init_c, ON(comm),                                                                     \
      (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,      \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Gather_init, ON(comm),                                                                       \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info, MPI_Request *request))       \
    X(Gather_init_c, ON(comm),                                                                     \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,         \
       MPI_Request *request))                                                                      \
    X(Gatherv_init, ON(comm),                                                                      \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,                   \
       const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root, MPI_Comm comm, \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Gatherv_init_c, ON(comm),                                                                    \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, int root,     \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Reduce_init, ON(comm),                                                                       \
      (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root,  \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Reduce_init_c, ON(comm),                                                                     \
      (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,      \
       int root, MPI_Comm comm, MPI_Info info, MPI_Request *request))                              \
    X(Reduce_scatter_block_init, ON(comm),                                                         \
      (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op,        \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Reduce_scatter_block_init_c, ON(comm),                                                       \
      (const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype datatype, MPI_Op op,  \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Reduce_scatter_init, ON(comm),                                                               \
      (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype,          \
       MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request))                             \
    X(Reduce_scatter_init_c, ON(comm),                                                             \
      (const void *sendbuf, void *recvbuf, const MPI_Count recvcounts[], MPI_Datatype datatype,    \
       MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request))                             \
    X(Scan_init, ON(comm),                                                                         \
      (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,            \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Scan_init_c, ON(comm),                                                                       \
      (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,      \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    X(Scatter_init, ON(comm),                                                                      \
      (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,    \
       MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info, MPI_Request *request))       \
    X(Scatter_init_c, ON(comm),                                                                    \
      (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,             \
       MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,         \
       MPI_Request *request))                                                                      \
    X(Scatterv_init, ON(comm),                                                                     \
      (const void *sendbuf, const int sendcounts[], const int displs[], MPI_Datatype sendtype,     \
       void *recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,               \
       MPI_Info info, MPI_Request *request))                                                       \
    X(Scatterv_init_c, ON(comm),                                                                   \
      (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],                 \
       MPI_Datatype sendtype, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root, \
       MPI_Comm comm, MPI_Info info, MPI_Request *request))                                        \
    /* Tool events, their sources, and performance-variable handles */                             \
    X(T_event_callback_get_info, RETURN,                                                           \
      (MPI_T_event_registration event_registration, MPI_T_cb_safety cb_safety,                     \
       MPI_Info *info_used))                                                                       \
    X(T_event_callback_set_info, RETURN,                                                           \
      (MPI_T_event_registration event_registration, MPI_T_cb_safety cb_safety, MPI_Info info))     \
    X(T_event_copy, RETURN, (MPI_T_event_instance event_instance, void *buffer))                   \
    X(T_event_get_index, RETURN, (const char *name, int *event_index))                             \
    X(T_event_get_info, RETURN,                                                                    \
      (int event_index, char *name, int *name_len, int *verbosity,                                 \
       MPI_Datatype array_of_datatypes[], MPI_Aint array_of_displacements[], int *num_elements,    \
       MPI_T_enum *enumtype, MPI_Info *info, char *desc, int *desc_len, int *bind))                \
    X(T_event_get_source, RETURN, (MPI_T_event_instance event_instance, int *source_index))        \
    X(T_event_get_timestamp, RETURN,                                                               \
      (MPI_T_event_instance event_instance, MPI_Count *event_timestamp))                           \
    X(T_event_handle_alloc, RETURN,                                                                \
      (int event_index, void *obj_handle, MPI_Info info,                                           \
       MPI_T_event_registration *event_registration))                                              \
    X(T_event_handle_free, RETURN,                                                                 \
      (MPI_T_event_registration event_registration, void *user_data,                               \
       MPI_T_event_free_cb_function free_cb_function))                                             \
    X(T_event_handle_get_info, RETURN,                                                             \
      (MPI_T_event_registration event_registration, MPI_Info *info_used))                          \
    X(T_event_handle_set_info, RETURN,                                                             \
      (MPI_T_event_registration event_registration, MPI_Info info))                                \
    X(T_event_read, RETURN,                                                                        \
      (MPI_T_event_instance event_instance, int element_index, void *buffer))                      \
    X(T_event_register_callback, RETURN,                                                           \
      (MPI_T_event_registration event_registration, MPI_T_cb_safety cb_safety, MPI_Info info,      \
       void *user_data, MPI_T_event_cb_function event_cb_function))                                \
    X(T_event_set_dropped_handler, RETURN,                                                         \
      (MPI_T_event_registration event_registration,                                                \
       MPI_T_event_dropped_cb_function dropped_cb_function))                                       \
    X(T_pvar_handle_alloc, RETURN,                                                                 \
      (MPI_T_pvar_session session, int pvar_index, void *obj_handle, MPI_T_pvar_handle *handle,    \
       int *count))                                                                                \
    X(T_pvar_handle_free, RETURN, (MPI_T_pvar_session session, MPI_T_pvar_handle *handle))         \
    X(T_pvar_read, RETURN, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf))      \
    X(T_pvar_readreset, RETURN, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf)) \
    X(T_pvar_reset, RETURN, (MPI_T_pvar_session session, MPI_T_pvar_handle handle))                \
    X(T_pvar_session_create, RETURN, (MPI_T_pvar_session *session))                                \
    X(T_pvar_session_free, RETURN, (MPI_T_pvar_session *session))                                  \
    X(T_pvar_start, RETURN, (MPI_T_pvar_session session, MPI_T_pvar_handle handle))                \
    X(T_pvar_stop, RETURN, (MPI_T_pvar_session session, MPI_T_pvar_handle handle))                 \
    X(T_pvar_write, RETURN,                                                                        \
      (MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *buf))                     \
    X(T_source_get_info, RETURN,                                                                   \
      (int source_index, char *name, int *name_len, char *desc, int *desc_len,                     \
       MPI_T_source_order *ordering, MPI_Count *ticks_per_second, MPI_Count *max_ticks,            \
       MPI_Info *info))                                                                            \
    X(T_source_get_timestamp, RETURN, (int source_index, MPI_Count *timestamp))
/* clang-format on */

#define ORIEL_DECLARE_UNSUPPORTED(name, how, parameters) \
    ORIEL_EXPORT int MPI_##name parameters;              \
    ORIEL_EXPORT int PMPI_##name parameters;
ORIEL_UNSUPPORTED(ORIEL_DECLARE_UNSUPPORTED)
#undef ORIEL_DECLARE_UNSUPPORTED

#endif
