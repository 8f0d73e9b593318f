/* Point-to-point communication and requests. Part of <mpi.h>. */
#ifndef ORIEL_MESSAGE_H
#define ORIEL_MESSAGE_H

/* clang-format off */

/* Send and receive */
ORIEL_API(int, Bsend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
ORIEL_API(int, Bsend_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm));
ORIEL_API(int, Bsend_init,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Bsend_init_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Ibsend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Ibsend_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Imrecv,
          (void *buf, int count, MPI_Datatype datatype, MPI_Message *message,
           MPI_Request *request));
ORIEL_API(int, Imrecv_c,
          (void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Message *message,
           MPI_Request *request));
ORIEL_API(int, Irecv,
          (void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Irecv_c,
          (void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Irsend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Irsend_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Isend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Isend_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Isendrecv,
          (const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
           void *recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
           MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Isendrecv_c,
          (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest, int sendtag,
           void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int source, int recvtag,
           MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Isendrecv_replace,
          (void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source,
           int recvtag, MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Isendrecv_replace_c,
          (void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int sendtag, int source,
           int recvtag, MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Issend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Issend_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Mrecv,
          (void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Status *status));
ORIEL_API(int, Mrecv_c,
          (void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Message *message,
           MPI_Status *status));
ORIEL_API(int, Recv,
          (void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
           MPI_Status *status));
ORIEL_API(int, Recv_c,
          (void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
           MPI_Status *status));
ORIEL_API(int, Recv_init,
          (void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Recv_init_c,
          (void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Rsend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
ORIEL_API(int, Rsend_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm));
ORIEL_API(int, Rsend_init,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Rsend_init_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Send,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
ORIEL_API(int, Send_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm));
ORIEL_API(int, Send_init,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Send_init_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm, MPI_Request *request));
ORIEL_API(int, Sendrecv,
          (const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
           void *recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
           MPI_Comm comm, MPI_Status *status));
ORIEL_API(int, Sendrecv_c,
          (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest, int sendtag,
           void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int source, int recvtag,
           MPI_Comm comm, MPI_Status *status));
ORIEL_API(int, Sendrecv_replace,
          (void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source,
           int recvtag, MPI_Comm comm, MPI_Status *status));
ORIEL_API(int, Sendrecv_replace_c,
          (void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int sendtag, int source,
           int recvtag, MPI_Comm comm, MPI_Status *status));
ORIEL_API(int, Ssend,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
ORIEL_API(int, Ssend_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm));
ORIEL_API(int, Ssend_init,
          (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
           MPI_Request *request));
ORIEL_API(int, Ssend_init_c,
          (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
           MPI_Comm comm, MPI_Request *request));

/* Probe */
ORIEL_API(int, Improbe,
          (int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
           MPI_Status *status));
ORIEL_API(int, Iprobe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status));
ORIEL_API(int, Mprobe,
          (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status));
ORIEL_API(int, Probe, (int source, int tag, MPI_Comm comm, MPI_Status *status));

/* Buffers for buffered sends */
ORIEL_API(int, Buffer_attach, (void *buffer, int size));
ORIEL_API(int, Buffer_attach_c, (void *buffer, MPI_Count size));
ORIEL_API(int, Buffer_detach, (void *buffer_addr, int *size));
ORIEL_API(int, Buffer_detach_c, (void *buffer_addr, MPI_Count *size));
ORIEL_API(int, Buffer_flush, (void));
ORIEL_API(int, Buffer_iflush, (MPI_Request *request));
ORIEL_API(int, Comm_attach_buffer, (MPI_Comm comm, void *buffer, int size));
ORIEL_API(int, Comm_attach_buffer_c, (MPI_Comm comm, void *buffer, MPI_Count size));
ORIEL_API(int, Comm_detach_buffer, (MPI_Comm comm, void *buffer_addr, int *size));
ORIEL_API(int, Comm_detach_buffer_c, (MPI_Comm comm, void *buffer_addr, MPI_Count *size));
ORIEL_API(int, Comm_flush_buffer, (MPI_Comm comm));
ORIEL_API(int, Comm_iflush_buffer, (MPI_Comm comm, MPI_Request *request));

/* Requests */
ORIEL_API(int, Cancel, (MPI_Request *request));
ORIEL_API(int, Grequest_complete, (MPI_Request request));
ORIEL_API(int, Grequest_start,
          (MPI_Grequest_query_function *query_fn, MPI_Grequest_free_function *free_fn,
           MPI_Grequest_cancel_function *cancel_fn, void *extra_state, MPI_Request *request));
ORIEL_API(int, Request_free, (MPI_Request *request));
ORIEL_API(int, Request_get_status, (MPI_Request request, int *flag, MPI_Status *status));
ORIEL_API(int, Request_get_status_all,
          (int count, const MPI_Request array_of_requests[], int *flag,
           MPI_Status *array_of_statuses));
ORIEL_API(int, Request_get_status_any,
          (int count, const MPI_Request array_of_requests[], int *indx, int *flag,
           MPI_Status *status));
ORIEL_API(int, Request_get_status_some,
          (int incount, const MPI_Request array_of_requests[], int *outcount,
           int array_of_indices[], MPI_Status *array_of_statuses));
ORIEL_API(int, Start, (MPI_Request *request));
ORIEL_API(int, Startall, (int count, MPI_Request array_of_requests[]));
ORIEL_API(int, Test, (MPI_Request *request, int *flag, MPI_Status *status));
ORIEL_API(int, Testall,
          (int count, MPI_Request array_of_requests[], int *flag, MPI_Status *array_of_statuses));
ORIEL_API(int, Testany,
          (int count, MPI_Request array_of_requests[], int *indx, int *flag, MPI_Status *status));
ORIEL_API(int, Testsome,
          (int incount, MPI_Request array_of_requests[], int *outcount, int array_of_indices[],
           MPI_Status *array_of_statuses));
ORIEL_API(int, Wait, (MPI_Request *request, MPI_Status *status));
ORIEL_API(int, Waitall,
          (int count, MPI_Request array_of_requests[], MPI_Status *array_of_statuses));
ORIEL_API(int, Waitany,
          (int count, MPI_Request array_of_requests[], int *indx, MPI_Status *status));
ORIEL_API(int, Waitsome,
          (int incount, MPI_Request array_of_requests[], int *outcount, int array_of_indices[],
           MPI_Status *array_of_statuses));

/* Statuses */
ORIEL_API(int, Get_count, (const MPI_Status *status, MPI_Datatype datatype, int *count));
ORIEL_API(int, Get_count_c, (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count));
ORIEL_API(int, Get_elements, (const MPI_Status *status, MPI_Datatype datatype, int *count));
ORIEL_API(int, Get_elements_c, (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count));
ORIEL_API(int, Get_elements_x, (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count));
ORIEL_API(int, Status_get_error, (const MPI_Status *status, int *error));
ORIEL_API(int, Status_get_source, (const MPI_Status *status, int *source));
ORIEL_API(int, Status_get_tag, (const MPI_Status *status, int *tag));
ORIEL_API(int, Status_set_cancelled, (MPI_Status *status, int flag));
ORIEL_API(int, Status_set_elements, (MPI_Status *status, MPI_Datatype datatype, int count));
ORIEL_API(int, Status_set_elements_c, (MPI_Status *status, MPI_Datatype datatype, MPI_Count count));
ORIEL_API(int, Status_set_elements_x, (MPI_Status *status, MPI_Datatype datatype, MPI_Count count));
ORIEL_API(int, Status_set_error, (MPI_Status *status, int error));
ORIEL_API(int, Status_set_source, (MPI_Status *status, int source));
ORIEL_API(int, Status_set_tag, (MPI_Status *status, int tag));
ORIEL_API(int, Test_cancelled, (const MPI_Status *status, int *flag));

/* clang-format on */

#endif
