/* Groups, communicators and topologies. Part of <mpi.h>. */
#ifndef ORIEL_COMM_H
#define ORIEL_COMM_H

/* clang-format off */

/* Groups */
ORIEL_API(int, Group_compare, (MPI_Group group1, MPI_Group group2, int *result));
ORIEL_API(int, Group_difference, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
ORIEL_API(int, Group_excl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup));
ORIEL_API(int, Group_free, (MPI_Group *group));
ORIEL_API(int, Group_incl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup));
ORIEL_API(int, Group_intersection, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
ORIEL_API(int, Group_range_excl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup));
ORIEL_API(int, Group_range_incl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup));
ORIEL_API(int, Group_rank, (MPI_Group group, int *rank));
ORIEL_API(int, Group_size, (MPI_Group group, int *size));
ORIEL_API(int, Group_translate_ranks,
          (MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[]));
ORIEL_API(int, Group_union, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));

/* Names, hints, attributes and error handlers */
ORIEL_API(int, Comm_call_errhandler, (MPI_Comm comm, int errorcode));
ORIEL_API(int, Comm_create_errhandler,
          (MPI_Comm_errhandler_function *comm_errhandler_fn, MPI_Errhandler *errhandler));
ORIEL_API(int, Comm_create_keyval,
          (MPI_Comm_copy_attr_function *comm_copy_attr_fn,
           MPI_Comm_delete_attr_function *comm_delete_attr_fn, int *comm_keyval,
           void *extra_state));
ORIEL_API(int, Comm_delete_attr, (MPI_Comm comm, int comm_keyval));
ORIEL_API(int, Comm_free_keyval, (int *comm_keyval));
ORIEL_API(int, Comm_get_attr, (MPI_Comm comm, int comm_keyval, void *attribute_val, int *flag));
ORIEL_API(int, Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler *errhandler));
ORIEL_API(int, Comm_get_info, (MPI_Comm comm, MPI_Info *info_used));
ORIEL_API(int, Comm_get_name, (MPI_Comm comm, char *comm_name, int *resultlen));
ORIEL_API(int, Comm_set_attr, (MPI_Comm comm, int comm_keyval, void *attribute_val));
ORIEL_API(int, Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler errhandler));
ORIEL_API(int, Comm_set_info, (MPI_Comm comm, MPI_Info info));
ORIEL_API(int, Comm_set_name, (MPI_Comm comm, const char *comm_name));

/* Communicators */
ORIEL_API(int, Comm_compare, (MPI_Comm comm1, MPI_Comm comm2, int *result));
ORIEL_API(int, Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm));
ORIEL_API(int, Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm));
ORIEL_API(int, Comm_disconnect, (MPI_Comm *comm));
ORIEL_API(int, Comm_dup, (MPI_Comm comm, MPI_Comm *newcomm));
ORIEL_API(int, Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm));
ORIEL_API(int, Comm_free, (MPI_Comm *comm));
ORIEL_API(int, Comm_get_parent, (MPI_Comm *parent));
ORIEL_API(int, Comm_group, (MPI_Comm comm, MPI_Group *group));
ORIEL_API(int, Comm_idup, (MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request));
ORIEL_API(int, Comm_idup_with_info,
          (MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm, MPI_Request *request));
ORIEL_API(int, Comm_rank, (MPI_Comm comm, int *rank));
ORIEL_API(int, Comm_remote_group, (MPI_Comm comm, MPI_Group *group));
ORIEL_API(int, Comm_remote_size, (MPI_Comm comm, int *size));
ORIEL_API(int, Comm_size, (MPI_Comm comm, int *size));
ORIEL_API(int, Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm *newcomm));
ORIEL_API(int, Comm_split_type,
          (MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm));
ORIEL_API(int, Comm_test_inter, (MPI_Comm comm, int *flag));
ORIEL_API(int, Intercomm_create,
          (MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader, int tag,
           MPI_Comm *newintercomm));
ORIEL_API(int, Intercomm_merge, (MPI_Comm intercomm, int high, MPI_Comm *newintracomm));

/* Cartesian topologies */
ORIEL_API(int, Cart_coords, (MPI_Comm comm, int rank, int maxdims, int coords[]));
ORIEL_API(int, Cart_create,
          (MPI_Comm comm_old, int ndims, const int dims[], const int periods[], int reorder,
           MPI_Comm *comm_cart));
ORIEL_API(int, Cart_get, (MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]));
ORIEL_API(int, Cart_map,
          (MPI_Comm comm, int ndims, const int dims[], const int periods[], int *newrank));
ORIEL_API(int, Cart_rank, (MPI_Comm comm, const int coords[], int *rank));
ORIEL_API(int, Cart_shift,
          (MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest));
ORIEL_API(int, Cart_sub, (MPI_Comm comm, const int remain_dims[], MPI_Comm *newcomm));
ORIEL_API(int, Cartdim_get, (MPI_Comm comm, int *ndims));
ORIEL_API(int, Dims_create, (int nnodes, int ndims, int dims[]));
ORIEL_API(int, Topo_test, (MPI_Comm comm, int *status));

/* Attribute calls that MPI 2.0 deprecated */
ORIEL_API(int, Attr_delete, (MPI_Comm comm, int keyval));
ORIEL_API(int, Attr_get, (MPI_Comm comm, int keyval, void *attribute_val, int *flag));
ORIEL_API(int, Attr_put, (MPI_Comm comm, int keyval, void *attribute_val));
ORIEL_API(int, Keyval_create,
          (MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn, int *keyval,
           void *extra_state));
ORIEL_API(int, Keyval_free, (int *keyval));

/* clang-format on */

#endif
