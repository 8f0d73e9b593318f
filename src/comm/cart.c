#include "comm/cart.h"

#include <string.h>

#include "comm/construct.h"

static size_t bytes_for(int count)
{
    return sizeof(struct topology) + (size_t)count * sizeof(struct dimension);
}

struct topology *cart_copy(const struct topology *cart)
{
    if (!cart)
        return NULL;
    return memcpy(must_calloc(1, bytes_for(cart->count)), cart, bytes_for(cart->count));
}

/* Adds the dimension that varies fastest. */
static void append(struct topology *cart, int size, bool periodic)
{
    for (int i = 0; size > 1 && i < cart->count; i++)
        cart->dimensions[i].stride *= size;
    cart->dimensions[cart->count++] = (struct dimension){size, 1, periodic};
}

int cart_create(struct comm *parent, int count, const int sizes[], const int periods[], int points,
                struct comm **result)
{
    TRY(comm_split(parent, parent->rank < points ? 0 : MPI_UNDEFINED, 0, result));
    if (!*result)
        return MPI_SUCCESS;
    (*result)->topology = must_calloc(1, bytes_for(count));
    for (int i = 0; i < count; i++)
        append((*result)->topology, sizes[i], periods[i]);
    return MPI_SUCCESS;
}

int cart_sub(struct comm *parent, const int remain[], struct comm **result)
{
    const struct topology *cart = parent->topology;
    int corner = parent->rank; /* the first rank of this process's subgrid */
    for (int i = 0; i < cart->count; i++)
        if (remain[i])
            corner -= cart_coordinate(&cart->dimensions[i], corner) * cart->dimensions[i].stride;

    TRY(comm_split(parent, corner, 0, result));
    (*result)->topology = must_calloc(1, bytes_for(cart->count));
    for (int i = 0; i < cart->count; i++)
        if (remain[i])
            append((*result)->topology, cart->dimensions[i].size, cart->dimensions[i].periodic);
    return MPI_SUCCESS;
}

int cart_move(const struct dimension *dimension, int rank, int64_t steps)
{
    int from = cart_coordinate(dimension, rank);
    int64_t to = from + steps;
    if (dimension->periodic)
        to = (to % dimension->size + dimension->size) % dimension->size;
    if (to < 0 || to >= dimension->size)
        return MPI_PROC_NULL;
    return rank + ((int)to - from) * dimension->stride;
}
