/* What a program can ask about a datatype. */
#include "api/argument.h"
#include "datatype/construct.h"

_Static_assert(_Generic((MPI_Aint)0, MPI_Count
                        : true, default
                        : false),
               "the calls that give addresses and those that give counts share their code");

static int get_size(MPI_Datatype handle, MPI_Count *size)
{
    struct datatype *type;
    TRY(datatype_find(handle, &type));
    TRY(check_pointer(size, "size"));
    *size = (MPI_Count)type->size;
    return MPI_SUCCESS;
}

static int get_int_size(MPI_Datatype handle, int *size)
{
    MPI_Count wide;
    TRY(get_size(handle, &wide));
    return give_int(size, "size", int_or_undefined(wide));
}

API(Type_size, MPI_Datatype datatype, int *size)
{
    return CALL_LOCAL(get_int_size(datatype, size));
}

API(Type_size_c, MPI_Datatype datatype, MPI_Count *size)
{
    return CALL_LOCAL(get_size(datatype, size));
}

API(Type_size_x, MPI_Datatype datatype, MPI_Count *size)
{
    return CALL_LOCAL(get_size(datatype, size));
}

static int get_extent(MPI_Datatype handle, bool of_data, MPI_Count *lb, MPI_Count *extent)
{
    struct datatype *type;
    TRY(datatype_find(handle, &type));
    TRY(check_pointer(lb, of_data ? "true_lb" : "lb"));
    TRY(check_pointer(extent, of_data ? "true_extent" : "extent"));
    *lb = of_data ? type->true_lb : type->lb;
    *extent = of_data ? type->true_ub - type->true_lb : type->extent;
    return MPI_SUCCESS;
}

API(Type_get_extent, MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent)
{
    return CALL_LOCAL(get_extent(datatype, false, lb, extent));
}

API(Type_get_extent_c, MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)
{
    return CALL_LOCAL(get_extent(datatype, false, lb, extent));
}

API(Type_get_extent_x, MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)
{
    return CALL_LOCAL(get_extent(datatype, false, lb, extent));
}

API(Type_get_true_extent, MPI_Datatype datatype, MPI_Aint *true_lb, MPI_Aint *true_extent)
{
    return CALL_LOCAL(get_extent(datatype, true, true_lb, true_extent));
}

API(Type_get_true_extent_c, MPI_Datatype datatype, MPI_Count *true_lb, MPI_Count *true_extent)
{
    return CALL_LOCAL(get_extent(datatype, true, true_lb, true_extent));
}

API(Type_get_true_extent_x, MPI_Datatype datatype, MPI_Count *true_lb, MPI_Count *true_extent)
{
    return CALL_LOCAL(get_extent(datatype, true, true_lb, true_extent));
}

/* The arrays of a type's contents: one for each kind of number, and then the datatypes. */
enum { TYPES = ARGUMENT_KINDS, ARRAYS };
static const char *const array_names[ARRAYS] = {"integers", "addresses", "large counts",
                                                "datatypes"};

struct type_envelope {
    int combiner;
    MPI_Count lengths[ARRAYS];
    const struct recipe *recipe;
};

/* `large` says whether the caller can take large counts. */
static int find_envelope(MPI_Datatype handle, bool large, struct type_envelope *envelope)
{
    struct datatype *type;
    TRY(datatype_find(handle, &type));
    const struct recipe *recipe = type->recipe;
    *envelope =
        (struct type_envelope){recipe ? recipe->combiner : MPI_COMBINER_NAMED, .recipe = recipe};
    if (!recipe)
        return MPI_SUCCESS;
    for (enum argument_kind kind = 0; kind < ARGUMENT_KINDS; kind++)
        envelope->lengths[kind] = (MPI_Count)recipe_length(recipe, kind);
    envelope->lengths[TYPES] = type->permanent ? 0 : (MPI_Count)recipe->type_count;
    if (!large &&
        (envelope->lengths[ARGUMENT_COUNT] > 0 || envelope->lengths[ARGUMENT_INT] > INT_MAX))
        return FAIL_HINT(MPI_ERR_TYPE, "use MPI_Type_get_envelope_c and MPI_Type_get_contents_c",
                         "%s is described by large counts", object_label(&type->object));
    return MPI_SUCCESS;
}

static int check_envelope_outputs(const void *integers, const void *addresses, const void *types,
                                  const int *combiner)
{
    TRY(check_pointer(integers, "num_integers"));
    TRY(check_pointer(addresses, "num_addresses"));
    TRY(check_pointer(types, "num_datatypes"));
    return check_pointer(combiner, "combiner");
}

static int get_envelope(MPI_Datatype handle, int *integers, int *addresses, int *types,
                        int *combiner)
{
    struct type_envelope envelope;
    TRY(find_envelope(handle, false, &envelope));
    TRY(check_envelope_outputs(integers, addresses, types, combiner));
    *integers = (int)envelope.lengths[ARGUMENT_INT];
    *addresses = (int)envelope.lengths[ARGUMENT_ADDRESS];
    *types = (int)envelope.lengths[TYPES];
    *combiner = envelope.combiner;
    return MPI_SUCCESS;
}

