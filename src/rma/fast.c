#include "rma/fast.h"

ALWAYS_INLINE bool peek(struct buffer *buffer, struct given_buffer given, MPI_Aint *low,
                        MPI_Aint *high)
{
    *buffer = (struct buffer){(char *)given.base, (size_t)given.count, datatype_peek(given.type)};
    return buffer->type && given.count > 0 && buffer_span(buffer, low, high) && *low < *high;
}

/* Whether a local buffer holds exactly what the target's does. */
ALWAYS_INLINE bool peek_local(struct buffer *buffer, struct given_buffer given,
                              struct given_buffer given_target, const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    MPI_Aint low, high;
    if (fast_matches(given, given_target)) {
        *buffer = (struct buffer){(char *)given.base, target->count, target->type};
        return true;
    }
    return given.base && peek(buffer, given, &low, &high) &&
           buffer_bytes(buffer) == operation->bytes &&
           (operation->kind <= OPERATION_GET || buffer->type->basic == target->type->basic);
}

static bool allows(const struct given *given, const struct datatype *basic)
{
    return given->kind <= OPERATION_GET ||
           (basic && op_kernel_for(given->op, basic->object.handle) &&
            (given->op != MPI_NO_OP || given_fetches(*given)));
}

bool fast_any_types(const struct given *given)
{
    struct target *target = given->single ? NULL : fast_target_of(*given);
    if (!target)
        return false;
    struct operation operation;
    operation.kind = given->kind;
    operation.origin.type = operation.result.type = NULL;

    MPI_Aint low, high;
    size_t offset;
    if (!peek(&operation.target, given->target, &low, &high) || given->displacement < 0 ||
        low < 0 ||
        !fast_offset(target, given->displacement, (size_t)low, (size_t)(high - low), &offset))
        return false;
    operation.bytes = buffer_bytes(&operation.target);
    if ((given_sends(*given) &&
         !peek_local(&operation.origin, given->origin, given->target, &operation)) ||
        (given_fetches(*given) &&
         !peek_local(&operation.result, given->result, given->target, &operation)) ||
        !allows(given, operation.target.type->basic))
        return false;

    operation.window = handle_object(HANDLE_WIN, given->window);
    operation.rank = given->rank;
    operation.op = given->op;
    operation.compare = NULL;
    operation.target.base = (char *)(target->address + offset - (size_t)low);
    target_unfence(target);
    operation_perform_mapped(&operation, address_add(target->base + offset, -low));
    if (given->requested)
        *given->request = request_born_complete();
    return true;
}
