/* The constructors of datatypes, commit and free. */
#include "api/entry.h"
#include "datatype/construct.h"

/* An argument that is an array of `length` numbers of a kind, or else one number. */
/* clang-format off */
#define INTS(array, length) {#array, ARGUMENT_INT, array, length}
#define ADDRESSES(array, length) {#array, ARGUMENT_ADDRESS, array, length}
#define COUNTS(array, length) {#array, ARGUMENT_COUNT, array, length}
#define INT(number) {#number, ARGUMENT_INT, &(number), 1}
#define ADDRESS(number) {#number, ARGUMENT_ADDRESS, &(number), 1}
#define COUNT(number) {#number, ARGUMENT_COUNT, &(number), 1}
/* clang-format on */
#define ARGUMENTS(...) ((const struct argument[]){__VA_ARGS__, {0}})

/* The body of a constructor whose parameters end in `oldtype` and `newtype`. */
#define DERIVE(combiner, ...) \
    CALL_LOCAL(create(MPI_COMBINER_##combiner, ARGUMENTS(__VA_ARGS__), &oldtype, 1, newtype))

static int create(int combiner, const struct argument *arguments, const MPI_Datatype *types,
                  MPI_Count type_count, MPI_Datatype *newtype)
{
    TRY(check_pointer(newtype, "newtype"));
    return datatype_create(combiner, arguments, types, type_count, newtype);
}

API(Type_contiguous, int count, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(CONTIGUOUS, INT(count));
}

API(Type_contiguous_c, MPI_Count count, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(CONTIGUOUS, COUNT(count));
}

API(Type_vector, int count, int blocklength, int stride, MPI_Datatype oldtype,
    MPI_Datatype *newtype)
{
    return DERIVE(VECTOR, INT(count), INT(blocklength), INT(stride));
}

API(Type_vector_c, MPI_Count count, MPI_Count blocklength, MPI_Count stride, MPI_Datatype oldtype,
    MPI_Datatype *newtype)
{
    return DERIVE(VECTOR, COUNT(count), COUNT(blocklength), COUNT(stride));
}

API(Type_create_hvector, int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
    MPI_Datatype *newtype)
{
    return DERIVE(HVECTOR, INT(count), INT(blocklength), ADDRESS(stride));
}

API(Type_create_hvector_c, MPI_Count count, MPI_Count blocklength, MPI_Count stride,
    MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(HVECTOR, COUNT(count), COUNT(blocklength), COUNT(stride));
}

API(Type_indexed, int count, const int array_of_blocklengths[], const int array_of_displacements[],
    MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(INDEXED, INT(count), INTS(array_of_blocklengths, count),
                  INTS(array_of_displacements, count));
}

API(Type_indexed_c, MPI_Count count, const MPI_Count array_of_blocklengths[],
    const MPI_Count array_of_displacements[], MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(INDEXED, COUNT(count), COUNTS(array_of_blocklengths, count),
                  COUNTS(array_of_displacements, count));
}

API(Type_create_hindexed, int count, const int array_of_blocklengths[],
    const MPI_Aint array_of_displacements[], MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(HINDEXED, INT(count), INTS(array_of_blocklengths, count),
                  ADDRESSES(array_of_displacements, count));
}

API(Type_create_hindexed_c, MPI_Count count, const MPI_Count array_of_blocklengths[],
    const MPI_Count array_of_displacements[], MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(HINDEXED, COUNT(count), COUNTS(array_of_blocklengths, count),
                  COUNTS(array_of_displacements, count));
}

API(Type_create_indexed_block, int count, int blocklength, const int array_of_displacements[],
    MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(INDEXED_BLOCK, INT(count), INT(blocklength), INTS(array_of_displacements, count));
}

API(Type_create_indexed_block_c, MPI_Count count, MPI_Count blocklength,
    const MPI_Count array_of_displacements[], MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(INDEXED_BLOCK, COUNT(count), COUNT(blocklength),
                  COUNTS(array_of_displacements, count));
}

API(Type_create_hindexed_block, int count, int blocklength, const MPI_Aint array_of_displacements[],
    MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(HINDEXED_BLOCK, INT(count), INT(blocklength),
                  ADDRESSES(array_of_displacements, count));
}

API(Type_create_hindexed_block_c, MPI_Count count, MPI_Count blocklength,
    const MPI_Count array_of_displacements[], MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(HINDEXED_BLOCK, COUNT(count), COUNT(blocklength),
                  COUNTS(array_of_displacements, count));
}

API(Type_create_struct, int count, const int array_of_blocklengths[],
    const MPI_Aint array_of_displacements[], const MPI_Datatype array_of_types[],
    MPI_Datatype *newtype)
{
    return CALL_LOCAL(create(MPI_COMBINER_STRUCT,
                             ARGUMENTS(INT(count), INTS(array_of_blocklengths, count),
                                       ADDRESSES(array_of_displacements, count)),
                             array_of_types, count, newtype));
}

API(Type_create_struct_c, MPI_Count count, const MPI_Count array_of_blocklengths[],
    const MPI_Count array_of_displacements[], const MPI_Datatype array_of_types[],
    MPI_Datatype *newtype)
{
    return CALL_LOCAL(create(MPI_COMBINER_STRUCT,
                             ARGUMENTS(COUNT(count), COUNTS(array_of_blocklengths, count),
                                       COUNTS(array_of_displacements, count)),
                             array_of_types, count, newtype));
}

API(Type_create_subarray, int ndims, const int array_of_sizes[], const int array_of_subsizes[],
    const int array_of_starts[], int order, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(SUBARRAY, INT(ndims), INTS(array_of_sizes, ndims), INTS(array_of_subsizes, ndims),
                  INTS(array_of_starts, ndims), INT(order));
}

API(Type_create_subarray_c, int ndims, const MPI_Count array_of_sizes[],
    const MPI_Count array_of_subsizes[], const MPI_Count array_of_starts[], int order,
    MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(SUBARRAY, INT(ndims), COUNTS(array_of_sizes, ndims),
                  COUNTS(array_of_subsizes, ndims), COUNTS(array_of_starts, ndims), INT(order));
}

API(Type_create_darray, int size, int rank, int ndims, const int array_of_gsizes[],
    const int array_of_distribs[], const int array_of_dargs[], const int array_of_psizes[],
    int order, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(DARRAY, INT(size), INT(rank), INT(ndims), INTS(array_of_gsizes, ndims),
                  INTS(array_of_distribs, ndims), INTS(array_of_dargs, ndims),
                  INTS(array_of_psizes, ndims), INT(order));
}

API(Type_create_darray_c, int size, int rank, int ndims, const MPI_Count array_of_gsizes[],
    const int array_of_distribs[], const int array_of_dargs[], const int array_of_psizes[],
    int order, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return DERIVE(DARRAY, INT(size), INT(rank), INT(ndims), COUNTS(array_of_gsizes, ndims),
                  INTS(array_of_distribs, ndims), INTS(array_of_dargs, ndims),
                  INTS(array_of_psizes, ndims), INT(order));
}

API(Type_create_resized, MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *newtype)
{
    return DERIVE(RESIZED, ADDRESS(lb), ADDRESS(extent));
}

API(Type_create_resized_c, MPI_Datatype oldtype, MPI_Count lb, MPI_Count extent,
    MPI_Datatype *newtype)
{
    return DERIVE(RESIZED, COUNT(lb), COUNT(extent));
}

static int duplicate(MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    MPI_Datatype handle;
    TRY(check_pointer(newtype, "newtype"));
    TRY(datatype_create(MPI_COMBINER_DUP, ARGUMENTS({0}), &oldtype, 1, &handle));
    struct datatype *copy = datatype_of(handle);
    int code = object_copy_attributes(&datatype_of(oldtype)->object, &copy->object);
    if (code)
        datatype_free_handle(copy);
    *newtype = code ? MPI_DATATYPE_NULL : handle;
    return code;
}

API(Type_dup, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return CALL_LOCAL(duplicate(oldtype, newtype));
}

static int create_kind(int combiner, int precision, int range, MPI_Datatype *newtype)
{
    TRY(check_pointer(newtype, "newtype"));
    return datatype_of_kind(combiner, precision, range, newtype);
}

API(Type_create_f90_integer, int r, MPI_Datatype *newtype)
{
    return CALL_LOCAL(create_kind(MPI_COMBINER_F90_INTEGER, MPI_UNDEFINED, r, newtype));
}

API(Type_create_f90_real, int p, int r, MPI_Datatype *newtype)
{
    return CALL_LOCAL(create_kind(MPI_COMBINER_F90_REAL, p, r, newtype));
}

API(Type_create_f90_complex, int p, int r, MPI_Datatype *newtype)
{
    return CALL_LOCAL(create_kind(MPI_COMBINER_F90_COMPLEX, p, r, newtype));
}

static int commit(const MPI_Datatype *handle)
{
    struct datatype *type;
    TRY(check_pointer(handle, "datatype"));
    TRY(datatype_find(*handle, &type));
    if (!type->committed) /* other threads may be reading a committed type */
        type->committed = true;
    return MPI_SUCCESS;
}

API(Type_commit, MPI_Datatype *datatype)
{
    return CALL_LOCAL(commit(datatype));
}

static int free_type(MPI_Datatype *handle)
{
    struct datatype *type;
    TRY(check_pointer(handle, "datatype"));
    TRY(datatype_find(*handle, &type));
    if (type->permanent)
        return FAIL(MPI_ERR_TYPE, "%s is predefined, and cannot be freed",
                    object_label(&type->object));
    TRY(datatype_free_handle(type));
    *handle = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

API(Type_free, MPI_Datatype *datatype)
{
    return CALL_LOCAL(free_type(datatype));
}
