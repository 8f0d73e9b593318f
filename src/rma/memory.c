#include "rma/memory.h"

#include <stdlib.h>

#include "node/range.h"
#include "node/segment.h"

struct allocation {
    struct range addresses;
    uint64_t offset;
};

static struct range *allocations;

int memory_alignment(const struct info *info, size_t *alignment)
{
    const char *text = info_get(info, "mpi_minimum_memory_alignment");
    *alignment = 1;
    if (!text)
        return MPI_SUCCESS;
    char *end;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end || value < 0 || value > (long long)GIB || (value & (value - 1)))
        return FAIL(MPI_ERR_INFO_VALUE,
                    "mpi_minimum_memory_alignment is \"%s\", but must be a power of two up to %zu",
                    text, GIB);
    *alignment = max_size((size_t)value, 1);
    return MPI_SUCCESS;
}

int memory_alloc(size_t size, const struct info *info, void **base)
{
    size_t alignment;
    TRY(memory_alignment(info, &alignment));
    size = max_size(size, 1);
    uint64_t offset = segment_alloc(size, alignment);
    if (!offset)
        return MPI_ERR_NO_MEM;
    void *address = segment_map(offset, size, alignment);
    if (!address) {
        segment_free(offset, size);
        return MPI_ERR_NO_MEM;
    }
    segment_bind_near(address, size);

    struct allocation *allocation = must_calloc(1, sizeof *allocation);
    *allocation = (struct allocation){{.start = (uintptr_t)address, .size = size}, offset};
    range_insert(&allocations, &allocation->addresses);
    *base = address;
    return MPI_SUCCESS;
}

int memory_free(void *base)
{
    if (!base)
        return MPI_SUCCESS;
    struct range *range = range_at(allocations, (uintptr_t)base);
    if (!range || range->start != (uintptr_t)base)
        return FAIL_HINT(MPI_ERR_BASE,
                         "it may have been freed already, or belong to malloc or to a window",
                         "%p is not an address that MPI_Alloc_mem gave", base);
    struct allocation *allocation = CONTAINER_OF(range, struct allocation, addresses);
    range_remove(&allocations, range);
    segment_unmap(base, range->size);
    segment_free(allocation->offset, range->size);
    free(allocation);
    return MPI_SUCCESS;
}
