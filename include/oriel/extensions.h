/* Conversions to and from Fortran handles. Part of <mpi.h>. */
#ifndef ORIEL_EXTENSIONS_H
#define ORIEL_EXTENSIONS_H

/*
 * C libraries still call these, but they are outside the standard ABI: a binary that uses them
 * may not load with another implementation's libmpi_abi. The toint and fromint calls give the
 * same values and are portable.
 */
typedef int MPI_Fint;

/* clang-format off */
ORIEL_API(MPI_Fint, Comm_c2f, (MPI_Comm comm));
ORIEL_API(MPI_Comm, Comm_f2c, (MPI_Fint comm));
ORIEL_API(MPI_Fint, Type_c2f, (MPI_Datatype datatype));
ORIEL_API(MPI_Datatype, Type_f2c, (MPI_Fint datatype));
ORIEL_API(MPI_Fint, Errhandler_c2f, (MPI_Errhandler errhandler));
ORIEL_API(MPI_Errhandler, Errhandler_f2c, (MPI_Fint errhandler));
ORIEL_API(MPI_Fint, File_c2f, (MPI_File file));
ORIEL_API(MPI_File, File_f2c, (MPI_Fint file));
ORIEL_API(MPI_Fint, Group_c2f, (MPI_Group group));
ORIEL_API(MPI_Group, Group_f2c, (MPI_Fint group));
ORIEL_API(MPI_Fint, Info_c2f, (MPI_Info info));
ORIEL_API(MPI_Info, Info_f2c, (MPI_Fint info));
ORIEL_API(MPI_Fint, Message_c2f, (MPI_Message message));
ORIEL_API(MPI_Message, Message_f2c, (MPI_Fint message));
ORIEL_API(MPI_Fint, Op_c2f, (MPI_Op op));
ORIEL_API(MPI_Op, Op_f2c, (MPI_Fint op));
ORIEL_API(MPI_Fint, Request_c2f, (MPI_Request request));
ORIEL_API(MPI_Request, Request_f2c, (MPI_Fint request));
ORIEL_API(MPI_Fint, Session_c2f, (MPI_Session session));
ORIEL_API(MPI_Session, Session_f2c, (MPI_Fint session));
ORIEL_API(MPI_Fint, Win_c2f, (MPI_Win win));
ORIEL_API(MPI_Win, Win_f2c, (MPI_Fint win));
ORIEL_API(int, Status_c2f, (const MPI_Status *c_status, MPI_Fint *f_status));
ORIEL_API(int, Status_f2c, (const MPI_Fint *f_status, MPI_Status *c_status));
/* clang-format on */

#endif