static int get_large_envelope(MPI_Datatype handle, MPI_Count *integers, MPI_Count *addresses,
                              MPI_Count *counts, MPI_Count *types, int *combiner)
{
    struct type_envelope envelope;
    TRY(find_envelope(handle, true, &envelope));
    TRY(check_envelope_outputs(integers, addresses, types, combiner));
    TRY(check_pointer(counts, "num_large_counts"));
    *integers = envelope.lengths[ARGUMENT_INT];
    *addresses = envelope.lengths[ARGUMENT_ADDRESS];
    *counts = envelope.lengths[ARGUMENT_COUNT];
    *types = envelope.lengths[TYPES];
    *combiner = envelope.combiner;
    return MPI_SUCCESS;
}

API(Type_get_envelope, MPI_Datatype datatype, int *num_integers, int *num_addresses,
    int *num_datatypes, int *combiner)
{
    return CALL_LOCAL(get_envelope(datatype, num_integers, num_addresses, num_datatypes, combiner));
}

API(Type_get_envelope_c, MPI_Datatype datatype, MPI_Count *num_integers, MPI_Count *num_addresses,
    MPI_Count *num_large_counts, MPI_Count *num_datatypes, int *combiner)
{
    return CALL_LOCAL(get_large_envelope(datatype, num_integers, num_addresses, num_large_counts,
                                         num_datatypes, combiner));
}

static int get_contents(MPI_Datatype handle, bool large, const MPI_Count room[ARRAYS],
                        void *const arrays[ARRAYS])
{
    struct type_envelope envelope;
    TRY(find_envelope(handle, large, &envelope));
    if (!envelope.recipe)
        return FAIL(MPI_ERR_TYPE, "%s is predefined, and has no contents",
                    object_label(&datatype_of(handle)->object));
    for (size_t i = 0; i < ARRAYS; i++) {
        long long available = arrays[i] ? room[i] : 0;
        if (available < envelope.lengths[i])
            return FAIL(MPI_ERR_ARG, "there is room for %lld %s, but the datatype has %lld",
                        available, array_names[i], (long long)envelope.lengths[i]);
    }
    for (enum argument_kind kind = 0; kind < ARGUMENT_KINDS; kind++)
        recipe_read(envelope.recipe, kind, arrays[kind]);
    MPI_Datatype *types = arrays[TYPES];
    for (MPI_Count i = 0; i < envelope.lengths[TYPES]; i++)
        types[i] = datatype_handle(envelope.recipe->types[i]);
    return MPI_SUCCESS;
}

API(Type_get_contents, MPI_Datatype datatype, int max_integers, int max_addresses,
    int max_datatypes, int array_of_integers[], MPI_Aint array_of_addresses[],
    MPI_Datatype array_of_datatypes[])
{
    const MPI_Count room[] = {max_integers, max_addresses, 0, max_datatypes};
    void *const arrays[] = {array_of_integers, array_of_addresses, NULL, array_of_datatypes};
    return CALL_LOCAL(get_contents(datatype, false, room, arrays));
}

API(Type_get_contents_c, MPI_Datatype datatype, MPI_Count max_integers, MPI_Count max_addresses,
    MPI_Count max_large_counts, MPI_Count max_datatypes, int array_of_integers[],
    MPI_Aint array_of_addresses[], MPI_Count array_of_large_counts[],
    MPI_Datatype array_of_datatypes[])
{
    const MPI_Count room[] = {max_integers, max_addresses, max_large_counts, max_datatypes};
    void *const arrays[] = {array_of_integers, array_of_addresses, array_of_large_counts,
                            array_of_datatypes};
    return CALL_LOCAL(get_contents(datatype, true, room, arrays));
}

static int match_size(int type_class, int size, MPI_Datatype *handle)
{
    TRY(check_pointer(handle, "datatype"));
    return datatype_match_size(type_class, size, handle);
}

API(Type_match_size, int typeclass, int size, MPI_Datatype *datatype)
{
    return CALL_LOCAL(match_size(typeclass, size, datatype));
}

static int get_pair(MPI_Datatype value, MPI_Datatype index, MPI_Datatype *pair)
{
    struct datatype *type;
    TRY(datatype_find(value, &type));
    TRY(datatype_find(index, &type));
    TRY(check_pointer(pair, "pair_type"));
    *pair = datatype_pair_of(value, index);
    return MPI_SUCCESS;
}

API(Type_get_value_index, MPI_Datatype value_type, MPI_Datatype index_type, MPI_Datatype *pair_type)
{
    return CALL_LOCAL(get_pair(value_type, index_type, pair_type));
}
